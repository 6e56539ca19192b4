"""Loads a stored game in the form that the built-in player learns from."""

from league.tables.game_types import get_game_type
from league.tables.models import Game
from league.tables.selectors import read_stored_events
from werewolf.players.training import FinishedGame
from werewolf.rules import DEFAULT_BOARD
from werewolf.rules import Game as Match


def create_match(game: Game) -> Match:
    """Return the game's initial state, with the board and options that it was played with."""
    match = get_game_type(game).create_match(game)
    assert isinstance(match, Match)
    return match


def get_board_id(game: Game) -> str:
    return game.options.get("board", {}).get("id", DEFAULT_BOARD.id)


def load_finished_game(game: Game) -> FinishedGame:
    match = create_match(game)
    return FinishedGame([event for _audience, event in read_stored_events(game)], match.options.to_dict(), match.board)
