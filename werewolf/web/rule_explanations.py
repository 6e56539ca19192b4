"""The rules as text, for REST and MCP."""

from typing import Any

from rest_framework.exceptions import ValidationError

from league.error_responses import flatten_validation_errors
from league.errors import ServiceError
from league.tables.models import Game
from werewolf.knowledge.selectors import get_page_language
from werewolf.rules import DEFAULT_BOARD, Board, list_boards, load_board, text
from werewolf.web.payloads import RulesText
from werewolf.web.serializers import PresetRulesQuery, RulesQuery
from werewolf.web.table_rules import get_board, get_rule_options


def explain_rules(game: Game | None, query: Any) -> RulesText:
    """Return the rules of `game`, or of a board and a preset if it is None. `query` is a `RulesQuery`."""
    try:
        parameters = (RulesQuery if game else PresetRulesQuery).read_fields(query)
    except ValidationError as error:
        raise ServiceError("invalid", " ".join(flatten_validation_errors(error.detail))) from error
    language = parameters.get("language") or (game.language if game else get_page_language())
    role = parameters.get("role")
    if game:
        board, options = get_board(game), get_rule_options(game)
    else:
        board = load_board(parameters["board"]) if "board" in parameters else _find_board_with_role(role)
        options = board.parse_options(parameters["preset"])
    return {
        "language": language,
        "board": board.to_view(),
        "rules": options.to_dict(),
        "role": role,
        "text": text.get_role_rules(role, options, language, board)
        if role
        else text.get_table_rules(options, language, board),
    }


def _find_board_with_role(role: str | None) -> Board:
    return next((board for board in (DEFAULT_BOARD, *list_boards()) if role in board.counts), DEFAULT_BOARD)
