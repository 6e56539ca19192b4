"""A league match: wraps `Referee` with turns and events, and generates every message except commits and reveals."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from bidding.rules.board import GUEST, HOST, SEAT_BY_SIDE, SIDE_BY_SEAT
from bidding.rules.messages import MalformedMessage, validate_message
from bidding.rules.options import Options
from bidding.rules.payloads import (
    BiddingEvent,
    BiddingMove,
    EarlyCommitMove,
    ForfeitMove,
    MatchSummary,
    Message,
    SentMessage,
    Side,
    Sizes,
    TurnActions,
    Winner,
)
from bidding.rules.referee import DECLARABLE_REASONS, ForfeitReason, Referee
from league.errors import Conflict
from league.messages import gettext_lazy as _
from league.tables.payloads import AddressedEvent

# Audience bitmasks: bit 0 is the spectators, and bits 1 and 2 are the seats.
SPECTATORS, PLAYERS, EVERYONE = 0b001, 0b110, 0b111
OUT_OF_TURN_ACTIONS = frozenset({"commit_early", "forfeit"})
_EVENT_ONLY_FIELDS = ("n", "kind", "seat")


class Turn(NamedTuple):
    id: int
    actions: TurnActions


class Match:
    """Turns follow the wire order, so at most one seat has a deadline, and a timeout is attributable to that seat.

    So that both players can choose concurrently, the guest may `commit_early`. The guest's commit is buffered, without
    an event, until the host has committed and `min_think_seconds` has elapsed. That also delays both reveals.
    """

    def __init__(self, options: Options) -> None:
        self.options = options
        self.referee = Referee()
        self.events: list[AddressedEvent[BiddingEvent]] = []
        self.turns: dict[int, Turn] = {}
        self._buffered_commit: Message | None = None
        self._last_resumed_round = -1
        sizes: Sizes = {"total_points": options.total_points, "total_rounds": options.total_rounds}
        self._record_message(GUEST, {"action": "join", **sizes})
        self._record_message(HOST, {"action": "ready", **sizes})
        self._advance_turn()

    @property
    def over(self) -> bool:
        return self.referee.expected_step is None

    @property
    def winner(self) -> Winner | None:
        return self.referee.get_result()["game_winner"] if self.over else None

    @property
    def pause(self) -> tuple[int, str] | None:
        round_index = self.referee.board.round
        is_paused = self.options.min_think_seconds and self._last_resumed_round < round_index and not self.over
        return (round_index, "think") if is_paused else None

    def resume(self) -> None:
        self._last_resumed_round = self.referee.board.round
        self._advance_turn()

    def move(self, seat: int, move: BiddingMove, /) -> None:
        """A malformed move raises and changes nothing. A well-formed rule violation is stored and forfeits."""
        if self.over:
            raise Conflict("game_over", _("This match is over."))
        side = SIDE_BY_SEAT[seat]
        if move["action"] == "forfeit":
            self.referee.declare_forfeit(side, _parse_forfeit_reason(move))
        elif move["action"] == "commit_early":
            self._buffer_early_commit(side, move)
        elif move["action"] in ("commit", "reveal"):
            validate_message(move)
            if seat not in self.turns:
                raise Conflict("stale_turn", _("It is not your turn."))
            if (side, move["action"]) == (GUEST, "commit") == self.referee.expected_step:
                self._buffered_commit = move
            else:
                self._record_message(side, move)
        else:
            raise MalformedMessage(_("action must be one of commit, reveal, commit_early, forfeit."))
        self._advance_turn()

    def timeout(self, seat: int, /) -> None:
        has_seen_host_bid = self.referee.expected_step == (GUEST, "reveal")
        reason = ForfeitReason.WALKED_AWAY if has_seen_host_bid else ForfeitReason.TIMEOUT
        self.referee.declare_forfeit(SIDE_BY_SEAT[seat], reason)
        self._advance_turn()

    def get_summary(self, viewer: int, /) -> MatchSummary:
        return self.get_public_summary()

    def get_private_summary(self, viewer: int, /) -> dict[str, object]:
        return {}

    def get_public_summary(self) -> MatchSummary:
        board, step = self.referee.board, self.referee.expected_step
        phase = step[1] if step else "over"
        has_committed: dict[Side, bool] = {
            HOST: step != (HOST, "commit"),
            GUEST: self._buffered_commit is not None or phase == "reveal",
        }
        return {
            "phase": phase,
            "round": board.round,
            "host_score": board.score[HOST],
            "guest_score": board.score[GUEST],
            "host_remaining": board.remaining[HOST],
            "guest_remaining": board.remaining[GUEST],
            "committed": [seat for side, seat in SEAT_BY_SIDE.items() if step and has_committed[side]],
            "waiting_for": list(self.turns),
            "winner": self.winner,
            "forfeit": self.referee.get_result()["forfeit"],
        }

    def _buffer_early_commit(self, side: Side, move: EarlyCommitMove) -> None:
        commit = validate_message({**move, "action": "commit"})
        is_commit_phase = self.referee.expected_step in ((HOST, "commit"), (GUEST, "commit"))
        if side != GUEST or self._buffered_commit or not is_commit_phase or move["round"] != self.referee.board.round:
            detail = _("commit_early is valid only for a guest who has not committed in this round.")
            raise Conflict("stale_turn", detail)
        self._buffered_commit = commit

    def _record_message(self, side: Side, message: Message) -> None:
        self.referee.process_message(side, message)
        event = _convert_to_event(side, message)
        if (side, event["kind"]) == (HOST, "reveal"):
            self.events.append((PLAYERS, event))
            return
        if self.events and self.events[-1][0] == PLAYERS:
            # Spectators receive the host's reveal only together with the guest's.
            self.events.append((SPECTATORS, self.events[-1][1]))
        self.events.append((EVERYONE, event))

    def _advance_turn(self) -> None:
        """Record the messages that need no player input, and then open the next turn."""
        referee = self.referee
        if self._buffered_commit and referee.expected_step == (GUEST, "commit") and not self.pause:
            self._record_message(GUEST, self._buffered_commit)
            self._buffered_commit = None
        if referee.expected_step == (HOST, "round_result"):
            self._record_message(HOST, referee.round_result)
        if referee.expected_step == (HOST, "end"):
            self._record_message(HOST, {"action": "end"})
        self.turns = {}
        if referee.expected_step is None:
            self.events.append((EVERYONE, {"kind": "game_over", **referee.get_result()}))
        elif not (self._buffered_commit and referee.expected_step == (GUEST, "commit")):
            side, action = referee.expected_step
            self.turns[SEAT_BY_SIDE[side]] = self._build_turn(side, action)

    def _build_turn(self, side: Side, action: str) -> Turn:
        board = self.referee.board
        if action == "reveal":
            return Turn(2 * board.round + 2, {"reveal": {"round": board.round}})
        pool = board.remaining[side]
        min_bid = pool if board.rounds_left == 1 else 0
        return Turn(2 * board.round + 1, {"commit": {"round": board.round, "min_bid": min_bid, "max_bid": pool}})


def _parse_forfeit_reason(move: ForfeitMove) -> ForfeitReason:
    """`reason` is set by the wire consumer, for violations that it detects. It defaults to a resignation."""
    reason = move.get("reason", ForfeitReason.RESIGNED)
    if reason not in DECLARABLE_REASONS or reason == ForfeitReason.TIMEOUT or move.keys() - {"action", "reason"}:
        raise MalformedMessage(_("forfeit requires no field other than action."))
    return ForfeitReason(reason)


def _convert_to_event(side: Side, message: Message) -> BiddingEvent:
    event = {"kind": message["action"], "seat": SEAT_BY_SIDE[side], **message}
    del event["action"]
    return cast(BiddingEvent, event)


def convert_to_messages(events: Iterable[BiddingEvent]) -> list[SentMessage]:
    """Return the wire message and sender that each event represents. `game_over` has no message."""
    messages: list[SentMessage] = []
    for event in events:
        if event["kind"] != "game_over":
            fields = {name: value for name, value in event.items() if name not in _EVENT_ONLY_FIELDS}
            messages.append((SIDE_BY_SEAT[event["seat"]], cast(Message, {"action": event["kind"], **fields})))
    return messages
