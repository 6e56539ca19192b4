"""Writes and reinforces the lessons that have a topic, in the transaction that stores what the same games taught."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from league.tables.models import Game
from werewolf.knowledge.models import Generation, KnowledgeBase, Lesson, Review
from werewolf.knowledge.services.generations import lock_knowledge_base, restart_generations
from werewolf.knowledge.services.lessons import fill_slots, lock_lessons
from werewolf.knowledge.topics import create_counts, load_topics
lazy from werewolf.players.training.findings import Finding, Tally, count_findings

MAX_MOMENTS = 3

type Moments = Mapping[str, Sequence[tuple[str, int]]]  # By topic: pairs of game ID and event index, the latest first.


class GameEvidence(NamedTuple):
    tally: Tally
    moments: Moments


def _choose_event_indices(findings: Iterable[Finding]) -> dict[str, int]:
    """Return one event index for each topic: that of its first hit, or else of its first case."""
    ordered = sorted(findings, key=lambda finding: (finding.is_hit, -finding.event_index))
    return {finding.topic: finding.event_index for finding in ordered}


def summarize_games(findings_by_game: Mapping[UUID, Sequence[Finding]]) -> GameEvidence:
    """`findings_by_game` has the oldest game first."""
    moments: dict[str, list[tuple[str, int]]] = {}
    for game_id, findings in reversed(list(findings_by_game.items())):
        for topic, event_index in _choose_event_indices(findings).items():
            moments.setdefault(topic, []).append((str(game_id), event_index))
    return GameEvidence(count_findings(each for findings in findings_by_game.values() for each in findings), moments)


def record_reviewed_games(base: KnowledgeBase, findings_by_review: Mapping[Review, Sequence[Finding]]) -> None:
    """Call `record_tally`, and set each review's `topics` without saving it."""
    evidence = summarize_games({review.game_id: findings for review, findings in findings_by_review.items()})
    is_new_by_topic = record_tally(base, *evidence)
    for review, findings in findings_by_review.items():
        for topic, event_index in _choose_event_indices(findings).items():
            if topic in is_new_by_topic:
                review.topics[topic] = (event_index, is_new_by_topic[topic])
                is_new_by_topic[topic] = False


def record_tally(
    base: KnowledgeBase, tally: Tally, moments: Moments = frozendict(), *, is_simulated: bool = False
) -> dict[str, bool]:
    """Add `tally` to the league's lessons, except retired ones. Call inside `lock_knowledge_base`, then save `base`.

    Return the topics whose lesson was written (True) or reinforced (False).
    """
    lock_lessons(base.pk)
    stored = {lesson.topic: lesson for lesson in Lesson.objects.filter(league=base.pk).exclude(topic="")}
    changed = []
    for key, topic in load_topics().items():
        lesson = stored.get(key) or Lesson(
            league_id=base.pk,
            partition=topic.partition,
            topic=key,
            counts=base.pending_counts.pop(key, None) or create_counts(),
            source=Lesson.Source.REVIEW,
            status=Lesson.Status.WAITING,
        )
        if lesson.status == Lesson.Status.RETIRED:
            continue
        counts, previous_total = lesson.counts, sum(lesson.counts["cases"])
        for group in (0, 1):
            counts["hits"][group] += tally[key, group, True]
            counts["cases"][group] += tally[key, group, True] + tally[key, group, False]
        added_count = sum(counts["cases"]) - previous_total
        counts["simulated"] += added_count * is_simulated
        if not topic.has_evidence(counts):
            base.pending_counts |= {key: counts} if any(counts["cases"]) else {}
        elif added_count:
            lesson.title, lesson.text = lesson.get_wording(base.league.language)
            lesson.moments = [*moments.get(key, ()), *lesson.moments][:MAX_MOMENTS]
            changed.append(lesson)
    # An upsert is much faster than `bulk_update`, and on SQLite this transaction blocks all other writes.
    fields = ["title", "text", "counts", "moments"]
    Lesson.objects.bulk_create(changed, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    for partition in {lesson.partition for lesson in changed if lesson.topic not in stored}:
        fill_slots(base.pk, partition)
    return {lesson.topic: lesson.topic not in stored for lesson in changed}


@transaction.atomic
def delete_moments(game: Game) -> None:
    """Remove the lessons' links to `game`. Its cases stay in their counts."""
    lock_lessons(game.league_id)
    for lesson in Lesson.objects.filter(league=game.league_id).exclude(topic="").only("moments"):
        moments = [moment for moment in lesson.moments if moment[0] != str(game.pk)]
        if moments != lesson.moments:
            Lesson.objects.filter(pk=lesson.pk).update(moments=moments)


def reset_knowledge_base(league_id: int, blank: bool) -> Generation:
    """Start again from blank or shipped parameters, and delete the lessons that stood for the previous ones.

    Earlier generations remain available for rollback.
    """
    with lock_knowledge_base(league_id) as base:
        lock_lessons(league_id)
        lessons = Lesson.objects.filter(league=league_id).exclude(topic="")
        partitions = set(lessons.values_list("partition", flat=True))
        lessons.delete()
        for partition in partitions:
            fill_slots(league_id, partition)
        return restart_generations(base, blank)
