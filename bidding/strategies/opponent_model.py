"""Prediction of an opponent's next bid from their bids in earlier matches."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from bidding.theory.positions import Situation
from bidding.theory.simplex import FloatArray

# The factor applied to the accumulated weights for each newer observation with the same `rounds_left`.
DECAY_FACTOR = 0.85
UNIFORM_PRIOR_WEIGHT = 0.5
# The weight added to the even bid if the opponent has made only even bids in this match.
EVEN_BID_WEIGHT = 8.0


class ObservedBid(NamedTuple):
    rounds_left: int
    pool: int
    bid: int


def list_observed_bids(bids: Sequence[int], total_points: int, total_rounds: int) -> list[ObservedBid]:
    """Return a player's unforced bids in one match: those before the last round, from a non-empty pool."""
    pool, observed_bids = total_points, []
    for round_index, bid in enumerate(bids[: total_rounds - 1]):
        if pool:
            observed_bids.append(ObservedBid(total_rounds - round_index, pool, bid))
        pool -= bid
    return observed_bids


def predict_opponent_bid(situation: Situation, observed_bids: Iterable[ObservedBid]) -> FloatArray:
    """Return the probability of each opponent bid, indexed by bid. `observed_bids` is ordered oldest first."""
    rounds_left, _, pool, _ = situation.position
    bids = np.arange(pool + 1)
    weights = np.full(pool + 1, UNIFORM_PRIOR_WEIGHT / (pool + 1))
    if situation.opponent_bids_evenly and rounds_left < situation.total_rounds:
        weights[situation.opponent_even_bid] += EVEN_BID_WEIGHT
    for observed in observed_bids:
        if observed.rounds_left == rounds_left:
            # A Laplace kernel centred on the same fraction of the pool. It widens as the two pools differ.
            bandwidth = 0.3 + abs(observed.pool - pool) / 20
            kernel = np.exp(-np.abs(bids - observed.bid * pool / observed.pool) / bandwidth)
            weights = weights * DECAY_FACTOR + kernel / kernel.sum()
    return weights / weights.sum()
