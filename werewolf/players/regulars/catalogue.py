"""The habits of `habits.toml`, and the types in which they are stored."""

import tomllib
import unicodedata
from collections.abc import Mapping
from importlib.resources import files
from typing import Literal, NamedTuple, NotRequired, TypedDict

from werewolf.rules import Board

type RoleGroup = Literal["wolf", "seer", "god", "villager"]  # `god` is any god except the seer.

ROLE_GROUPS: tuple[RoleGroup, ...] = ("wolf", "seer", "god", "villager")


class Habit(NamedTuple):
    topic: str
    shown: Mapping[str, str]  # By language.
    absent: Mapping[str, str]
    stranger_rates: Mapping[RoleGroup, float] | None = None


class Behaviour(TypedDict):
    """What one seat has done in one game. A habit that had no occasion is not in `acts`."""

    acts: dict[str, bool]
    # These are absent until the seat has spoken. UTF-8 bytes make Chinese and English comparable.
    speech_bytes: NotRequired[int]
    phrases: NotRequired[list[str]]


class Sample(Behaviour):
    """One player's behaviour in one finished game."""

    game: str
    group: RoleGroup


class Precedents(TypedDict):
    """The remembered games in which a habit was shown, or those in which it was absent."""

    log_odds: dict[RoleGroup, float]  # What this adds to the belief, relative to a villager.
    wolf_games: int
    village_games: int
    streak: int  # How many of the latest were on one side: positive as a wolf, negative otherwise.


class NoticedHabit(TypedDict):
    shown: Precedents
    absent: Precedents


type NoticedHabits = Mapping[str, NoticedHabit]  # By the habit's key.
type Regulars = Mapping[str, NoticedHabits]  # By `get_regular_key` of the player's name.

_SECTIONS = tomllib.loads(files(__package__).joinpath("habits.toml").read_text("utf-8"))
HABITS = {key: Habit(**entry) for key, entry in _SECTIONS["habits"].items()}
REMARK_TEMPLATES: Mapping[str, Mapping[str, str]] = _SECTIONS["remarks"]


def get_habit(key: str) -> Habit:
    """`key` is a key of `HABITS`, or one of `longer_than:BYTES` and `says:PHRASE`."""
    return HABITS[key.partition(":")[0]]


def is_habit_shown(behaviour: Behaviour, key: str) -> bool | None:
    """Return None if the habit had no occasion."""
    name, _, argument = key.partition(":")
    if not argument:
        return behaviour["acts"].get(key)
    if "phrases" not in behaviour:
        return None
    return argument in behaviour["phrases"] if name == "says" else behaviour["speech_bytes"] > int(argument)


def get_regular_key(name: str) -> str:
    """Ignore case, width and spacing. For an account's name, this equals `Account.name_key`."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def get_role_group(board: Board, role: str) -> RoleGroup:
    if role in board.wolf_roles:
        return "wolf"
    return "seer" if role == "seer" else "god" if role in board.god_roles else "villager"
