"""One viewer's views of a game that is played in memory."""

from collections.abc import Mapping

from werewolf.rules.events import EVERYONE, Event
from werewolf.rules.game import Game
from werewolf.rules.payloads import View


class Viewer:
    """Builds the views of one seat (0 for a spectator). Views share lists with the game, and must not be modified."""

    __slots__ = ("_audience_bit", "_event_count", "_game", "_has_day_actions", "_log_index", "_seat", "_template")

    def __init__(
        self,
        game: Game,
        seat: int,
        language: str = "en",
        game_id: str = "local",
        names: Mapping[int, str] | None = None,
    ) -> None:
        self._game = game
        self._seat = seat
        self._audience_bit = 1 << seat
        self._has_day_actions = seat in game.roles and bool(game.definitions[seat].day_actions)
        self._log_index = 0
        self._event_count = 0
        self._template: View = {
            "id": game_id,
            "status": "running",
            "seat": seat or None,
            "role": game.roles.get(seat),
            "phase": game.phase,
            "day": game.day,
            "alive": game.alive,
            "sheriff": None,
            "winner": None,
            "waiting_for": game.waiting_for,
            "order": game.order,
            "language": language,
            "rules": game.options.to_dict(),
            "board": game.board.view,
            "names": {str(number): name for number, name in names.items()} if names else {},
            "turn": None,
            "out_of_turn": {},
            "events": [],
        }

    def news(self) -> list[Event]:
        """Return the events of the next view."""
        return self.view()["events"]

    def view(self) -> View:
        """Return the current view, with the visible events since the last call, numbered for this viewer alone."""
        # This is the hottest path of self-play; filling a copy is faster than merging `Game.get_summary`.
        game, view = self._game, self._template.copy()
        if turn := game.turns.get(self._seat):
            view["turn"] = turn.view
            view["phase"] = turn.phase
        else:
            view["phase"] = game.phase
        view["day"] = game.day
        view["alive"] = game.alive
        view["sheriff"] = game.sheriff
        view["waiting_for"] = game.waiting_for
        view["order"] = game.order
        events = view["events"] = []
        log, event_count = game.events, self._event_count
        for audience, event in log[self._log_index :]:
            if audience is EVERYONE or audience & self._audience_bit:  # `is` avoids big-integer arithmetic.
                numbered_event = event.copy()
                numbered_event["n"] = event_count = event_count + 1
                events.append(numbered_event)
        self._log_index = len(log)
        self._event_count = event_count
        if (game.speakers and self._has_day_actions) or game.windowed:
            view["out_of_turn"] = game.get_out_of_turn_actions(self._seat)
        if game.over:
            view["status"] = "finished" if game.winner else "aborted"
            view["winner"] = game.winner
        return view
