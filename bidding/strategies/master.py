"""The default strategy. Its exploitability is below 0.001, and within that bound it exploits the opponent model.

At the profile sizes, and with two rounds left at any size, it plays the equilibrium distribution with the best payoff
against the predicted bid. In earlier rounds at other sizes it chooses among `list_safe_bids`.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bidding.strategies.opponent_model import ObservedBid, predict_opponent_bid
from bidding.theory.positions import (
    BidDistribution,
    Position,
    Situation,
    compute_endgame_payoffs,
    compute_lead_changes,
)
from bidding.theory.simplex import FloatArray, find_best_safe_strategies
from bidding.theory.value_table import is_solved, load_default_table

# The exact equilibrium opens with 1 and continues with small bids. Conceding this much expected payoff in the first
# round allows varied openings and wins more often against imperfect opponents.
OPENING_CONCESSION = 0.0006
# The weight of the expected lead change, which breaks ties between bids of equal value.
LEAD_WEIGHT = 0.01
# The number of alternatives that are averaged, so that the bid is not predictable.
VARIANT_COUNT = 3
PERTURBATION_SCALE = 0.02


@lru_cache(maxsize=20_000)
def compute_master_distribution(situation: Situation, observed_bids: tuple[ObservedBid, ...] = ()) -> BidDistribution:
    position, prediction = situation.position, predict_opponent_bid(situation, observed_bids)
    has_table = is_solved(situation.total_points, situation.total_rounds)
    if position.rounds_left > 2 and not has_table:
        bids = list_safe_bids(position)
        best_bids = bids[np.argsort(_compute_expected_lead_changes(bids, prediction), kind="stable")[-VARIANT_COUNT:]]
        return dict.fromkeys(best_bids.tolist(), 1 / len(best_bids))
    if position.rounds_left == 2:
        bids = _list_endgame_candidates(position)
        payoffs = compute_endgame_payoffs(position, bids)
        objective = payoffs @ prediction
    else:
        bids, payoffs = np.arange(position.own_pool + 1), load_default_table().get_payoffs(position)
        objective = payoffs @ prediction + LEAD_WEIGHT * _compute_expected_lead_changes(bids, prediction)
    if has_table and situation.opponent_bids_evenly:
        # The equilibrium protects a lead with bids that sometimes lose to the `even` strategy. While the opponent bids
        # evenly, keep only the bids that beat the even bid, and guarantee only a draw if the opponent deviates.
        even_bid = situation.opponent_even_bid
        beats_even = payoffs[:, even_bid] == 1 if position.rounds_left == 2 else (bids > 0) & (bids < even_bid)
        bids, payoffs, objective = bids[beats_even], payoffs[beats_even], objective[beats_even]
        payoffs[:, even_bid] = 0
    is_opening = has_table and position.rounds_left == situation.total_rounds
    return _average_safe_strategies(bids, payoffs, objective, OPENING_CONCESSION if is_opening else 0)


def list_safe_bids(position: Position) -> NDArray[np.int64]:
    """Return the bids that preserve an invariant against any opponent bid.

    The invariant is `lead` > 0, or `lead` = 0 and `own_pool` ≤ `opponent_pool`. It holds at the start, a bid of 1
    always preserves it, and with two rounds left it guarantees at least a draw.
    """
    _, own_pool, opponent_pool, lead = position
    max_bid = own_pool if lead > opponent_pool else min(own_pool, max(1, lead + (own_pool <= opponent_pool + 1)))
    return np.arange(min(1, own_pool), max_bid + 1)


def _list_endgame_candidates(position: Position) -> NDArray[np.int64]:
    """Return every bid if `own_pool` ≤ 100. Otherwise return a coarse grid and the bids near half of either pool."""
    _, own_pool, opponent_pool, _ = position
    if own_pool <= 100:
        return np.arange(own_pool + 1)
    offsets, grid = np.arange(-6, 3), np.arange(0, own_pool // 2, own_pool // 24)
    bids = np.concatenate([opponent_pool // 2 + offsets, own_pool // 2 + offsets, grid]).clip(0, own_pool)
    return np.union1d(bids, own_pool - bids)


def _compute_expected_lead_changes(bids: NDArray[np.int64], prediction: FloatArray) -> FloatArray:
    return compute_lead_changes(bids[:, None], np.arange(len(prediction))) @ prediction


def _average_safe_strategies(
    bids: NDArray[np.int64], payoffs: FloatArray, objective: FloatArray, concession: float
) -> BidDistribution:
    """Average the safe strategies that maximize perturbed copies of `objective`. Safety is preserved by convexity."""
    always_wins = payoffs.min(axis=1) == 1
    if always_wins.any():
        probabilities = always_wins / always_wins.sum()
    else:
        perturbations = np.sin(np.outer(np.arange(1, VARIANT_COUNT + 1), bids**2)) * PERTURBATION_SCALE
        probabilities = np.mean(find_best_safe_strategies(payoffs, objective + perturbations, concession), axis=0)
    support = probabilities > 0
    return dict(zip(bids[support].tolist(), probabilities[support].tolist(), strict=True))
