"""The built-in player's own decisions in other words. The rewordings carry no claims, so listeners must parse them."""

from collections.abc import Callable
from functools import partial

from werewolf.players import PlayerFactory
from werewolf.players.builtin import BuiltinPlayer, ModelParameters
from werewolf.players.scripted.textbook.phrases import format_speech
from werewolf.rules import Move, View

OPINION_KINDS = ("suspect", "trust", "vote")
PADDING = "There is a lot to think about, and it is hard to keep all of it in mind at once, so bear with me. " * 7

WORDINGS: dict[str, Callable[[Move], str]] = {
    "terse": lambda move: format_speech(move["claims"], "en"),
    "padded": lambda move: PADDING + move["text"],
    "villager_prefix": lambda move: "I'm a villager. " + move["text"],
    "no_opinions": lambda move: format_speech(
        [each for each in move["claims"] if each["kind"] not in OPINION_KINDS], "en"
    ),
}


class RewordedPlayer(BuiltinPlayer):
    def __init__(self, parameters: ModelParameters, wording: str, seed: int, personality: str | None = None) -> None:
        super().__init__(seed, parameters, personality)
        self._reword = WORDINGS[wording]

    def act(self, view: View) -> Move:
        move = super().act(view)
        return {"action": "speech", "text": self._reword(move)} if move["action"] == "speech" else move


def make_reworded_factory(parameters: ModelParameters, wording: str) -> PlayerFactory:
    return partial(RewordedPlayer, parameters, wording)
