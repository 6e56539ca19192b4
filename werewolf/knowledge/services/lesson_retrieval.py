"""Retrieves a seat's lessons, and records the trial results after the game.

A lesson on trial is withheld at random from a quarter of the eligible seats, so the difference between the two groups'
win rates estimates its causal effect.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import TypedDict
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from league.tables.models import Game, Seat
from werewolf.knowledge.eligibility import admit_game
from werewolf.knowledge.models import Lesson, LessonAssignment
from werewolf.knowledge.partitions import list_role_partitions
from werewolf.knowledge.selectors import list_measured_lessons
from werewolf.knowledge.services.generations import get_current_generation_number
from werewolf.knowledge.services.lessons import fill_slots, lock_lessons
from werewolf.knowledge.services.players import load_generation_parameters

WITHHELD_ONE_IN = 4
MAX_TRIAL_SEATS = 400
# The most significant measured lessons of each partition are returned with the written ones.
MAX_MEASURED_PER_PARTITION = 4


class RetrievedLesson(TypedDict):
    id: str
    partition: str
    title: str
    text: str


def retrieve_lessons(game: Game, seat_number: int, role: str) -> list[RetrievedLesson]:
    """Return the lessons that this seat may read.

    Repeated calls use the same random assignment. The result reveals `role`, so show it only to this seat.
    """
    partitions = list_role_partitions(role)
    written = list(
        Lesson.objects.filter(league=game.league_id, status__in=Lesson.IN_PLAY, partition__in=partitions).order_by("pk")
    )
    texts = {lesson.public_id: lesson.get_wording(game.language)[1] for lesson in written if lesson.topic}
    if not game.over:
        # Exclude text activated after the game started, because it could contain information about this game.
        written = [lesson for lesson in written if game.started_at and lesson.worded_at <= game.started_at]
        assignment = LessonAssignment.objects.get_or_create(
            game=game, seat=seat_number, defaults={**_assign_trial_groups(written), "texts": texts}
        )[0]
        written = [lesson for lesson in written if lesson.pk in assignment.given]
        texts = assignment.texts
    generation_number = game.options.get("generation")
    parameters = load_generation_parameters(
        game.league.slug,
        get_current_generation_number(game.league) if generation_number is None or game.over else generation_number,
    )
    measured = list_measured_lessons(parameters, game.language)
    readable: list[RetrievedLesson] = []
    for partition in partitions:
        readable += [
            RetrievedLesson(
                id=lesson.public_id,
                partition=partition,
                title=lesson.get_wording(game.language)[0],
                text=texts.get(lesson.public_id, lesson.text),
            )
            for lesson in written
            if lesson.partition == partition
        ]
        readable += [
            RetrievedLesson(id=lesson.key, partition=partition, title=lesson.title, text=lesson.text)
            for lesson in measured
            if lesson.partition == partition and lesson.clear
        ][:MAX_MEASURED_PER_PARTITION]
    return readable


def _assign_trial_groups(lessons: list[Lesson]) -> dict[str, list[int]]:
    withheld = [lesson.pk for lesson in lessons if lesson.on_trial and not secrets.randbelow(WITHHELD_ONE_IN)]
    return {"given": [lesson.pk for lesson in lessons if lesson.pk not in withheld], "withheld": withheld}


def record_trial_results(league_id: int, game_ids: Iterable[UUID]) -> None:
    """Update trial counts and lesson statuses from finished games. Call in the transaction that stores the reviews.

    A game that `admit_game` rejects adds only to `uses`.
    """
    assignments = list(LessonAssignment.objects.filter(game__in=game_ids))
    if not assignments:
        return
    lock_lessons(league_id)
    games = Game.objects.filter(pk__in={assignment.game_id for assignment in assignments}).order_by("ended_at")
    seats = Seat.objects.filter(game__in=[game for game in games if admit_game(game)])
    won_by_seat = {(seat.game_id, seat.number): seat.result == Seat.Result.WON for seat in seats}
    exposures = defaultdict(list)
    for assignment in assignments:
        for pk in (*assignment.given, *assignment.withheld):
            exposures[pk].append(assignment)
    lessons = list(Lesson.objects.filter(pk__in=exposures))
    for lesson in lessons:
        for assignment in exposures[lesson.pk]:
            _record_exposure(lesson, assignment, won_by_seat.get((assignment.game_id, assignment.seat)))
        _update_trial_status(lesson)
        lesson.save()
    for partition in {lesson.partition for lesson in lessons}:
        fill_slots(league_id, partition)
    # An aborted game has no review, so its assignments are deleted with the league's next review.
    aborted = Q(game__league=league_id, game__status=Game.Status.ABORTED)
    LessonAssignment.objects.filter(Q(pk__in=[assignment.pk for assignment in assignments]) | aborted).delete()


def _record_exposure(lesson: Lesson, assignment: LessonAssignment, won: bool | None) -> None:
    """`won` is None if the game does not count in trials."""
    was_given = lesson.pk in assignment.given
    if was_given:
        lesson.uses += 1
        lesson.last_used_at = timezone.now()
    if won is None or not lesson.on_trial or assignment.created_at < lesson.worded_at:
        return
    if was_given:
        lesson.given += 1
        lesson.given_wins += won
    else:
        lesson.withheld += 1
        lesson.withheld_wins += won


def _update_trial_status(lesson: Lesson) -> None:
    effect = lesson.effect
    if not lesson.on_trial or effect is None or not lesson.has_enough_samples:
        return
    if effect.is_significantly_negative:
        lesson.status, lesson.retired_for = Lesson.Status.RETIRED, Lesson.Cause.HARM
    elif effect.is_significantly_positive or lesson.given + lesson.withheld >= MAX_TRIAL_SEATS:
        lesson.status = Lesson.Status.SETTLED
