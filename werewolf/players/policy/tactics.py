"""The tactics of `tactics.toml`, and the options that one seat plays in one game."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from random import Random
from typing import NamedTuple

from werewolf.players.features.catalogue import LANGUAGES


class Option(NamedTuple):
    tactic: str
    name: str
    text: dict[str, str]  # By language.
    value: float
    min_share: float


class Tactic(NamedTuple):
    partition: str
    title: dict[str, str]  # By language.
    option_indices: range  # In `OPTIONS`.


type OptionShares = Mapping[str, Sequence[float]]  # For each tactic, the probability of each option.

_ENTRIES = tomllib.loads(files(__package__).joinpath("tactics.toml").read_text("utf-8"))
OPTIONS = [
    Option(key, name, {each: option[each] for each in LANGUAGES}, option.get("value", 0), option.get("min_share", 0))
    for key, entry in _ENTRIES.items()
    for name, option in entry["options"].items()
]


def _iterate_tactics() -> Iterator[tuple[str, Tactic]]:
    start = 0
    for key, entry in _ENTRIES.items():
        yield key, Tactic(entry["partition"], entry["title"], range(start, start := start + len(entry["options"])))


TACTICS = dict(_iterate_tactics())


class Playbook:
    """Draws each tactic's option at its first use, so that only the tactics in `choices` share credit for a result."""

    def __init__(self, shares: OptionShares, rng: Random) -> None:
        self.choices: dict[str, int] = {}  # Indices into `OPTIONS`.
        self._shares = shares
        self._rng = rng

    def get_option(self, key: str) -> str:
        return self._choose_option(key).name

    def get_value(self, key: str) -> float:
        return self._choose_option(key).value

    def _choose_option(self, key: str) -> Option:
        if key not in self.choices:
            (self.choices[key],) = self._rng.choices(TACTICS[key].option_indices, self._shares[key])
        return OPTIONS[self.choices[key]]
