"""The schema of a record. Unknown fields are ignored, so other programs may add their own."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import Field, TypeAdapter, ValidationError

from league.errors import ServiceError
from werewolf.rules import MAX_SEATS, MAX_TEXT, Board, Options, load_board

MAX_PLAYER_NAME_LENGTH = 150

type Entry = Mapping[str, Any]  # An item of a phase's `events`, of any `type`.
Seat = Annotated[int, Field(ge=1, le=MAX_SEATS)]
Target = Annotated[int, Field(ge=0, le=MAX_SEATS)] | None


class RecordError(ServiceError):
    """A record that is malformed, or that the rules contradict."""

    def __init__(self, game: str, phase: str | None, cause: str) -> None:
        super().__init__("bad_record", f"{game}, {phase}: {cause}" if phase else f"{game}: {cause}")
        self.game = game
        self.phase = phase
        self.cause = cause


class NightActionEntry(TypedDict):
    type: Literal["kill", "check", "save", "poison", "protect"]
    target: Target
    is_wolf: NotRequired[bool | None]


class PickEntry(TypedDict):
    type: Literal["pick"]
    round: int
    seat: Seat
    target: Target
    text: NotRequired[str | None]


class SpeechEntry(TypedDict):
    type: Literal["speech"]
    seat: int
    kind: str
    text: NotRequired[str | None]


class BallotEntry(TypedDict):
    type: Literal["ballot", "sheriff_ballot"]
    round: int
    votes: dict[str, Target]


class TargetedEntry(TypedDict):
    type: Literal["shoot", "badge", "duel"]
    seat: Seat
    target: Target
    is_wolf: NotRequired[bool | None]


class SelfDestructEntry(TypedDict):
    type: Literal["self_destruct"]
    seat: Seat
    target: NotRequired[Target]


class SeatListEntry(TypedDict):
    type: Literal["candidates", "withdrawn"]
    seats: list[Seat]


class OutcomeEntry(TypedDict):
    type: Literal["sheriff", "idiot_revealed"]
    seat: Seat | None


class DirectionEntry(TypedDict):
    type: Literal["direction"]
    seat: Seat
    direction: Literal["left", "right"]


NightEntry = Annotated[NightActionEntry | PickEntry, Field(discriminator="type")]
DayEntry = Annotated[
    SpeechEntry | BallotEntry | TargetedEntry | SelfDestructEntry | SeatListEntry | OutcomeEntry | DirectionEntry,
    Field(discriminator="type"),
]


class Night(TypedDict):
    phase: Literal["night"]
    n: int
    events: list[NightEntry]
    deaths: NotRequired[list[Seat] | None]


class Day(TypedDict):
    phase: Literal["day"]
    n: int
    events: list[DayEntry]
    exiled: NotRequired[Seat | None]


class Record(TypedDict):
    id: str | int
    source: NotRequired[Any]
    language: NotRequired[str | None]
    board: NotRequired[str | dict[str, Any] | None]
    windowed: NotRequired[bool]
    spoken: NotRequired[bool]
    players: NotRequired[dict[str, Annotated[str, Field(max_length=MAX_PLAYER_NAME_LENGTH)]] | None]
    rules: dict[str, Any]
    roles: dict[str, str]
    phases: list[Annotated[Night | Day, Field(discriminator="phase")]]
    winner: Literal["village", "wolves"] | None


_RECORD_ADAPTER = TypeAdapter(Record)


def validate_record(record: Any, fallback_id: str = "the record") -> None:
    """Raise `RecordError` unless the schema, board, options and deal are valid. `fallback_id` replaces a missing id."""
    if not isinstance(record, dict):
        raise RecordError(fallback_id, None, "a record must be a JSON object")
    record_id = str(record.get("id", fallback_id))
    try:
        parse_setup(_RECORD_ADAPTER.validate_python(record, strict=True))
    except ValidationError as error:
        raise RecordError(record_id, *_describe_validation_error(error)) from None
    except ServiceError as error:
        raise RecordError(record_id, "setup", str(error)) from None


def parse_setup(record: Record) -> tuple[Board, Options, dict[int, str]]:
    """Return the record's board, options and roles by seat, or raise `ServiceError`."""
    board = load_board(record.get("board"))
    seats_by_key = {str(seat): seat for seat in board.seats}
    roles = {seats_by_key.get(key, 0): role for key, role in record["roles"].items()}
    board.validate_deal(roles)
    if not seats_by_key.keys() >= (record.get("players") or {}).keys():
        raise ServiceError("bad_record", f"The keys of `players` must be seats from 1 to {len(board.seats)}.")
    return board, board.parse_options(record["rules"]), roles


def get_player_names(record: Record) -> dict[int, str]:
    """Return the names of a valid record by seat. Seats without a name are absent."""
    return {int(seat): name for seat, name in (record.get("players") or {}).items()}


def format_phase(index: int) -> str:
    """Return the name of the phase that belongs at `index` in `phases`."""
    return f"{'day' if index % 2 else 'night'} {index // 2 + 1}"


def sanitize_text(entry: Entry) -> str:
    """A record is judged by its actions, so text that a move could not carry is truncated instead of rejected."""
    return (entry.get("text") or "").replace("\0", "")[:MAX_TEXT]


def _describe_validation_error(error: ValidationError) -> tuple[str, str]:
    first_error = error.errors()[0]
    path, phase = first_error["loc"], "setup"
    if len(path) > 1 and path[0] == "phases":
        path, phase = path[3:], format_phase(int(path[1]))
    found = "" if isinstance(first_error["input"], dict) else f", found {first_error['input']!r:.40}"
    return phase, f"{'.'.join(map(str, path)) or 'phase'}: {first_error['msg']:.200}{found}"
