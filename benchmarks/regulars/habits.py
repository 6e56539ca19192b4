"""Scripted habits. Each rewrites another player's move so that it shows the habit or does not, using only the view."""

from collections.abc import Callable
from functools import partial
from random import Random

from werewolf.players.base import Player
from werewolf.players.scripted.textbook.phrases import format_speech
from werewolf.rules import Claim, Event, Move, View

type Habit = Callable[[ScriptedRegular, Move], Move]

OPINION_KINDS = ("suspect", "trust", "vote")
ELECTION_ACTIONS = ("sheriff_run", "sheriff_not")


class ScriptedRegular:
    """Shows `habit` for a whole game, with the probability `wolf_rate` as a wolf and `good_rate` otherwise."""

    def __init__(self, player: Player, habit: Habit, wolf_rate: float, good_rate: float, seed: int) -> None:
        self.rng, self.events = Random(seed), list[Event]()
        self._player, self._habit = player, habit
        draw = self.rng.random()
        self._is_shown_as_wolf, self._is_shown_as_good = draw < wolf_rate, draw < good_rate

    def act(self, view: View) -> Move:
        self.view = view
        self.events += view["events"]
        self.is_shown = self._is_shown_as_wolf if view["role"] == "wolf" else self._is_shown_as_good
        return self._habit(self, self._player.act(view))

    def shuffle_other_seats(self) -> list[int]:
        seats = [seat for seat in self.view["alive"] if seat != self.view["seat"]]
        return self.rng.sample(seats, len(seats))

    def list_claims_today(self) -> list[tuple[int, Claim]]:
        """Return pairs of speaker and claim."""
        speeches = [event for event in self.events if event["kind"] == "speech" and event["day"] == self.view["day"]]
        return [(speech["seat"], claim) for speech in speeches for claim in speech["claims"]]

    def build_speech(self, claims: list[Claim]) -> Move:
        return {"action": "speech", "text": format_speech(claims, self.view["language"]), "claims": claims}


def _rewrite_role(shown_role: str, other_role: str | None, regular: ScriptedRegular, move: Move) -> Move:
    if move["action"] != "speech":
        return move
    role = shown_role if regular.is_shown else other_role
    claims: list[Claim] = [{"kind": "role", "role": role}] if role else []
    has_reported = any(seat == regular.view["seat"] for seat, _claim in regular.list_claims_today())
    if role == "seer" and not has_reported:
        claims.append({"kind": "check", "target": regular.shuffle_other_seats()[0], "wolf": False})
    return regular.build_speech(claims + [claim for claim in move["claims"] if claim["kind"] in OPINION_KINDS])


def _rewrite_candidacy(regular: ScriptedRegular, move: Move) -> Move:
    return {"action": ELECTION_ACTIONS[not regular.is_shown]} if move["action"] in ELECTION_ACTIONS else move


def _rewrite_withdrawal(regular: ScriptedRegular, move: Move) -> Move:
    if move["action"] in ("sheriff_stay", "sheriff_quit"):
        return {"action": "sheriff_quit" if regular.is_shown else "sheriff_stay"}
    return {"action": "sheriff_run"} if move["action"] in ELECTION_ACTIONS else move


def _rewrite_silence(regular: ScriptedRegular, move: Move) -> Move:
    is_silent = regular.is_shown and move["action"] == "speech"
    return {"action": "speech", "text": "", "claims": []} if is_silent else move


def _rewrite_length(regular: ScriptedRegular, move: Move) -> Move:
    """The wording is the same either way."""
    length = regular.rng.randint(*((16, 20) if regular.is_shown else (10, 14)))
    return {**move, "text": "Let me think. " * length} if move["action"] == "speech" else move


def _rewrite_opening(regular: ScriptedRegular, move: Move) -> Move:
    phrase = "说实话，" if regular.view["language"] == "zh" else "Honestly "
    return {**move, "text": phrase + move["text"]} if regular.is_shown and move["action"] == "speech" else move


def _rewrite_accusation(regular: ScriptedRegular, move: Move) -> Move:
    if move["action"] != "speech":
        return move
    accused = {claim["target"] for _seat, claim in regular.list_claims_today() if claim["kind"] in ("suspect", "vote")}
    # With the habit it accuses a new seat, and without it only one that is already accused.
    targets = [seat for seat in regular.shuffle_other_seats() if (seat in accused) != regular.is_shown]
    claims = [claim for claim in move["claims"] if claim["kind"] not in ("suspect", "vote")]
    return regular.build_speech(claims + [{"kind": "suspect", "target": seat} for seat in targets[:1]])


def _rewrite_abstention(regular: ScriptedRegular, move: Move) -> Move:
    return {**move, "target": 0} if regular.is_shown and move["action"] in ("vote", "sheriff_vote") else move


def _rewrite_ballot(regular: ScriptedRegular, move: Move) -> Move:
    """Vote for the seat with the most announced votes, or else for the one with the fewest."""
    if move["action"] != "vote":
        return move
    calls = {seat: claim["target"] for seat, claim in regular.list_claims_today() if claim["kind"] == "vote"}
    calls.pop(regular.view["seat"], None)
    targets = [
        seat for seat in regular.shuffle_other_seats() if seat in regular.view["turn"]["actions"]["vote"]["targets"]
    ]
    return {**move, "target": (max if regular.is_shown else min)(targets, key=[*calls.values()].count, default=0)}


HABITS: dict[str, Habit] = {
    "none": lambda _regular, move: move,
    "claims_seer": partial(_rewrite_role, "seer", None),
    "claims_hunter": partial(_rewrite_role, "hunter", None),
    "claims_witch_not_hunter": partial(_rewrite_role, "witch", "hunter"),
    "claims_villager": partial(_rewrite_role, "villager", None),
    "stands": _rewrite_candidacy,
    "withdraws": _rewrite_withdrawal,
    "silent": _rewrite_silence,
    "longer": _rewrite_length,
    "catchphrase": _rewrite_opening,
    "accuses_first": _rewrite_accusation,
    "abstains": _rewrite_abstention,
    "votes_with_table": _rewrite_ballot,
}
