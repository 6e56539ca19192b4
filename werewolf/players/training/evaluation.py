"""The strength of one seat among scripts that training never meets, on deals that it never plays."""

import math
from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from werewolf.players.builtin import ModelParameters
from werewolf.players.scripted.styles import VALIDATION_STYLES
from werewolf.players.training.simulation import Occupant, PolicySeat, Table, play_table
from werewolf.rules import DEFAULT_BOARD, Board

Z_95 = 1.96


class Rate(NamedTuple):
    wins: tuple[bool, ...]  # One for each deal.

    @property
    def rate(self) -> float:
        return fmean(self.wins)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval."""
        count = len(self.wins)
        centre = (self.rate * count + Z_95**2 / 2) / (count + Z_95**2)
        margin = Z_95 * math.sqrt(self.rate * (1 - self.rate) * count + Z_95**2 / 4) / (count + Z_95**2)
        return centre - margin, centre + margin


class Strength(NamedTuple):
    village: Rate
    wolves: Rate
    ballots: tuple[tuple[int, int], ...]  # For each deal, the result of `Outcome.count_ballots` for the village seat.


def draw_lineup(rng: Random, seats: Sequence[int], families: Sequence[Occupant]) -> dict[int, Occupant]:
    """Seat one family at the whole table or, equally often, a family drawn for each seat."""
    if rng.random() < 0.5:
        return dict.fromkeys(seats, rng.choice(families))
    return {seat: rng.choice(families) for seat in seats}


def evaluate_strength(
    parameters: ModelParameters,
    deal_count: int,
    seed: int,
    board: Board = DEFAULT_BOARD,
) -> Strength:
    """Play each deal twice: in one seat of the village's side, and in one wolf's seat.

    The deals and the other seats depend only on `seed`, so results for different parameters are paired.
    """
    village_wins, wolf_wins, ballots = [], [], []
    for index in range(deal_count):
        rng = Random(f"evaluate {seed} {index}")
        others = draw_lineup(rng, board.seats, list(VALIDATION_STYLES.values()))
        table = Table.draw(rng, board)
        good_seat = rng.choice(table.list_seats(*board.god_roles, *board.villager_roles))
        wolf_seat = rng.choice(table.list_seats(*board.wolf_roles))
        outcome = play_table(table, others | {good_seat: PolicySeat(parameters)})
        village_wins.append(outcome.has_won(good_seat))
        ballots.append(outcome.count_ballots(good_seat))
        wolf_wins.append(play_table(table, others | {wolf_seat: PolicySeat(parameters)}).has_won(wolf_seat))
    return Strength(Rate(tuple(village_wins)), Rate(tuple(wolf_wins)), tuple(ballots))
