"""Pools and scores. The lower bid scores the sum of both bids; equal bids each score their own amount."""

from typing import Final

from bidding.rules.payloads import RoundResultMessage, Side, Winner

HOST: Final = "host"
GUEST: Final = "guest"
OPPOSITE_SIDE: dict[Side, Side] = {HOST: GUEST, GUEST: HOST}
SEAT_BY_SIDE: dict[Side, int] = {HOST: 1, GUEST: 2}
SIDE_BY_SEAT: dict[int, Side] = {1: HOST, 2: GUEST}


class Board:
    def __init__(self, total_points: int, total_rounds: int) -> None:
        self.total_points = total_points
        self.total_rounds = total_rounds
        self.remaining: dict[Side, int] = {HOST: total_points, GUEST: total_points}
        self.score: dict[Side, int] = {HOST: 0, GUEST: 0}
        self.bids: list[dict[Side, int]] = []

    @property
    def round(self) -> int:
        """The zero-based index of the current round."""
        return len(self.bids)

    @property
    def rounds_left(self) -> int:
        return self.total_rounds - len(self.bids)

    @property
    def leader(self) -> Winner:
        host_score, guest_score = self.score[HOST], self.score[GUEST]
        return HOST if host_score > guest_score else GUEST if guest_score > host_score else "draw"

    def play_round(self, host_bid: int, guest_bid: int) -> RoundResultMessage:
        """Apply two validated bids, and return the `round_result` message."""
        bids: dict[Side, int] = {HOST: host_bid, GUEST: guest_bid}
        winner: Winner = HOST if host_bid < guest_bid else GUEST if guest_bid < host_bid else "draw"
        for side, bid in bids.items():
            self.remaining[side] -= bid
            self.score[side if winner == "draw" else winner] += bid
        self.bids.append(bids)
        return {
            "action": "round_result",
            "round": self.round - 1,
            "host_bid": host_bid,
            "guest_bid": guest_bid,
            "round_winner": winner,
            "host_score": self.score[HOST],
            "guest_score": self.score[GUEST],
            "host_remaining": self.remaining[HOST],
            "guest_remaining": self.remaining[GUEST],
            "game_over": not self.rounds_left,
            "game_winner": "none" if self.rounds_left else self.leader,
        }
