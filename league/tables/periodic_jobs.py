"""Periodic jobs for waiting tables, faulted games and revocations."""

import time
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_noop

from league.periodic_jobs import periodic_job
from league.tables.models import Game, Revocation
from league.tables.services import edit_game, mark_aborted

WAITING_TABLE_TIMEOUT = timedelta(days=1)
REVOCATION_RETENTION_SECONDS = 600


@periodic_job(every_seconds=600)
def close_expired_waiting_tables() -> None:
    expired_games = Game.objects.filter(
        status=Game.Status.WAITING, created_at__lt=timezone.now() - WAITING_TABLE_TIMEOUT
    )
    for game_id in expired_games.values_list("pk", flat=True):
        with edit_game(game_id) as game:
            if game.status == Game.Status.WAITING:  # The last seat may have been taken since the query.
                mark_aborted(game, gettext_noop("Nobody came to fill the table."))


@periodic_job(every_seconds=3600)
def retry_faulted_games() -> None:
    """A transient fault must not leave a rated game without a result. A persistent one stops the game again."""
    for game_id in Game.objects.filter(status=Game.Status.RUNNING).exclude(fault="").values_list("pk", flat=True):
        with edit_game(game_id) as game:
            if game.fault and not game.over:
                game.fault, game.due_at = "", time.time()


@periodic_job(every_seconds=600)
def delete_expired_revocations() -> None:
    Revocation.objects.filter(at__lt=time.time() - REVOCATION_RETENTION_SECONDS).delete()
