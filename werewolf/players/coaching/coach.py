"""Compares a seat's move with the built-in player's, on what that seat knew."""

from statistics import median
from typing import NamedTuple

from werewolf.players.base import list_targets
from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.builtin import ModelParameters, Observer
from werewolf.players.coaching.findings import Finding, classify_mistake
from werewolf.players.coaching.moves import MoveValues
from werewolf.players.coaching.speeches import value_speech
from werewolf.rules import Actions, Move

# For other actions the built-in player weighs more than the lookahead does, so no move is rated above its advice.
IMPROVABLE_ACTIONS = frozenset({"vote", "witch_poison", "hunter", "duel"})
TIMEOUT_ACTIONS = ("witch_none", "sheriff_not", "sheriff_stay")  # Any other turn that times out has no target.
SILENCE: Move = {"action": "speech", "claims": []}


class Judgement(NamedTuple):
    """The numbers are differences in the chance that the seat's side wins."""

    change: float  # Against the advice.
    merit: float  # Against a typical alternative. It is 0 for a blind choice, and for doing nothing.
    finding: Finding  # What kind of mistake the move is, if `change` is negative.


class Coach(Observer):
    def __init__(self, parameters: ModelParameters, public: PublicBelief) -> None:
        super().__init__(parameters, public=public)

    def judge_move(self, actions: Actions, move: Move | None, advice: Move) -> Judgement:
        """`move` is None for a timeout. A speech must have its `claims`."""
        policy = self._player.get_policy()
        values = MoveValues(policy, actions)
        is_wolf = values.position.is_wolf

        def get_value(option: Move) -> float:
            if option["action"] == "speech":
                value = value_speech(policy, values, option.get("claims") or ())
            else:
                value = values.get_value(option["action"], option.get("target") or 0)
            return -value if is_wolf else value

        played = move or _get_timeout_move(actions)
        value, reference = get_value(played), get_value(advice)
        if is_wolf and advice["action"] == "speech":  # Any wolf may leave the lying to a packmate.
            reference = min(reference, get_value(SILENCE))
        is_improvable = move is not None and move["action"] in IMPROVABLE_ACTIONS and not is_wolf
        is_active = played.get("target") or played.get("claims") or played["action"] == "witch_save"
        alternatives = _list_alternatives(actions, played["action"], policy.seat) if is_active else []
        return Judgement(
            change=value - reference if is_improvable else min(value - reference, 0),
            merit=value - median(map(get_value, alternatives)) if alternatives else 0,
            finding=classify_mistake(policy, move),
        )


def _get_timeout_move(actions: Actions) -> Move:
    return {"action": next((action for action in TIMEOUT_ACTIONS if action in actions), next(iter(actions)))}


def _list_alternatives(actions: Actions, action: str, seat: int) -> list[Move]:
    if "speech" in actions:
        return [SILENCE]
    if "witch_none" in actions:
        return [{"action": "witch_none"}]
    return [{"action": action, "target": target} for target in list_targets(actions, action, seat)]
