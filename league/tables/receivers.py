"""Applies changes of accounts and leagues to their games and WebSockets."""

from contextlib import suppress

from django.db.models import Q
from django.dispatch import receiver
from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.accounts.signals import access_revoking, account_disconnected
from league.errors import Conflict, ServiceError
from league.leagues.models import League
from league.leagues.signals import league_made_private, member_leaving
from league.tables.models import Game
lazy from league.accounts.selectors import list_controlled_accounts
lazy from league.tables.services import leave_game
lazy from league.tables.sockets import revoke_account_sockets, revoke_league_sockets


@receiver(account_disconnected)
def close_account_sockets(account_id: int, **_kwargs: object) -> None:
    revoke_account_sockets(account_id)


@receiver(league_made_private)
def close_league_sockets(league: League, **_kwargs: object) -> None:
    revoke_league_sockets(league.pk)


@receiver(access_revoking)
def leave_games(account: Account, league: League | None, **_kwargs: object) -> None:
    """Remove `account` and its agents from their unfinished games, so that other players do not wait for them."""
    games = (league.games if league else Game.objects).filter(status__in=Game.UNFINISHED)
    for leaving_account in list_controlled_accounts(account):
        is_involved = Q(seats__player__account=leaving_account) | Q(host=leaving_account, status=Game.Status.WAITING)
        for game in games.filter(is_involved).distinct():
            # Raised if the game has just ended, or if its type has no substitute; the seat then times out.
            with suppress(ServiceError):
                leave_game(leaving_account, game)


@receiver(member_leaving)
def require_no_private_seat(league: League, account: Account, **_kwargs: object) -> None:
    """A member who left a private league could no longer open their unfinished games in it."""
    accounts = list_controlled_accounts(account)
    games = league.games.filter(status__in=Game.UNFINISHED, seats__player__account__in=accounts)
    if league.is_private and games.exists():
        raise Conflict("still_seated", _("You still have a seat at one of this league's tables."))
