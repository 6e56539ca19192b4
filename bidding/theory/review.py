"""Grading of each bid in a finished match against the value table."""

from collections.abc import Iterable
from typing import Literal, TypedDict

import numpy as np

from bidding.theory.positions import Position
from bidding.theory.simplex import find_best_safe_strategies, solve_matrix_game
from bidding.theory.value_table import SOLVED_ROUND_COUNT, load_default_table

type Verdict = Literal["forced", "decided", "sound", "close", "risky", "blunder"]

# A bid is sound if some optimal strategy plays it with at least this probability.
MIN_SOUND_PROBABILITY = 0.005
# The verdict for an unsound bid, by its minimum worst-case loss of expected payoff.
VERDICT_THRESHOLDS: tuple[tuple[float, Verdict], ...] = ((0.4, "blunder"), (0.05, "risky"), (-1.0, "close"))


class OptimalBid(TypedDict):
    bid: int
    share: float


class BidAnalysis(TypedDict, total=False):
    """Absent if the verdict is "forced" or "decided"."""

    worst_reply: int
    worst_chance: float
    perfect: list[OptimalBid]
    hindsight_bid: int
    hindsight_chance: float


class RoundReview(BidAnalysis):
    """Each `*chance*` is a win probability under optimal play by both sides, with a draw counted as half a win."""

    round: int
    bid: int
    their_bid: int
    chance_before: float
    chance_after: float
    verdict: Verdict


def review_bids(total_points: int, bids: Iterable[tuple[int, int]]) -> list[RoundReview]:
    """Return one review for each (own bid, opponent bid) pair in `bids`."""
    table, position = load_default_table(), Position(SOLVED_ROUND_COUNT, total_points, total_points, 0)
    reviews: list[RoundReview] = []
    for round_index, (bid, opponent_bid) in enumerate(bids):
        next_position = position.apply_bids(bid, opponent_bid)
        verdict, analysis = _grade_bid(position, bid, opponent_bid)
        reviews.append(
            {
                "round": round_index,
                "bid": bid,
                "their_bid": opponent_bid,
                "chance_before": _convert_to_win_probability(table.get_value(position)),
                "chance_after": _convert_to_win_probability(table.get_value(next_position)),
                "verdict": verdict,
                **analysis,
            }
        )
        position = next_position
    return reviews


def _grade_bid(position: Position, bid: int, opponent_bid: int) -> tuple[Verdict, BidAnalysis]:
    if position.rounds_left == 1 or not position.own_pool:
        return "forced", {}
    payoffs = load_default_table().get_payoffs(position)
    value, equilibrium = solve_matrix_game(payoffs)
    if payoffs.min() == payoffs.max() or value == -1:
        return "decided", {}
    # The optimal strategy that maximizes the probability of `bid`.
    (maximizing_strategy,) = find_best_safe_strategies(payoffs, np.eye(len(payoffs))[[bid]])
    verdict: Verdict = "sound"
    if maximizing_strategy[bid] < MIN_SOUND_PROBABILITY:
        loss = value - payoffs[bid].min()
        verdict = next(name for min_loss, name in VERDICT_THRESHOLDS if loss >= min_loss)
    hindsight_bid = int(payoffs[:, opponent_bid].argmax())
    return verdict, {
        "worst_reply": int(payoffs[bid].argmin()),
        "worst_chance": _convert_to_win_probability(payoffs[bid].min()),
        "perfect": [
            {"bid": int(optimal_bid), "share": round(float(equilibrium[optimal_bid]), 3)}
            for optimal_bid in np.argsort(-equilibrium, kind="stable")
            if equilibrium[optimal_bid] >= MIN_SOUND_PROBABILITY
        ],
        "hindsight_bid": hindsight_bid,
        "hindsight_chance": _convert_to_win_probability(payoffs[hindsight_bid, opponent_bid]),
    }


def _convert_to_win_probability(value: float) -> float:
    return round((float(value) + 1) / 2, 4)
