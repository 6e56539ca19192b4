"""Converts a finished game to a record."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, cast

from werewolf.records.schema import Record
from werewolf.rules import Board, Event, Game, Options
from werewolf.rules.boards import CUSTOM_BOARD_ID

_POTION_ENTRY_TYPES = {"witch_save": "save", "witch_poison": "poison"}


def to_record(game: Game, game_id: str, language: str, players: Mapping[int, str] | None = None) -> Record:
    """`players` maps seats to the names that the record should carry."""
    events = [event for _, event in game.events]
    record = build_record(events, game.board, game.options, game_id, language, windowed=game.windowed)
    if players:
        record["players"] = {str(seat): name for seat, name in sorted(players.items())}
    return record


def build_record(
    events: Sequence[Event], board: Board, options: Options, game_id: str, language: str, *, windowed: bool
) -> Record:
    """Build a record from stored `events`, without replaying the game."""
    game_over = events[-1]
    if game_over["kind"] != "game_over":
        raise ValueError(f"The game {game_id} cannot be exported: its last event is not `game_over`.")
    phases: list[dict[str, Any]] = []
    for day, group in groupby(events, key=lambda event: event["day"]):
        day_events = list(group)
        dead = next((event["dead"] for event in day_events if event["kind"] == "dawn"), None)
        exiled = next((event["seat"] for event in day_events if event["kind"] == "exile"), None)
        phases.append({"phase": "night", "n": day, "events": list(_build_night_entries(day_events)), "deaths": dead})
        phases.append({"phase": "day", "n": day, "events": list(_build_day_entries(day_events)), "exiled": exiled})
    if not phases[-1]["events"]:  # The game ended at dawn.
        phases.pop()
    speeches = (entry for phase in phases for entry in phase["events"] if entry["type"] == "speech")
    for number, speech in enumerate(speeches, 1):
        speech["id"] = f"{game_id}-s{number:02}"
    record = {
        "id": game_id,
        "source": "moontable",
        "language": language,
        "board": {"roles": dict(board.counts)} if board.id == CUSTOM_BOARD_ID else board.id,
        **({"windowed": True} if windowed else {}),
        "rules": options.to_dict(),
        "roles": game_over["roles"],
        "phases": phases,
        "winner": game_over["winner"],
    }
    return cast(Record, record)


def _build_night_entries(events: list[Event]) -> Iterator[dict[str, object]]:
    for event in events:
        target = event.get("target") or None
        match event["kind"]:
            case "wolf_pick":
                yield {"type": "pick", **_select_fields(event, "round", "seat", "text"), "target": target}
            case "wolf_target":
                yield {"type": "kill", "target": target}
            case "check":
                yield {"type": "check", "target": target, "is_wolf": event["wolf"]}
            case "potion":
                yield {"type": _POTION_ENTRY_TYPES[event["action"]], "target": target}
            case "protect":
                yield {"type": "protect", "target": target}


def _build_day_entries(events: list[Event]) -> Iterator[dict[str, object]]:
    prefix = ""  # `sheriff_` during the election.
    for event in events:
        match event["kind"]:
            case "candidates" | "withdrawn":
                prefix = "sheriff_"
                yield {"type": event["kind"], "seats": event["seats"]}
            case "sheriff" if prefix:
                prefix = ""
                yield {"type": "sheriff", "seat": event["seat"]}
            case "sheriff":
                yield {"type": "badge", "seat": event["previous"], "target": event["seat"]}
            case "speech":
                kind = f"{prefix}runoff" if event["occasion"] == "runoff" else event["occasion"]
                fields = _select_fields(event, "text", "claims", "questions", "answers")
                yield {"type": "speech", "seat": event["seat"], "kind": kind, **fields}
            case "ballots":
                votes = {voter: target or None for voter, target in event["votes"].items()}
                yield {"type": f"{prefix}ballot", "round": event["round"], "votes": votes}
            case "shot":
                yield {"type": "shoot", **_select_fields(event, "seat", "target")}
            case "duel":
                yield {"type": "duel", **_select_fields(event, "seat", "target"), "is_wolf": event["wolf"]}
            case "direction" | "self_destruct" | "idiot_revealed":
                yield {"type": event["kind"], **_select_fields(event, "seat", "target", "direction")}


def _select_fields(event: Mapping[str, object], *names: str) -> dict[str, object]:
    return {name: event[name] for name in names if name in event}
