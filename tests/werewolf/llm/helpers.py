"""Helpers that seat models in an in-memory game or at a database table."""

import threading
from functools import partial

from tests.server_process import wait_until
from tests.tables import open_table
from werewolf.llm.models import LanguageModel
from werewolf.llm.player import ModelPlayer
from werewolf.players import make_player
from werewolf.players.builtin import ModelParameters
from werewolf.players.runner import play
from werewolf.rules import DEFAULT_BOARD, SEATS, Game, SeededChance, Viewer, load_board

API_KEY = "sk-test-0123456789abcdefWXYZ"


def make_model_player(stub_server, seed=0, seat_context=None, **settings):
    model = LanguageModel(**{"url": stub_server.url, "model": "tiny", "key": API_KEY, **settings})
    return ModelPlayer(
        model.endpoint, ModelParameters.shipped(), seed, phrases_only=model.phrases_only, seat_context=seat_context
    )


def make_game(roles=None, rules="classic", board=DEFAULT_BOARD, **options):
    """Without `roles`, the board's deck is dealt in order."""
    board = load_board(board)
    deal = dict(zip(board.seats, roles or board.deck, strict=True))
    return Game(board.parse_options(rules), deal, SeededChance(1), board=board, **options)


def play_in_memory(stub_server, seats=None, language="en", rules="classic", board=DEFAULT_BOARD, **settings):
    """Return the finished game and the list of fallbacks. Without `seats`, every seat is a model."""
    game = make_game(rules=rules, board=board)
    players = {
        seat: make_player("textbook", seat)
        if seats and seat not in seats
        else make_model_player(stub_server, seat, **settings)
        for seat in game.board.seats
    }
    return game, play(game, players, language)


def get_view_at_action(action, seat, speeches=None, **options):
    """Return the view at the first turn of `seat` with `action`. Earlier turns time out, except for `speeches`."""
    game = make_game(**options)
    while not (seat in game.turns and action in game.turns[seat].actions):
        acting_seat = next(iter(game.turns))
        if "speech" in game.turns[acting_seat].actions and acting_seat in (speeches or {}):
            game.move(acting_seat, {"action": "speech", "text": speeches[acting_seat]})
        else:
            game.timeout(acting_seat)
    return Viewer(game, seat).view()


def join_public_text(events):
    return " ".join(event.get("text", "") for _, event in events)


def create_model(stub_server, name="tiny", **settings):
    return LanguageModel.objects.create(
        **{"name": name, "url": stub_server.url, "model": name, "key": API_KEY, **settings}
    )


def open_model_table(account=None, seats=SEATS, name="tiny", **fields):
    players = {str(seat): f"llm:{name}" for seat in seats}
    return open_table(account, **{"human_seat": 0, "pace": "instant", "players": players, **fields})


def wait_for_bots():
    wait_until(lambda: not any(thread.name == "bot" for thread in threading.enumerate()), 120)


def wait_until_finished(game):
    """Without a server, each bot thread submits its move and starts the next thread."""
    wait_until(partial(_is_over, game), 120)
    wait_for_bots()
    return game


def _is_over(game):
    game.refresh_from_db()
    return game.over
