"""Boards and roles as page data, in one language."""

from itertools import groupby
from typing import NotRequired, TypedDict

from werewolf.rules import Board, Options, Side, list_boards, load_board, text


class BoardDescription(TypedDict):
    id: str
    name: str
    description: str
    roles: dict[str, int]
    role_summary: str
    # The options that make a difference on this board.
    option_names: list[str]
    # These two are a league's, and are set only in the new-table form.
    is_rated: NotRequired[bool]
    rules: NotRequired[dict[str, bool | str]]


class BoardGroup(TypedDict):
    seat_count: int
    boards: list[BoardDescription]


class RoleDescription(TypedDict):
    name: str
    side: Side
    categories: list[str]
    rules: str
    # Button labels by action.
    actions: dict[str, str]


class RulesPageData(TypedDict):
    board: BoardDescription
    roles: dict[str, RoleDescription]
    phases: dict[str, str]


def describe_board(board: Board, language: str) -> BoardDescription:
    # A board stored by the migration from 0.1.0 has no text of its own.
    board_text = text.get_board_text(board if board.text else load_board(board.to_view()), language)
    return {
        "id": board.id,
        "name": board_text["name"],
        "description": board_text["description"],
        "roles": dict(board.counts),
        "role_summary": text.format_role_counts(board, language),
        "option_names": list(board.option_names),
    }


def list_board_groups(language: str) -> list[BoardGroup]:
    """Return the registered boards, grouped by seat count."""
    return [
        {"seat_count": seat_count, "boards": [describe_board(board, language) for board in boards]}
        for seat_count, boards in groupby(list_boards(), key=lambda board: len(board.seats))
    ]


def build_rules_page_data(board: Board, options: Options, language: str) -> RulesPageData:
    """Return what the table and replay pages need in order to display any role, including a plug-in's."""
    roles: dict[str, RoleDescription] = {
        key: {
            "name": role.get_text(language).name,
            "side": role.side,
            "categories": sorted(role.categories),
            "rules": text.get_role_rules(key, options, language, board),
            "actions": dict(role.get_text(language).actions),
        }
        for key, role in board.roles.items()
    }
    return {"board": describe_board(board, language), "roles": roles, "phases": text.get_phase_names(language)}
