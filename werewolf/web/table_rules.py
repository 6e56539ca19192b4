"""The board and the rule options that a game was created with."""

from functools import lru_cache

from league.json_codec import decode_json, encode_json
from league.tables.models import Game
from werewolf.rules import DEFAULT_BOARD, Board, Options
from werewolf.rules.payloads import BoardView


def get_board(game: Game) -> Board:
    """Return the stored board, so that a later change to its TOML file does not affect `game`."""
    definition = game.options.get("board")
    return _parse_board(encode_json(definition)) if definition else DEFAULT_BOARD


def get_board_view(game: Game) -> BoardView:
    """Unlike `get_board`, this works after one of the board's roles has been uninstalled."""
    definition = game.options.get("board")
    if not definition:
        return DEFAULT_BOARD.to_view()
    return {"id": definition["id"], "roles": definition["roles"]}


def get_rule_options(game: Game) -> Options:
    return Options.parse(game.options["rules"])


def is_spoken(game: Game) -> bool:
    """Whether the people share a room and speak aloud, so that the stored speeches are incomplete."""
    return bool(game.options.get("spoken"))


@lru_cache(maxsize=256)
def _parse_board(definition_json: bytes) -> Board:
    return Board.from_dict(decode_json(definition_json))
