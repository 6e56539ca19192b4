"""Exact evaluation of a strategy, by traversing every position that it can reach."""

from collections.abc import Callable
from functools import cache

import numpy as np

from bidding.theory.positions import BidDistribution, Position, Situation, compute_endgame_payoffs
from bidding.theory.simplex import FloatArray

type Policy = Callable[[Situation], BidDistribution]
# Called with 1 after each first-round opponent bid has been evaluated.
type ProgressCallback = Callable[[int], None]
PAYOFF_VALUES = np.array([1, 0, -1])


def _ignore_progress(step_count: int) -> None:
    pass


def _is_decided(position: Position) -> bool:
    """`lead` cannot change by more than the smaller pool."""
    return abs(position.lead) > min(position.own_pool, position.opponent_pool)


def compute_exploitability(
    policy: Policy, total_points: int, total_rounds: int, on_progress: ProgressCallback = _ignore_progress
) -> float:
    """Return the expected payoff (win 1, draw 0, loss -1) of a best response to `policy`. An equilibrium gives 0."""

    @cache
    def compute_guaranteed_payoff(situation: Situation) -> float:
        position = situation.position
        if _is_decided(position):
            return float(np.sign(position.lead))
        distribution = policy(situation)
        if position.rounds_left == 2:
            return (np.array(list(distribution.values())) @ compute_endgame_payoffs(position, list(distribution))).min()
        min_payoff = 1.0
        for reply in range(position.opponent_pool + 1):
            min_payoff = min(
                min_payoff,
                sum(
                    probability * compute_guaranteed_payoff(situation.apply_bids(bid, reply))
                    for bid, probability in distribution.items()
                ),
            )
            if position.rounds_left == total_rounds:
                on_progress(1)
        return min_payoff

    return 0.0 - float(compute_guaranteed_payoff(Situation.create_initial(total_points, total_rounds)))


def compute_outcome_probabilities(
    policy: Policy,
    opponent_policy: Policy,
    total_points: int,
    total_rounds: int,
    on_progress: ProgressCallback = _ignore_progress,
) -> dict[str, float]:
    """Return the probabilities that `policy` wins, draws and loses against `opponent_policy`."""

    @cache
    def compute_probabilities(situation: Situation, opponent_situation: Situation) -> FloatArray:
        position = situation.position
        if _is_decided(position):
            return (np.sign(position.lead) == PAYOFF_VALUES).astype(np.float64)
        distribution, replies = policy(situation), opponent_policy(opponent_situation)
        bid_probabilities, total = np.array(list(distribution.values())), np.zeros(len(PAYOFF_VALUES))
        if position.rounds_left == 2:
            payoffs = compute_endgame_payoffs(position, list(distribution))[:, list(replies)]
            return np.array(
                [bid_probabilities @ (payoffs == payoff) @ list(replies.values()) for payoff in PAYOFF_VALUES]
            )
        for reply, reply_probability in replies.items():
            successor_probabilities = [
                compute_probabilities(situation.apply_bids(bid, reply), opponent_situation.apply_bids(reply, bid))
                for bid in distribution
            ]
            total += reply_probability * bid_probabilities @ np.array(successor_probabilities)
            if position.rounds_left == total_rounds:
                on_progress(1)
        return total

    initial = Situation.create_initial(total_points, total_rounds)
    return dict(zip(("won", "drawn", "lost"), compute_probabilities(initial, initial).tolist(), strict=True))
