"""The types of the JSON that the web layer stores and returns. Events, moves and views belong to `werewolf.rules`."""

from typing import Any, Literal, NotRequired, TypedDict

from werewolf.rules.board import BoardDefinition
from werewolf.rules.payloads import BoardView

type Pace = Literal["normal", "instant"]


class TableOptions(TypedDict):
    """`Game.options`: a copy of the league's settings, so that later changes do not affect a running game."""

    board: BoardDefinition
    rules: dict[str, bool | str]
    pace: Pace
    # The people share a room and speak aloud. Absent from the games of 0.1.0.
    spoken: NotRequired[bool]
    clocks: dict[str, float]
    pauses: dict[str, float]
    lineup: list[str]
    generation: int


class Deal(TypedDict, total=False):
    """`Game.deal`: the values that are fixed at the start of a game and kept secret while it runs."""

    seed: str
    # In seat order.
    roles: list[str]
    salt: str
    # The host's seat number and the role that the host asked for.
    chosen_role: tuple[int, str]
    # The id of that host's player, whose seat may change before the start. Absent from a game that 0.1.0 created.
    chooser: int | None
    # The length in seconds of each window, by pause name. Present only if the game is windowed.
    windows: dict[str, float]
    # The number of seats that no bot fills.
    people: int
    # Each language model's time limit for a secret turn, by seat number.
    secret_seconds: dict[str, float]


class TableParameters(TypedDict):
    """The validated data of `TableRequest`."""

    league: str
    board: NotRequired[Any]
    role: NotRequired[str]
    human_seat: NotRequired[int]
    open_seats: int
    follow_head_count: bool
    language: NotRequired[str]
    rules: NotRequired[Any]
    rated: bool
    pace: Pace
    spoken: bool
    players: NotRequired[dict[int, str]]


class RosterEntry(TypedDict):
    """The player in one seat. Every field but `number` is None for an open seat."""

    number: int
    name: str | None
    # An AI seat's display name, in the game's language.
    nickname: str | None
    kind: str | None
    personality: str | None
    picture: str | None


class RulesText(TypedDict):
    language: str
    board: BoardView
    rules: dict[str, bool | str]
    role: str | None
    text: str


class LessonEntry(TypedDict):
    id: str
    partition: str
    title: str
    text: NotRequired[str]


class AuxiliaryResult(TypedDict, total=False):
    lessons: list[LessonEntry]


class Acknowledgement(TypedDict):
    turn: int | None
    action: str


class ActionReply(AuxiliaryResult):
    ack: Acknowledgement
