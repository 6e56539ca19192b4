"""The player interface."""

from collections.abc import Callable
from random import Random
from typing import Protocol

from werewolf.rules import Actions, Claim, Move, View

BADGE_PLAN_TEXT = "Badge plan: {seat}."  # The shortest text that `read_badge_plan` understands.


class Player(Protocol):
    def act(self, view: View) -> Move:
        """Return a move for the view's turn. Its events are those since the last call. Do not modify `view`."""


type PlayerFactory = Callable[[int, str | None], Player]  # The arguments are a seed and a personality.


def get_turn_actions(view: View) -> Actions:
    turn = view["turn"]
    if turn is None:
        raise ValueError("The view has no turn to answer.")
    return turn["actions"]


def list_targets(actions: Actions, action: str, own_seat: int) -> list[int]:
    """Return the legal targets of `action`, except 0 and `own_seat`."""
    return [seat for seat in actions[action].get("targets", ()) if seat and seat != own_seat]


def choose_legal_move(actions: Actions, rng: Random) -> Move:
    """Return a legal move for actions that the caller has no policy for; it has no target if that is allowed."""
    action = next((name for name, offer in actions.items() if "targets" not in offer), next(iter(actions)))
    if targets := actions[action].get("targets"):
        return {"action": action, "target": 0 if 0 in targets else rng.choice(targets)}
    return {"action": action}


def build_seer_claims(checks: dict[int, bool]) -> list[Claim]:
    reports: list[Claim] = [{"kind": "check", "target": seat, "wolf": is_wolf} for seat, is_wolf in checks.items()]
    return [{"kind": "role", "role": "seer"}, *reports]
