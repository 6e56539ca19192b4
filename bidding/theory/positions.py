"""Game states from one player's perspective.

`lead` is the sum of the player's round-winning bids minus the opponent's. Both pools end empty, so the final score
difference is twice `lead`, and the four fields of `Position` determine the value of a state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bidding.rules.board import OPPOSITE_SIDE, Board
from bidding.rules.payloads import Side
from bidding.theory.simplex import FloatArray

# The probability of each bid.
type BidDistribution = dict[int, float]
type Bids = int | NDArray[np.int64]


class Position(NamedTuple):
    rounds_left: int
    own_pool: int
    opponent_pool: int
    lead: int

    def apply_bids(self, own_bid: int, opponent_bid: int) -> Position:
        lead_change = own_bid if own_bid < opponent_bid else -opponent_bid if opponent_bid < own_bid else 0
        return Position(
            self.rounds_left - 1, self.own_pool - own_bid, self.opponent_pool - opponent_bid, self.lead + lead_change
        )


class Situation(NamedTuple):
    """The input of a strategy. `opponent_bids_evenly` is true if every opponent bid so far equalled `get_even_bid`."""

    position: Position
    total_points: int
    total_rounds: int
    opponent_bids_evenly: bool = True

    @classmethod
    def create_initial(cls, total_points: int, total_rounds: int) -> Situation:
        return cls(Position(total_rounds, total_points, total_points, 0), total_points, total_rounds)

    @classmethod
    def from_board(cls, board: Board, side: Side) -> Situation:
        situation = cls.create_initial(board.total_points, board.total_rounds)
        for bids in board.bids:
            situation = situation.apply_bids(bids[side], bids[OPPOSITE_SIDE[side]])
        return situation

    @property
    def opponent_even_bid(self) -> int:
        return get_even_bid(self.position.opponent_pool, self.position.rounds_left)

    def apply_bids(self, own_bid: int, opponent_bid: int) -> Situation:
        opponent_bids_evenly = self.opponent_bids_evenly and opponent_bid == self.opponent_even_bid
        return Situation(
            self.position.apply_bids(own_bid, opponent_bid), self.total_points, self.total_rounds, opponent_bids_evenly
        )


def get_even_bid(pool: int, rounds_left: int) -> int:
    return min(pool, max(1, pool // rounds_left))


def compute_lead_changes(own_bids: Bids, opponent_bids: Bids) -> NDArray[np.int64]:
    """Return the change in `lead` for each pair of bids, with NumPy broadcasting."""
    return np.sign(np.subtract(opponent_bids, own_bids)) * np.minimum(own_bids, opponent_bids)


def compute_endgame_payoffs(position: Position, own_bids: ArrayLike) -> FloatArray:
    """Return the payoffs (1, 0 or -1) with two rounds left: a row per `own_bids` entry, a column per opponent bid."""
    rows, columns = np.asarray(own_bids)[:, None], np.arange(position.opponent_pool + 1)
    lead = position.lead + compute_lead_changes(rows, columns)
    lead += compute_lead_changes(position.own_pool - rows, position.opponent_pool - columns)
    return np.sign(lead).astype(np.float64)
