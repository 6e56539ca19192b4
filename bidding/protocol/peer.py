"""A sans-I/O protocol endpoint, host or guest: it takes received frames and returns the frames to send."""

from collections.abc import Callable
from secrets import token_hex
from typing import cast

from bidding.rules.board import GUEST, HOST, OPPOSITE_SIDE, Board
from bidding.rules.messages import MalformedMessage, build_heartbeat_replies, decode_frame, seal_bid
from bidding.rules.options import SIZE_OPTIONS, Options
from bidding.rules.payloads import JoinMessage, Message, RevealMessage, Side
from bidding.rules.referee import ForfeitReason, Referee, build_error_message
from league.json_codec import encode_json

type Bidder = Callable[[Board, Side], int]


class Peer:
    # The reveal that matches this peer's latest commit.
    _pending_reveal: RevealMessage

    def __init__(self, side: Side, bidder: Bidder, options: dict[str, int]) -> None:
        """A guest requests the sizes in `options`. A host uses its own sizes only where `join` omits them."""
        self.side = side
        self.bidder = bidder
        self.options = Options(**options)
        self.referee = Referee()
        self._join_message: JoinMessage = {"action": "join"}
        for name in SIZE_OPTIONS:
            if name in options:
                self._join_message[name] = options[name]

    def start_match(self) -> list[bytes]:
        return self._produce_frames()

    def receive_frame(self, frame: bytes) -> list[bytes]:
        try:
            message = decode_frame(frame)
        except MalformedMessage:
            return self.forfeit_opponent(ForfeitReason.MALFORMED)
        if (replies := build_heartbeat_replies(message)) is not None:
            return [encode_json(reply) for reply in replies]
        self.referee.process_message(OPPOSITE_SIDE[self.side], message)
        return self._produce_frames()

    def forfeit_opponent(self, reason: ForfeitReason) -> list[bytes]:
        """Declare a forfeit by the other peer for a transport-level failure, such as a timeout or a disconnect."""
        self.referee.declare_forfeit(OPPOSITE_SIDE[self.side], reason)
        return self._produce_frames()

    def _produce_frames(self) -> list[bytes]:
        referee, frames = self.referee, []
        while referee.expected_step and referee.expected_step[0] == self.side:
            message = self._build_message(referee.expected_step[1])
            referee.process_message(self.side, message)
            frames.append(encode_json(message))
        if referee.forfeit and self.side == HOST:
            frames.append(encode_json(build_error_message(referee.forfeit.reason, referee.board.round)))
        return frames

    def _build_message(self, action: str) -> Message:
        board = self.referee.board
        match action:
            case "commit":
                commit, self._pending_reveal = seal_bid(board.round, self.bidder(board, self.side), token_hex(16))
                return commit
            case "reveal":
                return self._pending_reveal
            case "round_result":
                return self.referee.round_result
            case "join":
                return self._join_message
            case "ready":
                join = cast(JoinMessage, self.referee.messages[0][1])
                return {
                    "action": "ready",
                    "total_points": join.get("total_points", self.options.total_points),
                    "total_rounds": join.get("total_rounds", self.options.total_rounds),
                }
        return {"action": "end"}


def play_in_process(host_bidder: Bidder, guest_bidder: Bidder, *, options: dict[str, int]) -> tuple[Referee, Referee]:
    """Play a match between two peers that exchange only encoded frames. Return the host's and the guest's referee."""
    host, guest = Peer(HOST, host_bidder, options), Peer(GUEST, guest_bidder, options)
    frames, receiver, sender = guest.start_match(), host, guest
    while frames:
        frames = [reply for frame in frames for reply in receiver.receive_frame(frame)]
        receiver, sender = sender, receiver
    return host.referee, guest.referee
