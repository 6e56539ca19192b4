"""Replays a record through the rules: its actions are played as moves, and its outcomes are compared."""

from collections.abc import Sequence

from werewolf.records.day import DayReplay, infer_speaking_order
from werewolf.records.diagnostics import Disagreement
from werewolf.records.night import NightReplay, infer_wolf_order
from werewolf.records.schema import Entry, Record, RecordError, format_phase, parse_setup, validate_record
from werewolf.rules import Game


class RecordedChance:
    """A `Chance` whose draws are inferred from a record."""

    def __init__(self, record: Record, has_sheriff: bool) -> None:
        self._phases = record["phases"]
        self._night_count = 0
        self._is_election_pending = has_sheriff and any(
            entry["type"] == "candidates" and entry["seats"] for entry in self._get_entries(1)
        )

    def draw_wolf_order(self, wolves: list[int]) -> list[int]:
        self._night_count += 1
        return infer_wolf_order(self._get_entries(2 * self._night_count - 2), wolves)

    def draw_speaking_order(self, seats: list[int]) -> list[int]:
        kind = "sheriff" if self._is_election_pending else "day"
        self._is_election_pending = False
        return infer_speaking_order(self._get_entries(2 * self._night_count - 1), kind, seats)

    def draw_direction(self) -> str:
        return "right"

    def _get_entries(self, phase_index: int) -> Sequence[Entry]:
        return self._phases[phase_index]["events"] if phase_index < len(self._phases) else ()


def replay(record: Record) -> Game:
    """Return the finished game, or raise `RecordError` at the first disagreement between `record` and the rules.

    Speeches keep their raw text, and have `claims`, `questions` and `answers` only if the record gives them.
    """
    validate_record(record)
    board, options, roles = parse_setup(record)
    chance = RecordedChance(record, options.sheriff)
    game = Game(options, roles, chance, board=board, windowed=record.get("windowed", False))
    phase_name = "setup"
    try:
        for index, phase in enumerate(record["phases"]):
            phase_name = format_phase(index)
            if game.over:
                raise Disagreement(f"the record goes on, but the game is over: {_describe_result(game.winner)}")
            if f"{phase['phase']} {phase['n']}" != phase_name:
                raise Disagreement(f"the record has {phase['phase']} {phase['n']} at this phase's index")
            if phase["phase"] == "night":
                NightReplay(game, phase).play()
            else:
                DayReplay(game, phase).play()
        if not game.over:
            raise Disagreement("the record ends here, but neither side has won")
        if game.winner != record["winner"]:
            recorded_winner = record["winner"] or "null"
            raise Disagreement(f"{_describe_result(game.winner)}, but the record's winner is {recorded_winner}")
    except Disagreement as disagreement:
        raise RecordError(str(record["id"]), phase_name, str(disagreement)) from None
    return game


def _describe_result(winner: str | None) -> str:
    return f"the {winner} won" if winner else "it is a stalemate"
