"""`random`: a uniformly random action and target from each turn, and empty speeches."""

from random import Random

from werewolf.players.base import Move, View
from werewolf.rules.moves import DIRECTIONS


class RandomPlayer:
    def __init__(self, seed: int, personality: str | None = None) -> None:
        self._draw_number = Random(seed).random

    def act(self, view: View) -> Move:
        actions = view["turn"]["actions"]  # type: ignore[index]
        if len(actions) == 1:
            (action,) = actions
        else:
            action = list(actions)[int(self._draw_number() * len(actions))]
        if offer := actions[action]:
            targets = offer["targets"]
            return {"action": action, "target": targets[int(self._draw_number() * len(targets))]}
        if action == "speech":
            return {"action": action, "text": ""}
        if action == "direction":
            return {"action": action, "text": DIRECTIONS[self._draw_number() < 0.5]}
        return {"action": action}
