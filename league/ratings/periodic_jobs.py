"""The periodic job that recomputes ladders with voided results."""

from league.periodic_jobs import periodic_job
from league.ratings.models import Ladder, Result
from league.ratings.recompute import recompute_ladder


@periodic_job(every_seconds=5)
def recompute_pending_ladders() -> None:
    for ladder in Ladder.objects.filter(pk__in=Result.objects.filter(needs_recompute=True).values("ladder")):
        recompute_ladder(ladder)
