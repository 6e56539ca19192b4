"""State transitions of the worker's queues: training runs and reviews."""

from django.db.models import Q
from django.utils.translation import gettext as _

from league.errors import Conflict
from league.leagues.models import League
from werewolf.knowledge.models import Review, Training
from werewolf.rules import DEFAULT_BOARD

State = Training.State


def get_or_create_training(
    league: League, games: int, seed: int, against: str, board: str = DEFAULT_BOARD.id
) -> Training:
    """Return the latest unfinished command-line run with these arguments, or create one."""
    fields = {
        "league": league,
        "games": games,
        "seed": seed,
        "against": against,
        "board": board,
        "in_background": False,
    }
    return Training.objects.filter(**fields).exclude(state=State.DONE).last() or Training.objects.create(**fields)


def get_next_background_training() -> Training | None:
    lease_expired = Q(state=State.RUNNING, seen_at__lt=Training.get_lease_cutoff())
    return Training.objects.filter(Q(state=State.QUEUED) | lease_expired, in_background=True).order_by("pk").first()


def stop_training(training: Training) -> None:
    """The process that holds the lease stops at its next checkpoint."""
    if not Training.objects.filter(pk=training.pk, state__in=(State.QUEUED, State.RUNNING)).update(state=State.STOPPED):
        raise Conflict("not_running", _("This run is not under way."))


def requeue_training(training: Training) -> None:
    """Only runs created in the admin can be requeued, because a command-line run may name a `python:` opponent."""
    resumable = Training.objects.filter(pk=training.pk, in_background=True, state__in=(State.STOPPED, State.FAILED))
    if not resumable.update(state=State.QUEUED):
        raise Conflict("not_resumable", _("Only a stopped run that was begun in the admin can be resumed here."))


def requeue_review(review: Review) -> None:
    if not Review.objects.filter(pk=review.pk, state=Review.State.FAILED).update(state=Review.State.DUE, fault=""):
        raise Conflict("not_failed", _("This review has not failed."))
