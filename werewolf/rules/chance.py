"""Random draws are an input to the rules, so that a game can be replayed and a record can supply them."""

from itertools import islice, permutations
from math import factorial
from random import Random
from typing import Protocol


class Chance(Protocol):
    """`Game.clone` copies it with `copy.copy`; the copies must then draw independently."""

    def draw_wolf_order(self, wolves: list[int]) -> list[int]:
        """Return the order in which the living wolves pick tonight."""

    def draw_speaking_order(self, seats: list[int]) -> list[int]:
        """Return the order of a round of speeches that no sheriff directs."""

    def draw_direction(self) -> str:
        """Return `left` or `right`, which is used if the sheriff's turn times out."""


class SeededChance:
    """Each method consumes exactly one number, so no public outcome depends on how many wolves are alive."""

    def __init__(self, seed: int | str | bytes) -> None:
        # Copies share the generator and the append-only `_numbers`, and have their own `_index`.
        self._rng = Random(seed)
        self._numbers: list[float] = []
        self._index = 0

    def draw_wolf_order(self, wolves: list[int]) -> list[int]:
        index = int(self._draw_number() * factorial(len(wolves)))
        return list(next(islice(permutations(wolves), index, None)))

    def draw_speaking_order(self, seats: list[int]) -> list[int]:
        start, is_descending = divmod(int(self._draw_number() * 2 * len(seats)), 2)
        circle = seats[::-1] if is_descending else seats
        return circle[start:] + circle[:start]

    def draw_direction(self) -> str:
        return "left" if self._draw_number() < 0.5 else "right"

    def _draw_number(self) -> float:
        index = self._index
        if index == len(self._numbers):
            self._numbers.append(self._rng.random())
        self._index = index + 1
        return self._numbers[index]
