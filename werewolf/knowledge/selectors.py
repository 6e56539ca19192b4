"""Read-only queries on a knowledge base."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TypedDict

from django.db.models import Count, QuerySet
from django.utils.translation import get_language

from league.leagues.models import League
from werewolf.knowledge.estimates import Estimate
from werewolf.knowledge.models import Generation, KnowledgeBase, Lesson
from werewolf.knowledge.partitions import CAPS
lazy from werewolf.players.builtin import ModelParameters, list_lessons
lazy from werewolf.players.builtin.parameters import RESULT_DEVIATION
lazy from werewolf.players.policy.tactics import TACTICS

MIN_TACTIC_GAMES = 10  # With fewer on either side of the comparison, no gain is reported.


@dataclass(frozen=True, slots=True)
class MeasuredLesson:
    """A tell's effect is in log-odds; a tactic's is the win rate of its best option minus that of its others."""

    key: str
    partition: str
    kind: str
    title: str
    text: str
    evidence: int
    effect: Estimate

    @property
    def has_gain(self) -> bool:
        return self.kind == "tactic" and self.effect.error < RESULT_DEVIATION

    @property
    def clear(self) -> bool:
        """Whether the 95% interval of the effect excludes zero."""
        return self.effect.low > 0 or self.effect.high < 0


def get_page_language() -> str:
    """Return `zh` or `en`, according to the active language."""
    return "zh" if (get_language() or "").startswith("zh") else "en"


def _measure_tactic_gain(parameters: ModelParameters, key: str) -> Estimate:
    """Use the trials alone: the gains by which the player chooses include a prior in favour of the default option."""
    if parameters.legacy is not None:  # Its option, and so its gain, also depended on a handicap.
        return Estimate(0, RESULT_DEVIATION)
    indices = TACTICS[key].option_indices
    count, surplus = parameters.trials[max(indices, key=parameters.option_gains.__getitem__)].tolist()
    total_count, total_surplus = parameters.trials[indices].sum(0).tolist()
    if min(count, other_count := total_count - count) < MIN_TACTIC_GAMES:
        return Estimate(0, RESULT_DEVIATION)
    gain = surplus / count - (total_surplus - surplus) / other_count
    return Estimate(gain, RESULT_DEVIATION * math.sqrt(1 / count + 1 / other_count))


def list_measured_lessons(parameters: ModelParameters, language: str) -> list[MeasuredLesson]:
    """Describe `parameters` in `language` (`en` or `zh`), ordered by descending absolute z-score."""
    lessons = [
        MeasuredLesson(
            lesson.key,
            lesson.partition,
            lesson.kind,
            lesson.title[language],
            lesson.text[language],
            lesson.evidence,
            _measure_tactic_gain(parameters, lesson.key)
            if lesson.kind == "tactic"
            else Estimate(lesson.effect, lesson.error),
        )
        for lesson in list_lessons(parameters)
    ]
    return sorted(lessons, key=lambda lesson: -abs(lesson.effect.value) / (lesson.effect.error or 1))


def list_generation_lessons(generation: Generation, language: str) -> tuple[MeasuredLesson, ...]:
    """Like `list_measured_lessons`, but cached by the stored parameters."""
    return _list_packed_lessons(bytes(generation.packed), language)


@lru_cache(maxsize=8)
def _list_packed_lessons(packed: bytes, language: str) -> tuple[MeasuredLesson, ...]:
    return tuple(list_measured_lessons(Generation(packed=packed).load_parameters(), language))


def list_written_lessons(league: League) -> QuerySet[Lesson]:
    """Return the written lessons in play, all of which are approved."""
    return Lesson.objects.filter(league=league, status__in=Lesson.IN_PLAY).order_by("-pinned", "pk")


class KnowledgeStatus(TypedDict):
    generation: int
    games: int
    partitions: dict[str, dict[str, int]]


def get_knowledge_status(league: League) -> KnowledgeStatus:
    """Return the current generation, and each partition's cap and lesson counts by status."""
    rows = Lesson.objects.filter(league=league).values_list("partition", "status").annotate(Count("pk"))
    counts = {(partition, status): count for partition, status, count in rows}
    base = KnowledgeBase.objects.filter(league=league).first() or KnowledgeBase()
    inactive_statuses = (Lesson.Status.WAITING, Lesson.Status.PENDING, Lesson.Status.RETIRED)
    return {
        "generation": base.generation,
        "games": base.games,
        "partitions": {
            str(partition): {
                "count": sum(counts.get((partition, status), 0) for status in Lesson.IN_PLAY),
                "cap": cap,
                **{status.value: counts.get((partition, status), 0) for status in inactive_statuses},
            }
            for partition, cap in CAPS.items()
        },
    }
