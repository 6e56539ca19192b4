"""Finds the player that a name in an entered result or a penalty stands for."""

from django.db.models import Q
from django.utils.translation import gettext as _

from league.accounts.models import Account, Player
from league.accounts.names import get_name_key, normalize_name
from league.errors import ServiceError
from league.leagues.models import League
from league.leagues.selectors import is_banned

MAX_SUGGESTED_NAMES = 300


def find_player(league: League, name: str) -> Player | None:
    """Return the player of the account named `name`, or else of the league's unregistered member of that name.

    An account must have joined the league or played in it, so that a stranger's league cannot add to its profile.
    """
    name_key = get_name_key(name)
    if account := Account.objects.filter(name_key=name_key).select_related("player").first():
        if not account.is_active or is_banned(account, league):
            raise ServiceError("banned", _("%(name)s is banned from this league.") % {"name": account})
        if (
            league.is_open
            or league.memberships.filter(Q(account=account) | Q(account=account.person_id)).exists()
            or account.player.seats.filter(game__league=league).exists()
        ):
            return account.player
    member = league.unregistered_members.filter(name_key=name_key).select_related("player").first()
    return member.player if member else None


def get_or_create_unregistered_players(league: League, names: list[str]) -> dict[str, Player]:
    """Return the player for each of `names`. The caller must hold the league's lock."""
    members = league.unregistered_members.filter(name_key__in=[get_name_key(name) for name in names])
    players = {member.name_key: member.player for member in members.select_related("player__account")}
    return {name: players.get(get_name_key(name)) or _create_unregistered_player(league, name) for name in names}


def _create_unregistered_player(league: League, name: str) -> Player:
    player = Player.objects.create(name=normalize_name(name), kind=Player.Kind.PERSON, is_unregistered=True)
    league.unregistered_members.create(player=player, name_key=get_name_key(name))
    return player


def list_member_names(league: League) -> list[str]:
    account_names = league.memberships.order_by("-pk").values_list("account__username", flat=True)
    other_names = league.unregistered_members.order_by("-pk").values_list("player__name", flat=True)
    return sorted({*account_names[:MAX_SUGGESTED_NAMES], *other_names[:MAX_SUGGESTED_NAMES]})
