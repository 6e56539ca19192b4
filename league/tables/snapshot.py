"""What each viewer of a game may see at one version. Pages, REST, WebSockets and MCP all get their views here."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast
from uuid import UUID

from django.utils import translation
from msgspec import Struct

from league.json_codec import decode_trusted_json, encode_fields, encode_json
from league.tables import step_log
from league.tables.game_types import GameType, get_game_type
from league.tables.models import Game, Seat
from league.tables.payloads import SPECTATOR, AddressedEvent, Event, JsonObject, Move, Turn, ViewerState, ViewHeader


class EventFeeds:
    """One list of events for each viewer. Views are built from these, never by removing secrets from the full list."""

    def __init__(self, game: Game, seat_count: int) -> None:
        self.by_viewer: list[list[Event]] = [[] for _ in range(seat_count + 1)]
        self.event_count = 0
        self._hidden_indexes = set(game.hidden)

    def add_events(self, events: Iterable[AddressedEvent[Event]]) -> None:
        for audience, event in events:
            if self.event_count in self._hidden_indexes:
                event = redact_speech(event)
            self.event_count += 1
            for viewer, feed in enumerate(self.by_viewer):
                if audience >> viewer & 1:
                    feed.append(event)


def redact_speech(speech: Event) -> Event:
    return cast("Event", {**speech, "text": "", "hidden": True})


def number_events(feed: Sequence[Event], after: int, until: int) -> list[Event]:
    """Return copies of the events of `feed` with `after < n <= until`, each with its `n`."""
    return [{"n": number, **event} for number, event in enumerate(feed[after:until], after + 1)]


class Snapshot[ViewT = Any](Struct, frozen=True, eq=False):
    """Safe to read from any thread: `feeds` are append-only, and `event_counts` are their committed lengths."""

    game_id: UUID
    game_type: GameType
    version: int
    hidden_count: int
    header: ViewHeader
    # The fields of `header` that no state overrides. Every frame of the game repeats them.
    encoded_header: bytes
    # A `ViewerState` is stored as JSON, which is cheaper than a dict to compare, to send and to free. The first is its
    # fields that all viewers share, from `encode_fields`. The second holds an object of the others for each viewer.
    encoded_public_state: bytes
    encoded_private_states: Sequence[bytes]
    # The `turn` of each seat that has one.
    turns: Mapping[int, Turn]
    # These two are indexed by viewer.
    feeds: Sequence[Sequence[Event]]
    event_counts: Sequence[int]
    # The number of each human's seat, by `Player.pk`. It can change until the game starts.
    seats_by_player: Mapping[int | None, int]

    @classmethod
    def from_game(
        cls,
        game: Game,
        header: ViewHeader,
        public_state: JsonObject,
        private_states: Sequence[JsonObject],
        turns: Mapping[int, Turn],
        feeds: EventFeeds,
        seats_by_player: Mapping[int | None, int],
        previous: Snapshot | None = None,
    ) -> Snapshot:
        if previous and previous.header is header:
            encoded_header = previous.encoded_header
        else:
            state_keys = {*public_state, *private_states[SPECTATOR]}
            encoded_header = encode_fields({name: value for name, value in header.items() if name not in state_keys})
        return cls(
            game.id,
            get_game_type(game),
            game.version,
            len(game.hidden),
            header,
            encoded_header,
            encode_fields(public_state),
            tuple(map(encode_json, private_states)),
            turns,
            feeds.by_viewer,
            tuple(map(len, feeds.by_viewer)),
            seats_by_player,
        )

    @property
    def is_over(self) -> bool:
        return self.header["status"] not in Game.UNFINISHED

    def get_view(self, viewer: int, after: int = 0) -> ViewT:
        """Return the view of `viewer`, with the events whose `n` exceeds `after`."""
        event_count = self.event_counts[viewer]
        events = number_events(self.feeds[viewer], after, event_count)
        return cast("ViewT", {**self.header, **self._decode_state(viewer), "n": event_count, "events": events})

    def encode_view(self, viewer: int, after: int = 0, encoded_fields: bytes = b"") -> bytes:
        """Return `get_view` as JSON, with the extra `encoded_fields` from `encode_fields`."""
        event_count = self.event_counts[viewer]
        return b'{%b%b%b"n":%d,"events":%b,%b' % (
            encoded_fields,
            self.encoded_header,
            self.encoded_public_state,
            event_count,
            encode_json(number_events(self.feeds[viewer], after, event_count)) if after < event_count else b"[]",
            self.encoded_private_states[viewer][1:],
        )

    def _decode_state(self, viewer: int) -> ViewerState:
        encoded_state = b"{" + self.encoded_public_state + self.encoded_private_states[viewer][1:]
        return cast("ViewerState", decode_trusted_json(encoded_state))

    def has_update(self, viewer: int, after: int) -> bool:
        return self.event_counts[viewer] > after or viewer in self.turns or self.is_over

    def needs_preparation(self, seat: int, move: Move) -> bool:
        """Whether `move` answers the open turn of `seat` and must pass through `prepare_move`."""
        turn = self.turns.get(seat)
        is_answer = turn is not None and turn["id"] == move.get("turn") and move["action"] in turn["actions"]
        return is_answer and self.game_type.needs_preparation(move)

    def prepare_move(self, seat: int, move: Move) -> Move:
        """Never call this on the writer thread, nor on the event loop if `is_preparation_slow`."""
        view = {**self.header, **self._decode_state(seat), "events": self._get_events(seat)}
        return cast("Move", self.game_type.prepare_move(view, move))

    def is_preparation_slow(self, seat: int, move: Move) -> bool:
        return self.game_type.is_preparation_slow(seat, move, self._get_events(seat))

    def _get_events(self, viewer: int) -> Sequence[Event]:
        return self.feeds[viewer][: self.event_counts[viewer]]

    def differs_from(self, other: Snapshot, viewer: int) -> bool:
        """Send `viewer` nothing unless this is true: the timing of a frame would leak a secret move."""
        return (
            self.event_counts[viewer] != other.event_counts[viewer]
            or self.encoded_private_states[viewer] != other.encoded_private_states[viewer]
            or self.encoded_public_state != other.encoded_public_state
            or self.encoded_header != other.encoded_header
        )


def index_human_seats(seats: Iterable[Seat]) -> dict[int | None, int]:
    return {seat.player_id: seat.number for seat in seats if seat.player_id and not seat.bot}


def build_header(game: Game, running_header: ViewHeader | None = None) -> ViewHeader:
    """`running_header`, the header of `game` before it ended, saves the queries for its constant fields.

    All viewers share the header, so it uses `game.language`. Built-in abort reasons are stored in English.
    """
    game_type = get_game_type(game)
    with translation.override(translation.get_supported_language_variant(game.language)):
        header: ViewHeader = {
            "id": str(game.id),
            "status": str(game.status),
            "language": game.language,
            "rated": game.rated,
            "roster": game.revision,
            "abort_reason": translation.gettext(game.abort_reason) or None,
        }
        constant_fields = running_header or game_type.get_constant_fields(game)
        return cast("ViewHeader", {**constant_fields, **header, **game_type.get_result_fields(game)})


def load_stored_snapshot(game: Game) -> Snapshot:
    """Build the snapshot of a game that is not in play from its rows alone, so rule changes cannot affect it."""
    steps = step_log.read_steps(game) if game.step_count else []
    seats = list(game.seats.only("game", "number", "player", "bot"))
    summaries = steps[-1].data if steps and steps[-1].action == "end" else [{}] * (len(seats) + 1)
    feeds = EventFeeds(game, len(summaries) - 1)
    for step in steps:
        feeds.add_events(step.events)
    public_state = {"deadline": None, "window_ends_at": None}
    private_states = [
        {**summary, "seat": viewer or None, "turn": None, "away": False} for viewer, summary in enumerate(summaries)
    ]
    header, seats_by_player = build_header(game), index_human_seats(seats)
    return Snapshot.from_game(game, header, public_state, private_states, {}, feeds, seats_by_player)
