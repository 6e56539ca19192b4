"""Read-only queries on the memory of regulars."""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from league.accounts.models import Account
from league.leagues.models import League
from league.leagues.selectors import list_visible_leagues
from league.tables.models import Game
from werewolf.players.regulars.catalogue import Regulars, get_regular_key
from werewolf.regulars.models import OptOut, Regular

SETTING_NAME = "remember_regulars"  # In the league's Werewolf settings.


def is_memory_enabled(league: League) -> bool:
    return bool(league.game_settings.get("werewolf", {}).get(SETTING_NAME, True))


def has_opted_out(account: Account) -> bool:
    return OptOut.objects.filter(account=account).exists()


def load_regulars(league: League, names: Iterable[str] | None = None) -> Regulars:
    """Return the noticed habits of the players called `names`, or of all the league's regulars."""
    if not is_memory_enabled(league):
        return {}
    regulars = Regular.objects.filter(league=league)
    if names is not None:
        regulars = regulars.filter(name_key__in=[get_regular_key(name) for name in names])
    return {name_key: habits for name_key, habits in regulars.values_list("name_key", "habits") if habits}


def load_table_regulars(game: Game) -> Regulars:
    """A guest or an AI seat may bear a regular's name, so only names that one account alone has at the table count."""
    seats = game.seats.filter(bot="").values_list("player__name", "player__account__is_guest")
    keys = [(get_regular_key(name or ""), is_guest) for name, is_guest in seats]
    key_counts = Counter(key for key, _is_guest in keys)
    return load_regulars(game.league, [key for key, is_guest in keys if is_guest is False and key_counts[key] == 1])


def get_rememberable_names(game: Game) -> dict[str, str]:
    """Return the names of the accounts in `game` by seat number, without guests and those who have opted out."""
    seats = game.seats.filter(bot="", player__account__is_guest=False).order_by("number")
    seats = seats.exclude(player__account__in=OptOut.objects.values("account"))
    return {str(number): name for number, name in seats.values_list("number", "player__name")}


def list_own_memories(account: Account) -> QuerySet[Regular]:
    """A private league's records may name a namesake, so it is listed only if `account` sees it or has played in it."""
    played_leagues = account.player.seats.values("game__league")
    is_known_league = Q(league__in=list_visible_leagues(account).values("pk")) | Q(league__in=played_leagues)
    regulars = Regular.objects.filter(is_known_league, name_key=account.name_key)
    return regulars.select_related("league").order_by("-updated_at")
