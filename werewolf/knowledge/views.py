"""A league's Evolution page."""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from league.leagues.selectors import get_visible_league
from werewolf.knowledge import charts, selectors
from werewolf.knowledge.estimates import Estimate
from werewolf.knowledge.measurements import GenerationStrength, Score, list_generation_strengths, list_measured_boards
from werewolf.knowledge.models import BoardMeasurement, Generation, KnowledgeBase, Lesson, Measurement, Review
from werewolf.knowledge.partitions import Partition
from werewolf.knowledge.people import PeopleRate, compute_people_rates
from werewolf.knowledge.review_lessons import list_learned_lessons, list_review_lessons
from werewolf.knowledge.services.generations import (
    get_current_generation,
    get_or_create_knowledge_base,
    list_playable_generations,
)
from werewolf.rules import DEFAULT_BOARD, list_boards, text

MAX_RECENT_GAMES = 3
MAX_LESSONS_PER_GAME = 4
MAX_RECENT_GENERATIONS = 6
MAX_HARMFUL_LESSONS = 5


class Metric(NamedTuple):
    key: str
    title: str
    score: Score  # Of the latest generation.
    gain: Estimate | None
    people: PeopleRate | None
    chart: charts.Chart


def _build_metrics(strengths: list[GenerationStrength], people: dict[str, PeopleRate]) -> list[Metric]:
    titles = {
        "ballots": _("Ballots that hit a wolf"),
        "village": _("In a seat of the village"),
        "wolves": _("In a wolf's seat"),
    }
    metrics = []
    for key, title in titles.items():
        rows = [
            (strength.generation.number, strength.generation.games, score, strength.harmful)
            for strength in strengths
            if (score := getattr(strength, key))
        ]
        if rows:
            score, reference = rows[-1][2], people.get(key)
            chart = charts.build_band_chart(rows, reference.rate if reference else None)
            metrics.append(Metric(key, title, score, score.gain if len(rows) > 1 else None, reference, chart))
    return metrics


def _build_strength_context(base: KnowledgeBase, requested_board_id: str, language: str) -> dict[str, Any]:
    """The default board is the one that the league last learned from, if it has been measured."""
    measured_ids = list_measured_boards(base.league)
    names = {each.id: text.get_board_text(each, language)["name"] for each in list_boards() if each.id in measured_ids}
    board_id = next(each for each in (requested_board_id, *base.boards, DEFAULT_BOARD.id) if each in names)
    strengths, people = list_generation_strengths(base.league, board_id), compute_people_rates(base.pk, board_id)
    return {
        "boards": list(names.items()),
        "board_id": board_id,
        "strengths": strengths,
        "legacy_strengths": list_generation_strengths(base.league, is_legacy=True) if base.baseline != 0 else [],
        "metrics": _build_metrics(strengths, people),
        "has_people": bool(people),
        "is_measuring": Measurement.objects.filter(generation__base=base, judged=False).exists()
        or BoardMeasurement.objects.filter(generation__base=base, board=board_id, deals__lt=F("target_deals")).exists(),
        "has_harmful_generation": any(strength.harmful for strength in strengths),
    }


def _build_lessons_context(base: KnowledgeBase, requested_partition: str, language: str) -> dict[str, Any]:
    league = base.league
    counted = list_review_lessons(league.pk, language)
    written = list(selectors.list_written_lessons(league).filter(topic=""))
    measured = selectors.list_generation_lessons(get_current_generation(base), language)
    counts = Counter(each.partition for each in counted) + Counter(each.partition for each in written)
    measured_partitions = {lesson.partition for lesson in measured}
    partitions = [each for each in Partition if counts[each] or each in measured_partitions]
    default_partition = next((each for each in (Partition.GENERAL, *partitions) if counts[each]), Partition.GENERAL)
    partition = requested_partition if requested_partition in Partition else default_partition
    reviews = Review.objects.filter(league=league, generation__isnull=False, game__rating__voided_at=None)
    reviews = reviews.select_related("game").defer("packed")
    harmful = league.lessons.filter(partition=partition, retired_for=Lesson.Cause.HARM).order_by("-pk")
    return {
        "lesson_count": counts.total(),
        "partition": partition,
        "partitions": [(each.value, each.label, counts[each]) for each in partitions],
        "review_lessons": [lesson for lesson in counted if lesson.partition == partition],
        "written_lessons": [lesson for lesson in written if lesson.partition == partition],
        "harmful_lessons": harmful[:MAX_HARMFUL_LESSONS],
        "measured_lessons": [lesson for lesson in measured if lesson.partition == partition],
        "latest_games": [
            (review.game, learned[:MAX_LESSONS_PER_GAME])
            for review in reviews.order_by("-generation", "-pk")[:MAX_RECENT_GAMES]
            if (learned := list_learned_lessons(review, counted))
        ],
    }


@require_safe
def show_evolution(request: HttpRequest, slug: str) -> HttpResponse:
    league, language = get_visible_league(request.user, slug), selectors.get_page_language()
    base = get_or_create_knowledge_base(league)
    history = base.generations.defer("packed").exclude(source=Generation.Source.REVIEW).order_by("-number")
    context = {
        "league": league,
        "base": base,
        "history": history[:MAX_RECENT_GENERATIONS],
        "playable_generations": () if league.archived_at else list_playable_generations(base),
        **_build_strength_context(base, request.GET.get("board", ""), language),
        **_build_lessons_context(base, request.GET.get("partition", ""), language),
    }
    return render(request, "knowledge/evolution.html", context)
