"""Compares two players. Each deal is played twice with the sides swapped, which cancels the luck of the deal."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle
from math import sqrt
from random import Random
from statistics import fmean, pvariance
from time import monotonic, process_time
from typing import Any, NamedTuple

from werewolf.players.base import PlayerFactory
from werewolf.players.runner import play
from werewolf.players.workers import create_worker_pool
from werewolf.rules import DEFAULT_BOARD, Board, Game, Options, SeededChance, deal
from werewolf.rules.text import PERSONALITIES

PROBE_SECONDS = 0.3  # Deals are played in this process for this long, to estimate the time of the rest.
MIN_SECONDS_FOR_WORKERS = 3.0
CHUNK_SECONDS = 0.2
MAX_LISTED_REASONS = 5


class DealResult(NamedTuple):
    """The two games of one deal. Player A scores 1 for a win and 0.5 for a stalemate."""

    a_village: float
    a_wolves: float
    fallbacks: list[tuple[str, str]]  # `a` or `b`, and the reason.
    cpu_seconds: float


@dataclass(frozen=True)
class Duel:
    a: PlayerFactory
    b: PlayerFactory
    seed: int = 0
    options: Options | None = None  # None for the board's defaults.
    language: str = "en"
    board: Board = DEFAULT_BOARD

    def play_deal(self, index: int) -> DealResult:
        """The result depends only on the seed and `index`, not on the process that plays it."""
        start_time, board = process_time(), self.board
        rng = Random(f"{self.seed}/{index}")
        roles, chance_seed = deal(rng, board), rng.getrandbits(64)
        seeds = {seat: rng.getrandbits(32) for seat in board.seats}
        personalities = dict(zip(board.seats, cycle(rng.sample(PERSONALITIES, len(PERSONALITIES)))))
        scores, fallbacks = [], []
        for a_side in ("village", "wolves"):
            owners = {seat: "a" if board.roles[role].side == a_side else "b" for seat, role in roles.items()}
            players = {seat: getattr(self, owner)(seeds[seat], personalities[seat]) for seat, owner in owners.items()}
            game = Game(self.options or board.options, roles, SeededChance(chance_seed), board=board)
            fallbacks += [(owners[seat], reason) for seat, reason in play(game, players, self.language)]
            scores.append(0.5 if game.winner is None else float(game.winner == a_side))
        return DealResult(scores[0], scores[1], fallbacks, process_time() - start_time)

    def play_deals(
        self, deal_count: int, worker_count: int | None = None, worker_initializer: Callable[[], object] | None = None
    ) -> Iterator[DealResult]:
        """Yield each deal's result in order. If `worker_count` is None, a long run uses every core."""
        done_count, start_time = 0, monotonic()
        while done_count < deal_count:
            yield self.play_deal(done_count)
            done_count += 1
            if worker_count is not None or monotonic() - start_time > PROBE_SECONDS:
                break
        remaining = range(done_count, deal_count)
        seconds_per_deal = max(monotonic() - start_time, 1e-6) / max(done_count, 1)
        if worker_count is None:
            worker_count = (os.cpu_count() or 1) if seconds_per_deal * len(remaining) > MIN_SECONDS_FOR_WORKERS else 1
        if min(worker_count, len(remaining)) < 2:
            yield from map(self.play_deal, remaining)
            return
        pool = create_worker_pool(min(worker_count, len(remaining)), worker_initializer)
        try:
            yield from pool.map(self.play_deal, remaining, chunksize=max(1, int(CHUNK_SECONDS / seconds_per_deal)))
        finally:
            pool.shutdown(cancel_futures=True)


def summarize_results(results: list[DealResult]) -> dict[str, Any]:
    scores = [(result.a_village + result.a_wolves) / 2 for result in results]
    fallbacks = Counter(fallback for result in results for fallback in result.fallbacks)
    return {
        "deals": len(results),
        "games": 2 * len(results),
        "a_village": fmean(result.a_village for result in results),
        "a_wolves": fmean(result.a_wolves for result in results),
        "a_score": fmean(scores),
        "interval": _compute_interval(scores),
        "stalemates": sum((result.a_village, result.a_wolves).count(0.5) for result in results),
        "fallbacks": fallbacks.total(),
        "fallback_reasons": [
            {"player": player, "reason": reason, "count": count}
            for (player, reason), count in fallbacks.most_common(MAX_LISTED_REASONS)
        ],
        "games_per_cpu_second": round(2 * len(results) / max(sum(result.cpu_seconds for result in results), 1e-6), 1),
    }


def _compute_interval(scores: list[float]) -> list[float]:
    """Return a 95% interval over deals. One added loss and one added win keep it valid for few or equal scores."""
    padded = [*scores, 0.0, 1.0]
    mean, margin = fmean(padded), 1.96 * sqrt(pvariance(padded) / len(padded))
    return [round(max(0.0, mean - margin), 4), round(min(1.0, mean + margin), 4)]
