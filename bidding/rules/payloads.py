"""Types of the wire messages, and of the moves, events and views of a league match.

They are TypedDicts, so that a decoded frame is validated once and then used without conversion.
"""

from typing import Literal, NotRequired, TypedDict

from league.tables import payloads as tables

type Side = Literal["host", "guest"]
type Winner = Literal["host", "guest", "draw"]


class Sizes(TypedDict):
    total_points: int
    total_rounds: int


class Commitment(TypedDict):
    round: int
    hash: str


class Opening(TypedDict):
    """The values that a `Commitment` hashes."""

    round: int
    bid: int
    nonce: str


class Totals(TypedDict):
    round: int
    host_score: int
    guest_score: int
    host_remaining: int
    guest_remaining: int


class RoundResult(Totals):
    host_bid: int
    guest_bid: int
    round_winner: Winner
    game_over: bool
    game_winner: Winner | Literal["none"]


class ForfeitInfo(TypedDict):
    side: Side
    reason: str


class MatchResult(TypedDict):
    game_winner: Winner
    host_score: int
    guest_score: int
    forfeit: ForfeitInfo | None


# Wire messages.


class JoinMessage(TypedDict):
    action: Literal["join"]
    total_points: NotRequired[int]
    total_rounds: NotRequired[int]


class ReadyMessage(Sizes):
    action: Literal["ready"]


class CommitMessage(Commitment):
    action: Literal["commit"]


class RevealMessage(Opening):
    action: Literal["reveal"]


class RoundResultMessage(RoundResult):
    action: Literal["round_result"]


class ErrorMessage(TypedDict):
    action: Literal["error"]
    round: NotRequired[int]
    reason: str


class EndMessage(TypedDict):
    action: Literal["end"]


class PongFrame(TypedDict):
    _sys: Literal["pong"]
    probe_id: str | float


type Message = (
    JoinMessage | ReadyMessage | CommitMessage | RevealMessage | RoundResultMessage | ErrorMessage | EndMessage
)
# A message with its sender.
type SentMessage = tuple[Side, Message]


# Moves, as `Match.move` receives them: without `turn`.


class EarlyCommitMove(Commitment):
    action: Literal["commit_early"]


class ForfeitMove(TypedDict):
    action: Literal["forfeit"]
    reason: NotRequired[str]


type BiddingMove = CommitMessage | RevealMessage | EarlyCommitMove | ForfeitMove


# Events: one for each wire message, with `kind` in place of `action`, and then `game_over`.


class MessageEvent(tables.Event):
    seat: int


class HandshakeEvent(MessageEvent, Sizes):
    kind: Literal["join", "ready"]


class CommitEvent(MessageEvent, Commitment):
    kind: Literal["commit"]


class RevealEvent(MessageEvent, Opening):
    kind: Literal["reveal"]


class RoundResultEvent(MessageEvent, RoundResult):
    kind: Literal["round_result"]


class EndEvent(MessageEvent):
    kind: Literal["end"]


class GameOverEvent(tables.Event, MatchResult):
    kind: Literal["game_over"]


type BiddingEvent = HandshakeEvent | CommitEvent | RevealEvent | RoundResultEvent | EndEvent | GameOverEvent


# Views.


class CommitParameters(TypedDict):
    round: int
    min_bid: int
    max_bid: int


class RevealParameters(TypedDict):
    round: int


class TurnActions(TypedDict, total=False):
    """Exactly one key is present."""

    commit: CommitParameters
    reveal: RevealParameters


class MatchSummary(Totals):
    # "offer", "commit", "reveal" or "over".
    phase: str
    # The seats that have committed in this round.
    committed: list[int]
    waiting_for: list[int]
    winner: Winner | None
    forfeit: ForfeitInfo | None


class PlayerInfo(TypedDict):
    id: int
    name: str
    kind: str


class BiddingView(tables.View[BiddingEvent, TurnActions], MatchSummary, Sizes):
    min_think_seconds: int
    max_think_seconds: int
    players: dict[Side, PlayerInfo]
    # The id of the only player who may accept the offer.
    challenged: int | None
    # The id of the rematch, once one is offered.
    rematch: str | None


type BiddingBotView = tables.BotView[BiddingEvent, TurnActions]
