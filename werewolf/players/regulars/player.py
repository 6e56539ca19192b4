"""The built-in player with a league's memory of regulars."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from werewolf.players.base import PlayerFactory
from werewolf.players.builtin import BuiltinPlayer, ModelParameters
from werewolf.players.builtin.player import PublicMemory
from werewolf.players.features.catalogue import PROOF_WEIGHT_INDEX
from werewolf.players.features.evidence import PublicEvidence
from werewolf.players.features.layout import PROOF_LOG_ODDS
from werewolf.players.features.public_state import Rules
from werewolf.players.regulars.catalogue import (
    REMARK_TEMPLATES,
    Precedents,
    Regulars,
    get_habit,
    get_regular_key,
    is_habit_shown,
)
from werewolf.players.regulars.observation import HabitTracker
from werewolf.rules import MAX_TEXT, Board, Event, Move, View, load_board

MIN_REMARK_LOG_ODDS = 0.7
MIN_REMARK_GAMES = 3
MIN_REMARK_SHARES = {"wolf": 0.5, "village": 0.8}  # Both are above the side's share of the seats.


class Cue(NamedTuple):
    """A noticed habit that is shown or absent in the current game."""

    key: str
    is_shown: bool
    precedents: Precedents

    @property
    def strength(self) -> float:
        return abs(self.precedents["log_odds"]["wolf"])


class RegularsEvidence(PublicEvidence):
    """Adds the cues of the seats whose names are in `regulars` to the public evidence."""

    def __init__(self, board: Board, rules: Rules, names: Mapping[str, str] | None, regulars: Regulars) -> None:
        super().__init__(board, rules, names)
        keys = {int(seat): get_regular_key(name) for seat, name in (names or {}).items() if isinstance(name, str)}
        self._habits = {seat: regulars[key] for seat, key in keys.items() if key in regulars and seat in board.seats}
        self._tracker = HabitTracker(self.state)
        self._applied_log_odds: dict[int, float] = {}  # By cell.

    def add_event(self, event: Event) -> None:
        super().add_event(event)
        if not self._habits:
            return
        self._tracker.observe_event(event)
        log_odds: dict[int, float] = dict.fromkeys(self._applied_log_odds, 0)
        for seat in self._habits:
            for cue in self.list_cues(seat):
                for group, value in cue.precedents["log_odds"].items():
                    for slot in self.layout.list_slots(group):
                        cell = self.layout.get_cell(seat, slot)
                        log_odds[cell] = log_odds.get(cell, 0) + value
        # Entries are append-only, so a changed cue adds the difference. The proof's weight is the only constant one.
        for cell, value in log_odds.items():
            if difference := value - self._applied_log_odds.get(cell, 0):
                self.entries.append((PROOF_WEIGHT_INDEX, cell, difference / PROOF_LOG_ODDS))
        self._applied_log_odds = log_odds

    def list_cues(self, seat: int) -> list[Cue]:
        """Return the strongest cue of each topic, strongest first."""
        behaviour = self._tracker.behaviours.get(seat, {"acts": {}})
        cues = [
            Cue(key, is_shown, habit["shown"] if is_shown else habit["absent"])
            for key, habit in self._habits.get(seat, {}).items()
            if (is_shown := is_habit_shown(behaviour, key)) is not None
        ]
        by_topic: dict[str, Cue] = {}
        for cue in sorted(cues, key=lambda cue: -cue.strength):
            by_topic.setdefault(get_habit(cue.key).topic, cue)
        return list(by_topic.values())


def word_cue(cue: Cue, name: str, is_accusation: bool, language: str) -> str | None:
    """Return None unless both the cue and its counts support an accusation, or else trust."""
    precedents, sign = cue.precedents, 1 if is_accusation else -1
    side, count = ("wolf", precedents["wolf_games"]) if is_accusation else ("village", precedents["village_games"])
    total, streak = precedents["wolf_games"] + precedents["village_games"], sign * precedents["streak"]
    is_supported = count >= max(MIN_REMARK_GAMES, MIN_REMARK_SHARES[side] * total)
    if not is_supported or sign * precedents["log_odds"]["wolf"] < MIN_REMARK_LOG_ODDS:
        return None
    habit = get_habit(cue.key)
    template = REMARK_TEMPLATES[language][f"{side}_streak" if streak >= MIN_REMARK_GAMES else f"{side}_share"]
    act = (habit.shown if cue.is_shown else habit.absent)[language]
    return template.format(name=name, act=act, streak=streak, count=count, total=total)


class RememberingPlayer(BuiltinPlayer):
    """At a table with none of `regulars`, it plays and speaks exactly as `BuiltinPlayer`."""

    def __init__(
        self,
        parameters: ModelParameters,
        regulars: Regulars,
        seed: int,
        personality: str | None = None,
        *,
        shared: PublicMemory | None = None,
    ) -> None:
        super().__init__(seed, parameters, personality, shared=shared)
        self._regulars = regulars

    def act(self, view: View) -> Move:
        move = super().act(view)
        language = view.get("language", "en")
        if move["action"] == "speech" and (remark := self._choose_remark(move, language)):
            text = ("" if language == "zh" else " ").join([move["text"], remark])
            move["text"] = text if len(text) <= MAX_TEXT else move["text"]
        return move

    def create_evidence(self, view: View) -> PublicEvidence:
        board, rules = load_board(view.get("board")), view.get("rules") or {}
        return RegularsEvidence(board, rules, view.get("names"), self._regulars)

    def _choose_remark(self, move: Move, language: str) -> str | None:
        """Return a precedent for one of the speech's opinions that no speech of this game has cited."""
        evidence = self._shared.belief and self._shared.belief.evidence
        assert isinstance(evidence, RegularsEvidence)
        names = {int(seat): name for seat, name in (evidence.names or {}).items()}
        for claim in move["claims"]:
            if claim["kind"] != "role" and claim["kind"] in ("suspect", "vote", "trust"):
                for cue in evidence.list_cues(claim["target"])[:1]:
                    remark = word_cue(cue, names[claim["target"]], claim["kind"] != "trust", language)
                    if remark and not any(remark in (speech.get("text") or "") for speech in self._shared.speeches):
                        return remark
        return None


def make_remembering_factory(parameters: ModelParameters, regulars: Regulars) -> PlayerFactory:
    """Return a factory that can be pickled, and unpickled without Django."""
    return partial(RememberingPlayer, parameters, regulars)
