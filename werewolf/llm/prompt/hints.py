"""Formats the built-in player's role probabilities as prompt lines."""

from werewolf.llm.prompt.phrases import load_phrases
from werewolf.players.builtin import ModelParameters, Observer
from werewolf.players.features.evidence import PUBLIC_EVENT_KINDS
from werewolf.rules import Event, View, load_board


class Hints:
    """Receives only one seat's events, so its probabilities use no hidden information."""

    def __init__(self, parameters: ModelParameters, view: View) -> None:
        self._board = load_board(view.get("board"))
        self._seat_observer = Observer(parameters, view["rules"], self._board, view.get("names"))
        self._public_observer = self._seat_observer.create_sibling()

    def observe(self, event: Event) -> None:
        self._seat_observer.observe_event(event)
        if event["kind"] in PUBLIC_EVENT_KINDS:
            self._public_observer.observe_event(event)

    def format_lines(self, view: View) -> list[str]:
        if view["role"] not in self._board.wolf_roles:
            beliefs = {"wolves": self._seat_observer.get_wolf_probabilities()}
        else:
            beliefs = (
                {"seers": self._seat_observer.get_role_probabilities("seer")} if "seer" in self._board.counts else {}
            )
            beliefs["suspicion"] = self._public_observer.get_wolf_probabilities()
        phrases = load_phrases(view["language"])["turn"]
        return [
            phrases[name].format(odds=", ".join(f"{seat}: {odds[seat]:.0%}" for seat in view["alive"]))
            for name, odds in beliefs.items()
        ]
