"""What a room needs from Werewolf: the boards by head count, a change of board, and a rematch."""

from collections.abc import Sequence

from league.tables.game_types import Variant
from league.tables.models import Game, Seat
from werewolf.knowledge.selectors import get_page_language
from werewolf.knowledge.services.generations import get_current_generation_number
from werewolf.llm.catalogue import list_enabled_models
from werewolf.rules import Options, list_boards, load_board
from werewolf.web import lineup
from werewolf.web.descriptions import describe_board
from werewolf.web.league_settings import get_league_rule_options, get_league_settings, has_league_rules, parse_lineup
from werewolf.web.nicknames import FIXED_PLAYER_NAMES
from werewolf.web.table_rules import get_board, get_rule_options

# The usual board for each head count that has several.
DEFAULT_BOARD_IDS = frozenset({"witch-7", "standard-9", "idiot-12"})


def list_variants() -> list[Variant]:
    boards = sorted(list_boards(), key=lambda board: (len(board.seats), board.id not in DEFAULT_BOARD_IDS))
    return [Variant(board.id, describe_board(board, get_page_language())["name"], len(board.seats)) for board in boards]


def describe_variant(game: Game) -> tuple[str, str]:
    description = describe_board(get_board(game), get_page_language())
    return description["name"], description["role_summary"]


def apply_variant(game: Game, key: str) -> None:
    """The options in which the table differs from the league carry over. The others follow the new board."""
    league_rules = get_league_rule_options(game.league, get_board(game)).to_dict()
    changes = {name: value for name, value in get_rule_options(game).to_dict().items() if value != league_rules[name]}
    board = load_board(key)
    rules = Options.parse(changes, get_league_rule_options(game.league, board))
    game.options = {**game.options, "board": board.to_dict(), "rules": rules.to_dict()}


def allows_rating(game: Game) -> bool:
    is_pace_rated = game.options["pace"] == "normal" or game.league.rates_instant
    return is_pace_rated and has_league_rules(game.league, get_board(game), get_rule_options(game))


def prepare_rematch(game: Game, bot_seats: Sequence[Seat]) -> None:
    """Each AI seat keeps its personality and, in an unrated game, its player if that is still available."""
    names = parse_lineup(get_league_settings(game.league)["lineup"])
    generation = get_current_generation_number(game.league)
    game.options = {**game.options, "lineup": names, "generation": generation}
    personalities = [seat.personality for seat in bot_seats]
    available_names = {*FIXED_PLAYER_NAMES, *list_enabled_models()}
    for seat in bot_seats:
        if game.rated:
            seat.bot = ""
        elif seat.bot not in available_names:
            seat.bot = lineup.LEAGUE_AI
    lineup.assign_bots(game.league, generation, bot_seats, names, used_personalities=set())
    for seat, personality in zip(bot_seats, personalities, strict=True):
        seat.personality = personality
    game.rated &= lineup.WEAK_PLAYER_NAMES.isdisjoint(seat.bot for seat in bot_seats)
