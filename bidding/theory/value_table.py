"""The exact value of every position at the profile sizes, by backward induction.

A value is the expected payoff (win 1, draw 0, loss -1) under optimal play by both sides. It does not depend
on the size of the match, so one table serves both profiles.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bidding.theory.positions import Position, compute_endgame_payoffs, compute_lead_changes
from bidding.theory.simplex import FloatArray, solve_matrix_game

TABLE_PATH = Path(__file__).with_name("values.npz")
SOLVED_POOL_SIZES = (50, 100)
SOLVED_ROUND_COUNT = 5
VALUE_SCALE = 30_000


class ValueTable:
    """`layers[rounds_left][own_pool, opponent_pool, lead]` is the value × `VALUE_SCALE`. `lead` may be negative."""

    def __init__(self, layers: dict[int, NDArray[np.int16]]) -> None:
        self.layers = layers

    def get_value(self, position: Position) -> float:
        rounds_left, own_pool, opponent_pool, lead = position
        if rounds_left == SOLVED_ROUND_COUNT:
            return 0.0
        if rounds_left <= 1:
            return float(np.sign(lead + compute_lead_changes(own_pool, opponent_pool)))
        return int(self.layers[rounds_left][own_pool, opponent_pool, lead]) / VALUE_SCALE

    def get_payoffs(self, position: Position) -> FloatArray:
        """Return the value after each own bid (rows) and each opponent bid (columns)."""
        rounds_left, own_pool, opponent_pool, lead = position
        if rounds_left == 2:
            return compute_endgame_payoffs(position, np.arange(own_pool + 1))
        rows, columns = np.arange(own_pool + 1)[:, None], np.arange(opponent_pool + 1)
        return (
            self.layers[rounds_left - 1][
                own_pool - rows, opponent_pool - columns, lead + compute_lead_changes(rows, columns)
            ]
            / VALUE_SCALE
        )

    def save(self, path: Path) -> None:
        """Store only the entries with `own_pool` ≥ `opponent_pool`; the rest follow by antisymmetry."""
        halves = {str(rounds_left): layer[np.tril_indices(len(layer))] for rounds_left, layer in self.layers.items()}
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **halves)

    @classmethod
    def load(cls, path: Path) -> ValueTable:
        with np.load(path) as halves:
            return cls({int(rounds_left): _restore_layer(half) for rounds_left, half in halves.items()})

    def solve_position(self, position: Position) -> int:
        rounds_left, own_pool, opponent_pool, lead = position
        value = round(solve_matrix_game(self.get_payoffs(position))[0] * VALUE_SCALE)
        self.layers[rounds_left][own_pool, opponent_pool, lead] = value
        self.layers[rounds_left][opponent_pool, own_pool, -lead] = -value
        return value

    def solve_leads(self, rounds_left: int, own_pool: int, opponent_pool: int, max_lead: int) -> None:
        """Solve leads in order of magnitude. Once a lead decides the match, every larger one does too."""
        layer = self.layers[rounds_left]
        for sign in (1, -1):
            leads = sign * np.arange(sign < 0, max_lead + 1)
            for index, lead in enumerate(leads):
                if self.solve_position(Position(rounds_left, own_pool, opponent_pool, int(lead))) == sign * VALUE_SCALE:
                    layer[own_pool, opponent_pool, leads[index:]] = sign * VALUE_SCALE
                    layer[opponent_pool, own_pool, -leads[index:]] = -sign * VALUE_SCALE
                    break


def _restore_layer(half: NDArray[np.int16]) -> NDArray[np.int16]:
    lead_count = half.shape[1]
    pool_count = lead_count // 2 + 1
    layer = np.zeros((pool_count, pool_count, lead_count), np.int16)
    own_pool, opponent_pool = np.tril_indices(pool_count)
    layer[opponent_pool, own_pool] = -half[:, -np.arange(lead_count)]
    layer[own_pool, opponent_pool] = half
    return layer


def count_progress_steps(pool_sizes: tuple[int, ...]) -> int:
    """Return the number of times that `build_value_table` calls `on_progress`."""
    return sum((points + 1) * (points + 2) // 2 for points in (max(pool_sizes), max(pool_sizes), *pool_sizes))


def build_value_table(
    pool_sizes: tuple[int, ...] = SOLVED_POOL_SIZES, on_progress: Callable[[int], None] = lambda step_count: None
) -> ValueTable:
    """Solve the five-round matches that start with any of `pool_sizes`."""
    max_pool = max(pool_sizes)
    table = ValueTable(
        {
            rounds_left: np.zeros((max_pool + 1, max_pool + 1, 2 * max_pool + 1), np.int16)
            for rounds_left in range(2, SOLVED_ROUND_COUNT)
        }
    )
    for rounds_left in (2, 3):
        for own_pool, opponent_pool in np.transpose(np.tril_indices(max_pool + 1)).tolist():
            # A lead cannot exceed what either player has spent.
            table.solve_leads(rounds_left, own_pool, opponent_pool, max_lead=max_pool - own_pool)
            on_progress(1)
    for points in pool_sizes:
        for higher_bid, lower_bid in np.transpose(np.tril_indices(points + 1)).tolist():
            table.solve_position(Position(SOLVED_ROUND_COUNT, points, points, 0).apply_bids(lower_bid, higher_bid))
            on_progress(1)
    return table


def is_solved(total_points: int, total_rounds: int) -> bool:
    return total_rounds == SOLVED_ROUND_COUNT and total_points in SOLVED_POOL_SIZES


@cache
def load_default_table() -> ValueTable:
    return ValueTable.load(TABLE_PATH)
