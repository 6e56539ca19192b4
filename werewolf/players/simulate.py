"""`moontable.simulate_game`: one game in memory, with a result in plain JSON types."""

from collections import Counter
from collections.abc import Mapping
from random import Random
from typing import Any, TypedDict, cast

from league.errors import ServiceError
from league.json_codec import decode_json, encode_json
from werewolf.players.base import Player
from werewolf.players.runner import play
from werewolf.records import Record, to_record
from werewolf.rules import Board, Event, Game, Move, SeededChance, Side, View, load_board
from werewolf.talk.annotations import annotate_speech


class Death(TypedDict):
    cause: str
    day: int


class FallbackReport(TypedDict):
    seat: int
    reason: str


class SimulationResult(TypedDict):
    roles: dict[str, str]
    winner: Side | None
    deaths: dict[str, Death]
    events: list[Event]
    fallbacks: list[FallbackReport]
    record: Record


def simulate_game(
    players: Mapping[int, Player],
    *,
    board: str | Mapping[str, Any] | Board = "standard-9",
    rules: str | dict[str, bool | str] | None = None,
    language: str = "en",
    seed: int = 0,
    roles: Mapping[int, str] | None = None,
    names: Mapping[int, str] | None = None,
) -> SimulationResult:
    """Play one game with no database. `players`, `roles` and `names` are keyed by seat.

    Seats that `roles` omits are dealt from `seed`. Invalid arguments raise `ServiceError`.
    """
    board = load_board(board)
    players, names = _parse_seat_keys(players, "players", board), _parse_seat_keys(names, "names", board)
    if missing_seats := [seat for seat in board.seats if seat not in players]:
        raise ServiceError("bad_players", f"`players` lacks the seats {missing_seats} of the board {board.id}.")
    dealt_roles = _deal_remaining_roles(board, _parse_seat_keys(roles, "roles", board), Random(seed))
    # A separate seed, so that the public speaking order is independent of the deal.
    game = Game(board.parse_options(rules), dealt_roles, SeededChance(f"{seed} draws"), board=board)
    adapters = {seat: _PlayerAdapter(player, seat, board, names) for seat, player in players.items()}
    fallbacks = play(game, adapters, language, names)

    events = [event.copy() for _, event in game.events]
    for event in events:
        if event["kind"] == "speech":
            event.setdefault("questions", [])
            event.setdefault("answers", [])
    result = {
        "roles": dealt_roles,
        "winner": game.winner,
        "deaths": {seat: fate._asdict() for seat, fate in game.fates.items()},
        "events": events,
        "fallbacks": [fallback._asdict() for fallback in fallbacks],
        "record": to_record(game, f"simulated-{seed}", language, names),
    }
    # The round trip turns seat keys into strings, and detaches the result from lists that the engine shares.
    return decode_json(encode_json(result))


class _PlayerAdapter:
    """Gives the player its own copy of each view, and parses a speech's missing annotations as a live table does."""

    def __init__(self, player: Player, seat: int, board: Board, names: dict[int, str]) -> None:
        self._player = player
        self._seat = seat
        self._board = board
        self._names = names
        self._events: list[Event] = []

    @property
    def fallbacks(self) -> list[str]:
        return getattr(self._player, "fallbacks", [])

    def act(self, view: View) -> Move:
        self._events += view["events"]
        move: Any = self._player.act(decode_json(encode_json(view)))
        if isinstance(move, dict) and move.get("action") == "speech":
            return annotate_speech(cast(Move, move), self._seat, self._board, self._names, self._events)
        return move


def _parse_seat_keys[T](values: Mapping[int, T] | None, parameter: str, board: Board) -> dict[int, T]:
    """Accept seats as integers or, as in JSON, as strings."""
    seats_by_key = {str(seat): seat for seat in board.seats}
    try:
        return {seats_by_key[str(key)]: value for key, value in (values or {}).items()}
    except KeyError as error:
        detail = f"`{parameter}` has the key {error}; the seats of {board.id} are 1 to {len(board.seats)}."
        raise ServiceError(f"bad_{parameter}", detail) from None


def _deal_remaining_roles(board: Board, fixed_roles: dict[int, str], rng: Random) -> dict[int, str]:
    """`Game` rejects the result if `fixed_roles` does not fit the board."""
    deck = list((Counter(board.counts) - Counter(fixed_roles.values())).elements())
    rng.shuffle(deck)
    remaining_roles = iter(deck)
    return {seat: fixed_roles[seat] if seat in fixed_roles else next(remaining_roles) for seat in board.seats}
