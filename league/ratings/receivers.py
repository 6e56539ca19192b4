"""Rates each game when it finishes, and applies bans to the leaderboards."""

from collections.abc import Sequence

from django.dispatch import receiver

from league.accounts.models import Account
from league.accounts.signals import bans_changed
from league.tables.signals import GameWithSeats, games_finished
lazy from league.ratings.exclusions import update_exclusions
lazy from league.ratings.services import rate_games


@receiver(games_finished)
def rate_finished_games(finished_games: Sequence[GameWithSeats], **_kwargs: object) -> None:
    rate_games(finished_games)


@receiver(bans_changed)
def apply_bans(account: Account, **_kwargs: object) -> None:
    update_exclusions(account)
