"""The template tags that show a player their own habits."""

from typing import NamedTuple

from django import template

from league.accounts.models import Account
from werewolf.knowledge.costly_habits import list_costly_habits
from werewolf.knowledge.selectors import get_page_language
from werewolf.players.regulars.catalogue import NoticedHabits, get_habit
from werewolf.regulars.selectors import has_opted_out, is_memory_enabled, list_own_memories

register = template.Library()

MAX_LISTED_LEAGUES = 12


class HabitRow(NamedTuple):
    act: str
    wolf_count: int
    wolf_total: int
    village_count: int
    village_total: int


def _list_habit_rows(habits: NoticedHabits) -> list[HabitRow]:
    """A habit's `absent` games count only those that gave an occasion for it."""
    rows = []
    for key, habit in habits.items():
        shown, absent = habit["shown"], habit["absent"]
        wolf_counts = shown["wolf_games"], shown["wolf_games"] + absent["wolf_games"]
        village_counts = shown["village_games"], shown["village_games"] + absent["village_games"]
        act, phrase = get_habit(key).shown[get_page_language()], key.partition("says:")[2]
        rows.append(HabitRow(f"{act} “{phrase}”" if phrase else act, *wolf_counts, *village_counts))
    return sorted(rows)


@register.inclusion_tag("replay/costly_habits.html")
def costly_habits(account: Account) -> dict[str, object]:
    return {"habits": list_costly_habits(account)}


@register.inclusion_tag("replay/noticed_habits.html")
def noticed_habits(account: Account) -> dict[str, object]:
    memories = [
        {"league": regular.league, "game_count": len(regular.history), "rows": _list_habit_rows(regular.habits)}
        for regular in list_own_memories(account)[:MAX_LISTED_LEAGUES]
        if is_memory_enabled(regular.league)
    ]
    return {"memories": memories, "is_turned_off": has_opted_out(account)}
