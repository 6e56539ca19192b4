"""A role and a board that are defined outside the package, through its public registration functions."""

import pytest

import moontable
from league.errors import ServiceError
from tests.werewolf.rules.tables import ScriptedGame, create_random_game, play_randomly
from werewolf.rules import Role, RoleText, Viewer, load_board, register_board, register_role, text
from werewolf.rules.boards import unregister_board
from werewolf.rules.effects import Kill, Notify, Protect, Remember, Reveal
from werewolf.rules.role import list_other_seats
from werewolf.rules.roles import unregister_role

BOARD_TOML = """
id = "ranger-6"
version = 1
night_order = [["ranger"], ["pack"]]
roles = { wolf = 2, ranger = 1, villager = 3 }
options = { sheriff = false }
"""
RANGER = 3


class Ranger(Role):
    key = "ranger"
    categories = frozenset({"god"})
    claim_kinds = ("sheltered",)
    action_fields = {"shelter": ("target",), "snare": ("target",)}
    day_actions = ("snare",)
    night_phase = "night-ranger"
    text = {
        "en": RoleText(
            "Ranger",
            "Shelters a seat each night, and once by day kills a seat.",
            "The ranger shelters",
            {"shelter": "Shelter", "snare": "Snare"},
        )
    }

    def get_night_actions(self, context, seat):
        return {"shelter": {"targets": list_other_seats(context, seat)}}

    def resolve_night_action(self, context, seat, action, target):
        return Protect(target), Notify("shelter", {"target": target})

    def get_day_actions(self, context, seat):
        return {} if (seat, "snare") in context.memory else {"snare": {"targets": list_other_seats(context, seat)}}

    def resolve_day_action(self, context, seat, action, target):
        return Remember("snare", True), Reveal("snare", {"target": target}), Kill(target, "shot")


@pytest.fixture
def board(tmp_path):
    path = tmp_path / "ranger-6.toml"
    path.write_text(BOARD_TOML, "utf-8")
    register_role(Ranger())
    yield register_board(path)
    unregister_board("ranger-6")
    unregister_role("ranger")


def test_night_turn_day_action_and_claims_of_a_registered_role_are_played(board):
    game = ScriptedGame("ranger-6")
    assert Viewer(game, RANGER).view()["phase"] == "night-ranger"
    game.play_move(RANGER, "shelter", 4)
    game.pick_victim(4)
    assert game.get_last_event("dawn")["dead"] == []

    claims = [{"kind": "role", "role": "ranger"}, {"kind": "sheltered", "target": 4}]
    game.play_move(1, "speech", text="I am the ranger.", claims=claims)
    assert game.get_last_event("speech")["claims"] == claims
    assert list(Viewer(game, RANGER).view()["out_of_turn"]) == ["snare"]
    game.play_move(RANGER, "snare", 1)
    game.vote_out(2)
    assert (game.winner, game.get_last_event("snare")["target"]) == ("village", 1)


def test_random_games_end_on_the_registered_board_and_on_custom_counts(board):
    custom_board = load_board({"roles": {"wolf": 2, "witch": 1, "ranger": 1, "villager": 3}})
    for seed in range(60):
        for played_board in (board, custom_board):
            assert play_randomly(create_random_game(played_board, seed), seed).over


def test_simulate_game_plays_the_registered_board(board):
    result = moontable.simulate_game({seat: moontable.player("random", seat) for seat in board.seats}, board="ranger-6")
    assert result["fallbacks"] == []
    assert "shelter" in {event["kind"] for event in result["events"]}


def test_text_includes_the_registered_role_and_falls_back_to_english(board):
    assert "Shelters a seat" in text.get_table_rules(board.options, "zh", board)
    assert text.get_phase_name("night-ranger", "zh") == "The ranger shelters"
    assert text.get_action_labels(board, "en")["ranger"]["snare"] == "Snare"


def test_duplicate_keys_and_incomplete_night_orders_are_rejected(board):
    with pytest.raises(ValueError, match="already"):
        register_role(Ranger())
    with pytest.raises(ValueError, match="already"):
        register_board(board.to_dict())
    with pytest.raises(ServiceError, match="pack, ranger"):
        register_board(board.to_dict() | {"id": "ranger-6b", "night_order": [["pack"]]})
