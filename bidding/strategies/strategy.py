"""Parsing of strategy names, and each strategy's bid distribution."""

from dataclasses import dataclass
from random import Random

from bidding.protocol.peer import Bidder
from bidding.rules.board import Board
from bidding.rules.payloads import Side
from bidding.strategies.master import compute_master_distribution
from bidding.strategies.opponent_model import ObservedBid
from bidding.theory.positions import BidDistribution, Situation, get_even_bid
from league.errors import ServiceError

DEFAULT_PARAMETERS = {
    "master": (),
    "even": (),
    "random": (),
    "fixed": (10,),
    "percent": (25,),
    "sequence": (30, 10, 25, 5),
}
DEFAULT_STRATEGY = "master"
STRATEGY_SYNTAX = "master, even, random, fixed[:BID], percent[:0-100] or sequence[:BID,BID,…]"


@dataclass(frozen=True)
class Strategy:
    name: str
    parameters: tuple[int, ...] = ()
    # The opponent's bids in earlier matches, oldest first. Only `master` uses them.
    observed_bids: tuple[ObservedBid, ...] = ()

    @classmethod
    def parse(cls, text: str, observed_bids: tuple[ObservedBid, ...] = ()) -> Strategy:
        """Parse a specification such as `even`, `fixed:20` or `sequence:30,10,25`."""
        name, separator, parameter_text = text.partition(":")
        parts = [part.strip() for part in parameter_text.split(",")] if separator else []
        if (
            name not in DEFAULT_PARAMETERS
            or len(parts) > (50 if name == "sequence" else len(DEFAULT_PARAMETERS[name]))
            or not all(part.isdecimal() and len(part) <= 4 for part in parts)
            or any(int(part) > (100 if name == "percent" else 1000) for part in parts)
        ):
            raise ServiceError("unknown_strategy", f"{text!r} is not a strategy. Use {STRATEGY_SYNTAX}.")
        return cls(name, tuple(map(int, parts)) or DEFAULT_PARAMETERS[name], observed_bids)

    def get_distribution(self, situation: Situation) -> BidDistribution:
        rounds_left, pool, _, _ = situation.position
        if rounds_left == 1 or not pool:
            return {pool: 1}
        match self.name:
            case "master":
                return compute_master_distribution(situation, self.observed_bids)
            case "random":
                return dict.fromkeys(range(1, pool + 1), 1 / pool)
            case "even":
                bid = get_even_bid(pool, rounds_left)
            case "percent":
                bid = max(1, round(pool * self.parameters[0] / 100))
            case _:
                bid = self.parameters[(situation.total_rounds - rounds_left) % len(self.parameters)]
        return {min(bid, pool): 1}

    def sample_bid(self, board: Board, side: Side, rng: Random) -> int:
        distribution = self.get_distribution(Situation.from_board(board, side))
        return rng.choices(list(distribution), list(distribution.values()))[0]

    def create_bidder(self, rng: Random) -> Bidder:
        return lambda board, side: self.sample_bid(board, side, rng)
