"""The fields that every game's events, moves and views share. A game's own TypedDicts subclass these."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, Protocol, ReadOnly, TypedDict

# The viewer number of a spectator. Seats are numbered from 1.
SPECTATOR = 0

# For JSON whose keys only the game knows, such as `Game.options` and `Game.deal`.
type JsonObject = dict[str, Any]

# An audience bitmask and an event. Bit `s` is set if seat `s` may see the event, and bit 0 if spectators may.
type AddressedEvent[EventT = Any] = tuple[int, EventT]


class Event(TypedDict):
    kind: ReadOnly[str]
    # The event's number in one viewer's list, from 1. Present only inside a view.
    n: NotRequired[int]


class SpeechEvent(Event):
    """An event for which `GameType.is_speech` is true."""

    seat: int
    text: str
    # Set, with an empty `text`, if a moderator hid the speech.
    hidden: NotRequired[bool]


class Move(TypedDict):
    action: ReadOnly[str]
    # The id of the turn that the move answers. The step log stores moves without it.
    turn: NotRequired[int | None]
    # The view's `sequence`. It makes a move that has no `turn` idempotent, and is not stored either.
    sequence: NotRequired[int | None]


class OpenTurn(Protocol):
    """A turn as a game's rules hold it."""

    @property
    def id(self) -> int: ...

    @property
    def actions(self) -> Mapping[str, Any]: ...


class Turn[ActionsT = Mapping[str, Any]](TypedDict):
    """A turn as a view shows it. Times are ISO 8601 in UTC, or None if the turn has no time limit."""

    id: int
    deadline: str | None
    # When the client should remind the player. Absent from a bot's view.
    nudge: NotRequired[str | None]
    # The parameters of each legal action, by action name.
    actions: ReadOnly[ActionsT]


class ViewHeader(TypedDict):
    """The fields that are equal for all viewers. `GameType.get_constant_fields` adds the game's own."""

    id: str
    status: str
    language: str
    rated: bool
    # `Game.revision`: when it changes, clients reload the seats' players.
    roster: int
    abort_reason: str | None


class ViewerState[ActionsT = Mapping[str, Any]](TypedDict):
    """The fields that depend on the viewer. `Match.get_summary` adds the game's own."""

    seat: int | None
    turn: ReadOnly[Turn[ActionsT] | None]
    # The latest deadline among the seats that are publicly on turn.
    deadline: str | None
    # The end of the open window, which is then also `deadline` and the deadline of every turn.
    window_ends_at: str | None
    # Present inside a window: one more than the number of this seat's moves whose `turn` was optional.
    sequence: NotRequired[int]
    # Present while the host has paused the game. Deadlines assume that the pause lasts until this time.
    paused_until: NotRequired[str]
    # Whether the substitute is playing this viewer's seat.
    away: bool


class View[EventT = Event, ActionsT = Mapping[str, Any]](ViewHeader, ViewerState[ActionsT]):
    """What REST, WebSocket and MCP clients receive."""

    # The number of events that this viewer may see, including those omitted from `events`.
    n: int
    events: ReadOnly[Sequence[EventT]]


class BotView[EventT = Event, ActionsT = Mapping[str, Any]](ViewHeader):
    """What `Bot.act` receives. It has no deadlines, which would reveal the seats that humans play."""

    seat: int
    turn: ReadOnly[Turn[ActionsT]]
    # The events since this bot's previous turn.
    events: ReadOnly[Sequence[EventT]]
