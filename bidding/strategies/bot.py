"""The adapter that lets a `Strategy` play a seat in a league match."""

from hashlib import sha256
from random import Random

from bidding.rules.board import SIDE_BY_SEAT, Board
from bidding.rules.messages import hash_bid, seal_bid
from bidding.rules.payloads import BiddingBotView, BiddingMove
from bidding.strategies.strategy import Strategy


class StrategyBot:
    """Bids and nonces depend only on the secret `seed` and the completed rounds, so they are equal after a restart."""

    def __init__(self, strategy: Strategy, seed: int) -> None:
        self.strategy = strategy
        self.seed = seed
        self.board = Board(0, 0)
        self._committed_hash = ""

    def act(self, view: BiddingBotView, /) -> BiddingMove:
        for event in view["events"]:
            if event["kind"] == "ready":
                self.board = Board(event["total_points"], event["total_rounds"])
            elif event["kind"] == "round_result":
                self.board.play_round(event["host_bid"], event["guest_bid"])
            elif event["kind"] == "commit" and event["seat"] == view["seat"]:
                self._committed_hash = event["hash"]
        side, round_index = SIDE_BY_SEAT[view["seat"]], self.board.round
        nonce = sha256(f"nonce {self.seed} {round_index}".encode()).hexdigest()[:32]
        if "commit" in view["turn"]["actions"]:
            bid = self.strategy.sample_bid(self.board, side, Random(f"bid {self.seed} {round_index}"))
            return seal_bid(round_index, bid, nonce)[0]
        # Recover the bid from its hash. Sampling again could differ if an upgrade has changed the strategy.
        bid = next(bid for bid in range(self.board.remaining[side] + 1) if hash_bid(bid, nonce) == self._committed_hash)
        return seal_bid(round_index, bid, nonce)[1]
