"""The board registry. Each TOML file in this directory defines one board, and is loaded on import."""

import tomllib
from functools import lru_cache
from os import PathLike
from pathlib import Path
from random import Random
from typing import cast

from league.errors import ServiceError
from league.messages import gettext_lazy as _
from werewolf.rules.board import MAX_SEATS, PACK, Board, BoardDefinition, parse_counts
from werewolf.rules.roles import get_role

CUSTOM_BOARD_ID = "custom"
MIN_SEATS_FOR_SHERIFF = 9

_boards_by_id: dict[str, Board] = {}


def register_board(source: BoardDefinition | str | PathLike[str]) -> Board:
    """Register a board from its definition or the path of its TOML file. Its roles must be registered already."""
    if not isinstance(source, dict):
        source = cast(BoardDefinition, tomllib.loads(Path(source).read_text("utf-8")))
    board = Board.from_dict(source)
    if board.id in _boards_by_id or board.id == CUSTOM_BOARD_ID:
        raise ValueError(f"The board id {board.id!r} is already in use.")
    _boards_by_id[board.id] = board
    return board


def unregister_board(board_id: str) -> None:
    del _boards_by_id[board_id]


def list_boards() -> list[Board]:
    """Return the registered boards by seat count, then id."""
    return sorted(_boards_by_id.values(), key=lambda board: (len(board.seats), board.id))


def load_board(specification: object = None) -> Board:
    """Resolve None (the default board), a `Board`, an id, `{"roles": counts}` or a view's `board`.

    Safe for untrusted input: anything else raises `ServiceError` with the code `bad_board`.
    """
    match specification:
        case None:
            return DEFAULT_BOARD
        case Board():
            return specification
        case str() if specification in _boards_by_id:
            return _boards_by_id[specification]
        case {"roles": counts, **other_fields} if other_fields.keys() <= {"id"}:
            board_id, counts = other_fields.get("id"), parse_counts(counts)
            board = _boards_by_id.get(board_id) if isinstance(board_id, str) else None
            return board if board and board.counts == counts else _create_custom_board(counts)
    board_ids = ", ".join(board.id for board in list_boards())
    detail = _('`board` is %(board).60r; it must be {"roles": {…}} or one of: %(ids)s.')
    raise ServiceError("bad_board", detail % {"board": specification, "ids": board_ids})


@lru_cache(maxsize=256)
def _create_custom_board(counts: frozendict[str, int]) -> Board:
    night_roles = [role for role in map(get_role, counts) if role.night_phase]
    later_stage = [role.key for role in night_roles if role.acts_after_pack or role.side == "wolves"]
    pack_stage = [*(role.key for role in night_roles if role.key not in later_stage), PACK]
    seat_count = sum(counts.values())
    return Board.from_dict(
        {
            "id": CUSTOM_BOARD_ID,
            "version": 1,
            "roles": dict(counts),
            "night_order": [pack_stage, later_stage] if later_stage else [pack_stage],
            "options": {
                "sheriff": seat_count >= MIN_SEATS_FOR_SHERIFF,
                "witch_self_save": "never" if seat_count == MAX_SEATS else "first_night",
            },
        }
    )


for _path in sorted(Path(__file__).parent.glob("*.toml")):
    register_board(_path)
DEFAULT_BOARD = _boards_by_id["standard-9"]


def deal(rng: Random, board: Board = DEFAULT_BOARD) -> dict[int, str]:
    """Return a random role key for each seat of `board`."""
    deck = list(board.deck)
    rng.shuffle(deck)
    return dict(enumerate(deck, 1))
