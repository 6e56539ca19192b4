"""The registry of game-specific leaderboard statistics.

A game's app calls `register_statistic` in its `leaderboard_statistics` module, which is imported at start-up.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Ratio:
    count: int
    total: int

    @property
    def rate(self) -> float | None:
        return round(self.count / self.total, 4) if self.total else None

    @property
    def percent(self) -> str:
        return f"{self.count / self.total:.0%}" if self.total else "–"


@dataclass(frozen=True)
class Statistic:
    """The ratio, from 0 to 1, of two counters in `Seat.stats`. Each counter is also a REST field and a CSV column."""

    game_key: str
    key: str  # The value of the leaderboard's `sort` parameter.
    label: StrOrPromise
    count_key: str
    total_key: str

    def get_ratio(self, counters: Mapping[str, int]) -> Ratio:
        return Ratio(counters.get(self.count_key, 0), counters.get(self.total_key, 0))


_STATISTICS: dict[str, Statistic] = {}


def register_statistic(statistic: Statistic) -> None:
    _STATISTICS[statistic.key] = statistic


def list_statistics(game_key: str | None = None) -> list[Statistic]:
    """Return the statistics of the game type `game_key`, or of all game types."""
    return [statistic for statistic in _STATISTICS.values() if game_key in (None, statistic.game_key)]


def list_counter_keys(game_key: str | None = None) -> list[str]:
    """Return the distinct counter keys of `list_statistics(game_key)`."""
    keys = (key for statistic in list_statistics(game_key) for key in (statistic.total_key, statistic.count_key))
    return list(dict.fromkeys(keys))
