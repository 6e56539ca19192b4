import re
from pathlib import Path

import pytest

import werewolf.rules
from league.errors import ServiceError
from league.json_codec import decode_json, encode_json
from tests.werewolf.rules.tables import BOARDS, ROLES, ScriptedGame
from werewolf.rules import RULES_VERSION, Board, Game, Options, SeededChance, Viewer, list_boards, load_board

EXPECTED_BOARDS = {  # The number of plain wolves, the special roles, and the number of villagers.
    "beginner-6": (2, "seer hunter", 2),
    "guard-7": (2, "seer guard", 3),
    "witch-7": (2, "seer witch", 3),
    "standard-8": (3, "seer witch hunter", 2),
    "standard-9": (3, "seer witch hunter", 3),
    "guard-9": (3, "seer witch guard", 3),
    "standard-10": (3, "seer witch hunter", 4),
    "knight-11": (3, "wolf_king seer witch hunter knight", 3),
    "idiot-12": (4, "seer witch hunter idiot", 4),
    "guard-12": (4, "seer witch hunter guard", 4),
    "wolf-king-12": (3, "wolf_king seer witch hunter guard", 4),
    "white-wolf-king-12": (3, "white_wolf_king seer witch guard knight", 4),
}
VALID_COUNTS = {"wolf": 2, "seer": 1, "villager": 3}


def test_registered_boards_have_the_specified_counts():
    assert {board.id: dict(board.counts) for board in list_boards()} == {
        board_id: {"wolf": wolves, **dict.fromkeys(special_roles.split(), 1), "villager": villagers}
        for board_id, (wolves, special_roles, villagers) in EXPECTED_BOARDS.items()
    }


@pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.id)
def test_default_options_depend_on_the_seat_count_for_named_and_custom_boards(board):
    seat_count = len(board.seats)
    expected = {"sheriff": seat_count >= 9, "witch_self_save": "never" if seat_count == 12 else "first_night"}
    assert board.options == Options(**expected, win_condition="all" if board.id == "beginner-6" else "side")
    custom_board = load_board({"roles": dict(board.counts)})
    assert (custom_board.id, custom_board.options) == ("custom", Options(**expected))
    assert list(map(set, custom_board.night_order)) == list(map(set, board.night_order))


@pytest.mark.parametrize("board", BOARDS, ids=lambda board: board.id)
def test_board_loads_from_its_stored_form_and_from_a_view(board):
    stored = decode_json(encode_json(board.to_dict()))
    stored["roles"] = dict(sorted(stored["roles"].items()))  # PostgreSQL's jsonb does not keep key order.
    loaded = Board.from_dict(stored)
    assert (loaded, loaded.deck, loaded.text) == (board, board.deck, board.text)
    assert load_board(Viewer(ScriptedGame(board), 0).view()["board"]) == board


def test_board_stored_by_a_later_rules_version_is_rejected():
    with pytest.raises(ServiceError, match="rules_version"):
        Board.from_dict(load_board().to_dict() | {"rules_version": RULES_VERSION + 1})


def test_preset_and_overrides_apply_on_top_of_the_board_defaults():
    board = load_board("beginner-6")
    club = board.parse_options("club")
    assert (club.sheriff, club.win_condition, club.last_words) == (False, "all", True)
    assert board.parse_options({"sheriff": True}) == Options(win_condition="all")


def test_named_id_with_other_counts_loads_as_a_custom_board():
    assert load_board({"id": "standard-9", "roles": VALID_COUNTS}).id == "custom"


@pytest.mark.parametrize(
    ("specification", "message"),
    [
        ("standard-99", "one of: beginner-6"),
        (9, "one of"),
        (["standard-9"], "one of"),
        ({"roles": VALID_COUNTS, "night_order": []}, "one of"),
        ({"roles": ["wolf"]}, "must be an object"),
        ({"roles": VALID_COUNTS | {"cupid": 1}}, "Unknown role 'cupid'"),
        ({"roles": VALID_COUNTS | {"seer": 2}}, "0 to 1"),
        ({"roles": VALID_COUNTS | {"wolf_king": 2}}, "0 to 1"),
        ({"roles": VALID_COUNTS | {"villager": 10**12}}, "0 to 12"),
        ({"roles": VALID_COUNTS | {"witch": True}}, "True"),
        ({"roles": VALID_COUNTS | {"witch": -1}}, "-1"),
        ({"roles": VALID_COUNTS | {"villager": 2}}, "5 seats"),
        ({"roles": VALID_COUNTS | {"villager": 10}}, "13 seats"),
        ({"roles": {"seer": 1, "villager": 5}}, "no wolf"),
        ({"roles": {"wolf": 2, "villager": 4}}, "no god"),
        ({"roles": {"wolf": 2, "seer": 1, "witch": 1, "hunter": 1, "guard": 1}}, "no villager"),
        ({"roles": {"wolf": 2, "wolf_king": 1, "seer": 1, "villager": 2}}, "fewer"),
    ],
)
def test_invalid_board_is_rejected_with_its_cause(specification, message):
    with pytest.raises(ServiceError, match=message) as error:
        load_board(specification)
    assert error.value.code == "bad_board"


def test_game_rejects_roles_of_another_board():
    with pytest.raises(ServiceError, match="1 guard"):
        Game(Options(), ROLES, SeededChance(1), board=load_board("guard-9"))


def test_engine_modules_contain_no_role_key():
    """`hunter` is exempt as the name of every dead seat's action; `wolf` and `villager` as categories."""
    pattern = re.compile(r"""["'](seer|witch|guard|idiot|knight|wolf_king|white_wolf_king)["']""")
    paths = list(Path(werewolf.rules.__file__).parent.glob("*.py"))
    assert len(paths) > 20
    assert [path.name for path in paths if pattern.search(path.read_text("utf-8"))] == []
