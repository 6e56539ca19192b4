"""`Game.redeal` in specific positions. `test_properties` covers random ones."""

import pytest

from league.errors import ServiceError
from tests.werewolf.rules.tables import EVERY_ROLE_BOARD, HUNTER, SEER, WITCH, ScriptedGame


def swap_roles(game, first, second):
    return game.redeal(game.roles | {first: game.roles[second], second: game.roles[first]})


def test_used_potion_follows_the_role_and_private_events_do_not():
    game = ScriptedGame()
    game.play_night(kill=7, save=True, check=1)
    redealt = swap_roles(game, WITCH, 9)
    for seat in (WITCH, 9):
        assert not redealt.list_events(seat, "potion")
    assert redealt.list_events(SEER) == game.list_events(SEER)
    redealt.skip_to("night")
    redealt.pick_victim(8)
    assert list(redealt.get_actions(9)) == ["witch_poison", "witch_none"]


def test_open_night_turns_move_to_the_new_holders():
    redealt = swap_roles(ScriptedGame(), SEER, 1)
    assert {seat: (turn.id, turn.phase) for seat, turn in redealt.turns.items()} == {
        1: (1, "night-seer"),
        2: (1, "night-wolves"),
    }
    assert redealt.list_events(2, "role")[0]["pack"] == [2, 3, SEER]


def test_role_that_has_acted_tonight_gets_no_second_turn():
    game = ScriptedGame()
    game.play_move(SEER, "seer", 1)
    assert list(swap_roles(game, SEER, 9).turns) == [1]


def test_open_death_turn_is_armed_according_to_the_new_role():
    game = ScriptedGame()
    game.play_night(kill=7)
    assert len(swap_roles(game, 7, HUNTER).get_actions(7)["hunter"]["targets"]) == 9


@pytest.mark.parametrize(
    ("role", "other_role"), [("knight", "seer"), ("idiot", "seer"), ("hunter", "seer"), ("wolf", "witch")]
)
def test_redeal_that_contradicts_a_public_event_is_rejected(role, other_role):
    game = ScriptedGame(EVERY_ROLE_BOARD)
    game.vote_out(game.get_seat("idiot"))
    game.play_night(kill=game.get_seat("hunter"))
    game.play_move(game.get_seat("hunter"), "hunter", 12)
    game.skip_to("day-speech")
    game.play_move(game.get_seat("knight"), "duel", game.get_seat("wolf"))
    with pytest.raises(ServiceError, match="public events rule out"):
        swap_roles(game, game.get_seat(role), game.get_seat(other_role))
    assert swap_roles(game, game.get_seat("hunter"), game.get_seat("wolf_king")).alive == game.alive


def test_redeal_that_would_have_ended_the_game_is_rejected():
    game = ScriptedGame({"roles": {"wolf": 1, "seer": 1, "villager": 4}})
    game.play_night(kill=6)
    with pytest.raises(ServiceError, match="over already"):
        swap_roles(game, 1, 6)
