"""The interface that a game implements in order to be played at a table. Each game's app registers one `GameType`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Protocol, TypedDict

lazy from django_stubs_ext import StrOrPromise

from league.accounts.models import Account
from league.tables.clock import ClockSettings
from league.tables.game_type_info import GAME_TYPE_INFO, GameTypeInfo
from league.tables.models import Game, Seat
from league.tables.payloads import AddressedEvent, OpenTurn

Json = dict[str, Any]
# What the fast bots of one game session may share. They run one at a time, and it must hold no seat's secret.
type BotCache = dict[str, Any]


class Match[EventT = Any, MoveT = Any](Protocol):
    """The state of one game under its rules. It does no I/O, and equal inputs produce equal states."""

    @property
    def events(self) -> Sequence[AddressedEvent[EventT]]: ...

    @property
    def turns(self) -> Mapping[int, OpenTurn]:
        """The open turn of each seat that must act."""

    @property
    def pause(self) -> tuple[int, str] | None:
        """The serial number and name of the current pause. The phase cannot end until `resume` is called."""

    @property
    def over(self) -> bool: ...

    @property
    def winner(self) -> str | None:
        """The winning side. If it is None when `over` is true, the game is aborted."""

    def move(self, seat: int, move: MoveT, /) -> None:
        """Apply `move`. If it is illegal, raise `ServiceError` and change nothing."""

    def timeout(self, seat: int, /) -> None: ...

    def resume(self) -> None: ...

    def get_summary(self, viewer: int, /) -> Mapping[str, Any]:
        """Return the state that `viewer` may see: the union of the next two, which have no key in common."""

    def get_public_summary(self) -> Mapping[str, Any]:
        """`waiting_for` lists the seats that are publicly on turn."""

    def get_private_summary(self, viewer: int, /) -> dict[str, Any]:
        """Return a new dict. Its keys are the same for every viewer."""


class Bot[ViewT = Any, MoveT = Any](Protocol):
    """An AI player. If it is created in mid-game, its first view contains all of the seat's events."""

    def act(self, view: ViewT, /) -> MoveT: ...


@dataclass(frozen=True)
class Outcome:
    """The values stored in a `Seat` when its game finishes."""

    side: str
    result: str
    role: str = ""
    stats: Mapping[str, Any] = field(default_factory=dict)


class Identity(TypedDict):
    """A seat's entry in the identity table. Each `*_name` is the translated label of the key before it."""

    role: str | None
    role_name: str | None
    personality: str | None
    personality_name: str | None
    fate: str | None
    fate_name: str | None


@dataclass(frozen=True)
class ReportTable:
    """A table of text on a game's admin page."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    # The URL of a page with more detail.
    link: str = ""


@dataclass(frozen=True)
class Variant:
    """A set-up that a waiting table can change to."""

    key: str
    label: str
    seat_count: int


class GameType[EventT = Any, MoveT = Any](GameTypeInfo):
    # The actions for which the default `is_out_of_turn` is true.
    out_of_turn_actions: frozenset[str] = frozenset()
    # The variant of games that name none.
    default_variant = ""

    def get_variant(self, game: Game) -> str:
        """Return the key of the game's set-up. Each has its own side advantage in the ratings."""
        return self.default_variant

    def get_variant_label(self, variant: str) -> StrOrPromise:
        return variant

    def list_variants(self) -> Sequence[Variant]:
        """Return the variants by ascending `seat_count`. The first of each size is the default for that size."""
        raise NotImplementedError

    def apply_variant(self, game: Game, key: str) -> None:
        """Change `game.options` to the variant `key`, without saving. The caller adjusts the seats."""
        raise NotImplementedError

    def allows_rating(self, game: Game) -> bool:
        """Whether `game.options` meet the league's present terms for a rated game."""
        raise NotImplementedError

    def prepare_rematch(self, game: Game, bot_seats: Sequence[Seat]) -> None:
        """Update an unsaved copy of a game that is over, and of its `bot_seats`, to the league's present AI."""
        raise NotImplementedError

    def describe_variant(self, game: Game) -> tuple[str, str]:
        """Return the name and a summary of the set-up of `game`, in the page's language."""
        raise NotImplementedError

    def get_seat_names(self, game: Game) -> Mapping[str, str]:
        """Return the display name of each taken seat, by seat number."""
        raise NotImplementedError

    def validate_join(self, game: Game, account: Account, seats: Sequence[Seat]) -> None:
        """Raise `ServiceError` if `account` may not take one of the open `seats`. `game` is locked."""

    def fill_seats_with_bots(self, game: Game, seats: Sequence[Seat]) -> None:
        """Set `player` and `bot` on each of the empty `seats`, without saving them."""
        raise NotImplementedError

    def create_deal(self, game: Game) -> Mapping[str, Any]:
        """Return the secret random values to store in `game.deal`, in addition to the `seed` that every game has."""
        return {}

    def create_match(self, game: Game) -> Match[EventT, MoveT]:
        raise NotImplementedError

    def get_constant_fields(self, game: Game) -> Mapping[str, Any]:
        """Return fields for every view of `game`. After the start, `Match.get_summary` overrides them."""
        return {}

    def get_result_fields(self, game: Game) -> Mapping[str, Any]:
        """Return the fields of every view that change when `game` ends. This must run no query."""
        return {}

    def get_clock_settings(self, game: Game) -> ClockSettings:
        raise NotImplementedError

    def is_windowed(self, game: Game) -> bool:
        """Whether each pause is a window: its end is public, and `Match.resume` then closes the turns inside it."""
        return False

    def get_pause_seconds(self, game: Game, name: str, rng: Random) -> float:
        return 0

    def create_bot(self, game: Game, seat: Seat, seed: int, cache: BotCache) -> Bot[Any, MoveT]:
        """Create the AI named by `seat.bot`, or the substitute for an absent human if `seat.bot` is blank."""
        raise NotImplementedError

    def is_out_of_turn(self, match: Any, action: str) -> bool:
        """Whether `action` answers no turn. Its `turn` is ignored, and repeating the move has no effect."""
        return action in self.out_of_turn_actions

    def is_turn_optional(self, match: Any, action: str) -> bool:
        """Whether `action` may now be played repeatedly with no `turn`. With one, it answers that turn."""
        return False

    def needs_preparation(self, move: MoveT) -> bool:
        """Whether to call `prepare_move`. Only the `action` of `move` has been validated."""
        return False

    def is_preparation_slow(self, seat: int, move: MoveT, events: Sequence[EventT]) -> bool:
        """Whether `prepare_move` may be too slow for the event loop. `events` are those that `seat` has seen."""
        return True

    def prepare_move(self, view: Any, move: MoveT) -> MoveT:
        """Return `move` with derived fields added. It never runs on the writer thread. Events in `view` have no `n`."""
        return move

    def reduce_move(self, match: Any, move: MoveT) -> MoveT:
        """Return the fields to store of a `move` that `match` has just accepted. They must have the same effect."""
        return move

    def is_same_move(self, match: Any, accepted_move: MoveT, move: MoveT) -> bool:
        """Whether `move`, which is unvalidated and unprepared, repeats the stored `accepted_move`."""
        return accepted_move == move

    def get_forced_move(self, match: Any, seat: int) -> MoveT | None:
        """Return the move to play for a human whose open turn offers no choice."""
        return None

    def is_slow_bot(self, seat: Seat) -> bool:
        """A slow bot is created and called on its own thread, outside any transaction."""
        return False

    def compute_outcomes(self, match: Any) -> Mapping[int, Outcome]:
        """Return each seat's outcome. `match` is a finished match from `create_match`."""
        raise NotImplementedError

    def store_events(self, events_by_game: Sequence[tuple[Game, Sequence[AddressedEvent[EventT]]]]) -> None:
        """Write this game type's own rows for new events, inside the transaction that appends them to the log."""

    def is_speech(self, event: EventT) -> bool:
        """Whether `event` is a `SpeechEvent`: text from a player, which a moderator may hide."""
        return False

    def get_speech_label(self, event: EventT) -> str:
        """Return a translated label for the stage of the game in which the speech `event` was made."""
        return ""

    def get_phase_name(self, phase: str) -> str:
        raise NotImplementedError

    def get_identities(self, seats: Sequence[Seat], events: Sequence[EventT]) -> Mapping[int, Identity]:
        """Return each seat's identity, revealing no more than `events` do."""
        raise NotImplementedError

    def build_report_tables(self, game: Game, events: Sequence[EventT]) -> Sequence[ReportTable]:
        """Return the tables for the admin page. While `game` is running, they may use no secret outside `events`."""
        raise NotImplementedError


GAME_TYPES: dict[str, GameType] = {}


def register_game_type(game_type: GameType) -> None:
    GAME_TYPES[game_type.key] = GAME_TYPE_INFO[game_type.key] = game_type


def get_game_type(game: Game) -> GameType:
    return GAME_TYPES[game.kind]
