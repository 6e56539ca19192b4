"""Gives a room's members access to its games, and withdraws it."""

from django.dispatch import receiver

from league.accounts.models import Account
from league.accounts.signals import access_revoking
from league.leagues.models import League
from league.rooms.models import Member
from league.tables.models import Game
from league.tables.signals import game_access_requested
lazy from league.accounts.selectors import list_controlled_accounts
lazy from league.rooms.selectors import has_room_access


@receiver(game_access_requested)
def grant_member_access(account: Account, game: Game, **_kwargs: object) -> bool:
    return has_room_access(account, game)


@receiver(access_revoking)
def leave_rooms(account: Account, league: League | None, **_kwargs: object) -> None:
    members = Member.objects.filter(account__in=list_controlled_accounts(account)).exclude(status=Member.Status.REMOVED)
    members = members.filter(room__game__league=league) if league else members
    members.update(status=Member.Status.LEFT, is_admitted=False, is_queued=False)
