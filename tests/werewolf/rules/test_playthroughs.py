"""Recorded games. Each line holds an input, the events that it caused with their viewers, and the turns it opened.

After a deliberate rule change, run `python -m tests.werewolf.rules.test_playthroughs` and review the diff. That
rewrites `playthroughs/boards/` only: the files above it were recorded by 0.1.0, whose step logs must still replay.
"""

import json
from pathlib import Path

import pytest

from tests.werewolf.rules.tables import apply_input, create_game, generate_random_inputs
from werewolf.rules import Viewer, list_boards, load_board

PLAYTHROUGH_DIRECTORY = Path(__file__).with_name("playthroughs")
BOARD_DIRECTORY = PLAYTHROUGH_DIRECTORY / "boards"
# The event that shows each role's power. A board's playthrough has all that apply to it.
EVENT_KINDS_BY_ROLE = {
    "seer": "check",
    "witch": "potion",
    "hunter": "shot",
    "guard": "protect",
    "idiot": "idiot_revealed",
    "knight": "duel",
    "white_wolf_king": "self_destruct",
}


def record_playthrough(header, get_inputs):
    board = load_board(header.get("board"))
    options, windowed = board.parse_options(header["preset"]), header.get("windowed", False)
    game = create_game(options, header["seed"], header["paced"], board=board, windowed=windowed)
    viewers = {seat: Viewer(game, seat) for seat in (0, *board.seats)}
    turn_ids = {}

    def record_outputs():
        seats_by_events = {}
        for seat, viewer in viewers.items():
            if events := [{key: value for key, value in event.items() if key != "n"} for event in viewer.news()]:
                seats_by_events.setdefault(json.dumps(events), []).append(seat)
        turns = {
            str(seat): {"id": turn.id, "phase": turn.phase, "actions": turn.actions}
            for seat, turn in game.turns.items()
            if turn_ids.get(seat) != turn.id
        }
        turn_ids.update({seat: turn.id for seat, turn in game.turns.items()})
        summary = game.get_summary(0)
        return {
            "events": [{"viewers": seats, "events": json.loads(events)} for events, seats in seats_by_events.items()],
            "turns": turns,
            "pause": game.pause,
            "public": [summary[name] for name in ("phase", "day", "alive", "sheriff", "waiting_for", "order")],
        }

    lines = [header, record_outputs()]
    for seat, move in get_inputs(game):
        apply_input(game, seat, move)
        lines.append({"seat": seat, "move": move, **record_outputs()})
    assert game.over
    return json.loads(json.dumps(lines))


def read_playthrough(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def has_every_power(board, lines):
    kinds = {event["kind"] for line in lines[1:] for group in line["events"] for event in group["events"]}
    return kinds >= {"ballots", *(EVENT_KINDS_BY_ROLE.get(role, "ballots") for role in board.counts)}


def write_board_playthroughs():
    """Record, for each board, the first seeded game that uses every power. The boards alternate between modes."""
    BOARD_DIRECTORY.mkdir(exist_ok=True)
    for index, board in enumerate(list_boards()):
        header = {"board": board.id, "version": board.version, "preset": "club", "paced": True}
        for seed in range(1000):
            header |= {"windowed": index % 2 == 0, "seed": seed}
            lines = record_playthrough(header, lambda game, seed=seed: generate_random_inputs(game, seed))
            if has_every_power(board, lines):
                break
        content = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        (BOARD_DIRECTORY / f"{board.id}.jsonl").write_text(content, "utf-8")


@pytest.mark.parametrize("path", sorted(PLAYTHROUGH_DIRECTORY.rglob("*.jsonl")), ids=lambda path: path.stem)
def test_recorded_inputs_give_the_recorded_outputs(path):
    expected = read_playthrough(path)
    inputs = [(line["seat"], line["move"]) for line in expected[2:]]
    assert record_playthrough(expected[0], lambda game: inputs) == expected


@pytest.mark.parametrize("board", list_boards(), ids=lambda board: board.id)
def test_each_board_has_a_playthrough_of_its_version_that_uses_every_power(board):
    lines = read_playthrough(BOARD_DIRECTORY / f"{board.id}.jsonl")
    assert (lines[0]["board"], lines[0]["version"]) == (board.id, board.version)
    assert has_every_power(board, lines)


if __name__ == "__main__":
    write_board_playthroughs()
