"""The types of a move and a view. Both are plain dicts at run time."""

from typing import Literal, NotRequired, TypedDict

from werewolf.rules.events import Answer, Claim, Event, Question, Side


class Offer(TypedDict, total=False):
    """The legal targets of an action; empty if the action takes none."""

    targets: list[int]


type Actions = dict[str, Offer]


class Move(TypedDict):
    action: str
    turn: NotRequired[int]
    target: NotRequired[int]
    text: NotRequired[str]
    claims: NotRequired[list[Claim]]
    questions: NotRequired[list[Question]]
    answers: NotRequired[list[Answer]]


class TurnView(TypedDict):
    id: int
    deadline: str | None
    actions: Actions


class BoardView(TypedDict):
    id: str
    roles: dict[str, int]


class View(TypedDict):
    id: str
    status: Literal["waiting", "running", "finished", "aborted"]
    seat: int | None
    role: str | None
    phase: str
    day: int
    alive: list[int]
    sheriff: int | None
    winner: Side | None
    waiting_for: list[int]
    order: list[int]
    language: str
    rules: dict[str, bool | str]
    board: NotRequired[BoardView]  # If absent, the board is `standard-9`.
    names: NotRequired[dict[str, str]]
    turn: TurnView | None
    out_of_turn: NotRequired[Actions]  # The actions that this seat may take now without a turn.
    events: list[Event]
