"""The protocol state machine. Peers, league matches and transcript verification all use it to check messages."""

from enum import StrEnum
from typing import Any, NamedTuple

from bidding.rules.board import GUEST, HOST, OPPOSITE_SIDE, Board
from bidding.rules.messages import MalformedMessage, hash_bid, validate_message
from bidding.rules.options import OPTION_RANGES, SIZE_OPTIONS
from bidding.rules.payloads import ErrorMessage, MatchResult, Message, RoundResultMessage, SentMessage, Side

# The sender and the action of one message.
type Step = tuple[Side, str]

HANDSHAKE_STEPS: tuple[Step, ...] = ((GUEST, "join"), (HOST, "ready"))
ROUND_STEPS: tuple[Step, ...] = (
    (HOST, "commit"),
    (GUEST, "commit"),
    (HOST, "reveal"),
    (GUEST, "reveal"),
    (HOST, "round_result"),
)


class ForfeitReason(StrEnum):
    MALFORMED = "malformed"
    WRONG_MESSAGE = "wrong_message"
    WRONG_ROUND = "wrong_round"
    BAD_READY = "bad_ready"
    COPIED_COMMITMENT = "copied_commitment"
    COMMIT_MISMATCH = "commit_mismatch"
    OVER_POOL = "over_pool"
    NOT_ALL_IN = "not_all_in"
    FALSE_RESULT = "false_result"
    TIMEOUT = "timeout"
    WALKED_AWAY = "walked_away"
    RESIGNED = "resigned"


# Forfeits that may leave no message in a transcript, so its `result` may declare them. Others must be derivable.
DECLARABLE_REASONS = (
    ForfeitReason.TIMEOUT,
    ForfeitReason.WALKED_AWAY,
    ForfeitReason.RESIGNED,
    ForfeitReason.MALFORMED,
    ForfeitReason.WRONG_MESSAGE,
    ForfeitReason.BAD_READY,
    ForfeitReason.FALSE_RESULT,
)
# The `reason` field of an `error` message. Reasons that are not listed are sent as `invalid_choice`.
WIRE_REASONS = {
    ForfeitReason.TIMEOUT: "timeout",
    ForfeitReason.COMMIT_MISMATCH: "commit_mismatch",
    ForfeitReason.WALKED_AWAY: "aborted",
    ForfeitReason.RESIGNED: "aborted",
}


class Forfeit(NamedTuple):
    side: Side
    reason: ForfeitReason


def get_expected_step(message_index: int, total_rounds: int) -> Step | None:
    """Return the sender and action of the message at `message_index`, or None if the index is past `end`."""
    if message_index < len(HANDSHAKE_STEPS):
        return HANDSHAKE_STEPS[message_index]
    round_index, step_index = divmod(message_index - len(HANDSHAKE_STEPS), len(ROUND_STEPS))
    if round_index < total_rounds:
        return ROUND_STEPS[step_index]
    return (HOST, "end") if (round_index, step_index) == (total_rounds, 0) else None


class Referee:
    # The result of the latest round. It is unset until both bids of the first round are revealed.
    round_result: RoundResultMessage

    def __init__(self) -> None:
        self.board = Board(0, 0)  # Replaced when `ready` gives the sizes.
        self.messages: list[SentMessage] = []
        self.expected_step: Step | None = HANDSHAKE_STEPS[0]
        self.forfeit: Forfeit | None = None
        self._hashes: dict[Side, str] = {}
        self._host_bid = 0

    @property
    def is_decided(self) -> bool:
        """The result is final after a forfeit or the last `round_result`, whether or not `end` follows."""
        return self.expected_step is None or self.expected_step[1] == "end"

    def process_message(self, side: Side, payload: Any) -> None:
        """Validate and apply the next message. If it violates a rule, `side` forfeits."""
        if self.is_decided:
            if self.expected_step and (side, payload) == (HOST, {"action": "end"}):
                self.messages.append((side, payload))
            self.expected_step = None
            return
        try:
            message = validate_message(payload)
        except MalformedMessage:
            self.declare_forfeit(side, ForfeitReason.MALFORMED)
            return
        self.messages.append((side, message))
        if message["action"] == "error" and side == HOST:
            self._apply_host_error(message["reason"])
        elif reason := self._apply_message(side, message):
            self.declare_forfeit(side, reason)
        else:
            self.expected_step = get_expected_step(len(self.messages), self.board.total_rounds)

    def declare_forfeit(self, side: Side, reason: ForfeitReason) -> None:
        if not self.is_decided:
            self.forfeit = Forfeit(side, reason)
        self.expected_step = None

    def get_result(self) -> MatchResult:
        """Return the result of a decided match. After a forfeit, the scores are those of the completed rounds."""
        forfeit = self.forfeit
        return {
            "game_winner": OPPOSITE_SIDE[forfeit.side] if forfeit else self.board.leader,
            "host_score": self.board.score[HOST],
            "guest_score": self.board.score[GUEST],
            "forfeit": {"side": forfeit.side, "reason": forfeit.reason.value} if forfeit else None,
        }

    def _apply_host_error(self, wire_reason: str) -> None:
        """The guest has violated no rule so far, so the only valid `error` is a timeout on the guest's step."""
        is_guest_step = self.expected_step is not None and self.expected_step[0] == GUEST
        if is_guest_step and wire_reason == "timeout":
            self.declare_forfeit(GUEST, ForfeitReason.TIMEOUT)
        else:
            self.declare_forfeit(HOST, ForfeitReason.WALKED_AWAY)

    def _apply_message(self, side: Side, message: Message) -> ForfeitReason | None:
        """Return the rule that `message` violates, if any."""
        if (side, message["action"]) != self.expected_step:
            return ForfeitReason.WRONG_MESSAGE
        if message["action"] == "commit":
            if message["round"] != self.board.round:
                return ForfeitReason.WRONG_ROUND
            self._hashes[side] = message["hash"]
            if side == GUEST and message["hash"] == self._hashes[HOST]:
                return ForfeitReason.COPIED_COMMITMENT
        elif message["action"] == "reveal":
            if message["round"] != self.board.round:
                return ForfeitReason.WRONG_ROUND
            return self._apply_reveal(side, message["bid"], message["nonce"])
        elif message["action"] == "round_result":
            if message != self.round_result:
                return ForfeitReason.FALSE_RESULT
        elif message["action"] == "ready":
            if any(message[name] not in OPTION_RANGES[name] for name in SIZE_OPTIONS):
                return ForfeitReason.BAD_READY
            self.board = Board(message["total_points"], message["total_rounds"])
        return None

    def _apply_reveal(self, side: Side, bid: int, nonce: str) -> ForfeitReason | None:
        if hash_bid(bid, nonce) != self._hashes[side]:
            return ForfeitReason.COMMIT_MISMATCH
        pool = self.board.remaining[side]
        if (bid, pool) == (1, 0):
            bid = 0  # aigenora's strategies bid 1 from an empty pool.
        if bid > pool:
            return ForfeitReason.OVER_POOL
        if self.board.rounds_left == 1 and bid != pool:
            return ForfeitReason.NOT_ALL_IN
        if side == HOST:
            self._host_bid = bid
        else:
            self.round_result = self.board.play_round(self._host_bid, bid)
        return None


def build_error_message(reason: ForfeitReason, round_index: int) -> ErrorMessage:
    """Return the `error` message with which a host reports a forfeit to the guest."""
    return {"action": "error", "round": round_index, "reason": WIRE_REASONS.get(reason, "invalid_choice")}
