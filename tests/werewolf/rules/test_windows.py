"""The windowed mode: only `resume` ends a night stage or the pause after a death."""

import pytest

from league.errors import ServiceError
from tests.werewolf.rules.tables import HUNTER, SEER, WITCH, WOLVES, ScriptedGame
from werewolf.rules import Viewer
from werewolf.rules.pack import MAX_OUT_OF_TURN_PICKS


def create_game(board=None, **options):
    return ScriptedGame(board, windowed=True, **options)


def list_wolves_with_a_turn(game):
    return sorted(set(game.turns) & set(WOLVES))


def test_window_stays_open_after_its_turns_are_answered():
    game = create_game()
    game.pick_victim(7)
    game.play_move(SEER, "seer", 1)
    assert (game.pause, game.turns, game.list_events(1, "wolf_target")) == ((1, "hunt"), {}, [])
    game.resume()
    game.play_move(WITCH, "witch_none")
    assert (game.pause, game.phase) == ((2, "night"), "night")


def test_resume_passes_the_defaults_of_open_turns():
    game = create_game()
    game.resume()
    assert list(game.turns) == [WITCH]
    game.resume()
    assert (game.phase, game.get_last_event("dawn")["dead"]) == ("day-speech", [])
    assert not game.list_events(SEER, "check")
    with pytest.raises(ServiceError, match="not your turn"):
        game.play_move(SEER, "seer", 1)


def test_stage_has_its_window_after_its_role_is_dead():
    game = create_game()
    game.pick_victim(WITCH)
    game.skip_to("day-speech")
    game.skip_to("night")
    game.resume()
    assert (game.pause[1], game.phase, game.turns) == ("night", "night", {})


def test_board_with_one_stage_has_one_night_window():
    game = create_game("guard-7")
    game.resume()
    assert (game.phase, game.pause) == ("day-speech", None)


@pytest.mark.parametrize("victim", [7, HUNTER])
def test_death_window_does_not_wait_for_the_dead_seat(victim):
    game = create_game()
    game.pick_victim(victim)
    game.resume()
    game.resume()
    assert (game.pause, list(game.turns)) == ((3, "death"), [victim])
    game.resume()
    assert game.phase == "day-speech"


def test_shot_is_announced_when_the_death_window_ends():
    game = create_game()
    game.vote_out(HUNTER)
    game.play_move(HUNTER, "hunter", 1)
    assert not game.list_events(0, "shot")
    game.resume()
    assert (game.get_last_event("shot")["target"], game.pause[1]) == (1, "death")


def test_wolves_pick_concurrently_and_their_last_picks_count():
    game = create_game()
    assert list_wolves_with_a_turn(game) == WOLVES
    game.pick_victim(7)
    assert Viewer(game, 1).view()["out_of_turn"] == {"kill": {"targets": list(range(10))}}
    game.play_move(1, "kill", 8, text="Eight is the seer.")
    game.play_move(2, "kill", 8)
    assert game.list_events(3, "wolf_pick")[-2].items() >= {"seat": 1, "text": "Eight is the seer.", "round": 2}.items()
    game.resume()
    assert game.victim == 8


def test_tie_goes_to_the_earliest_current_pick_and_talking_keeps_its_position():
    game = create_game()
    for wolf, target in [(1, 9), (2, 8), (1, 7), (2, 8)]:
        game.play_move(wolf, "kill", target)
    game.resume()
    assert game.victim == 8


def test_different_pick_gives_pack_mates_a_further_turn():
    game = create_game()
    game.play_move(2, "kill", 7)
    game.play_move(3, "kill", 7)
    assert list_wolves_with_a_turn(game) == [1]
    game.play_move(1, "kill", 8)
    assert {2, 3} <= set(game.turns)
    game.pick_victim(8)
    for target in (9, 7, 9):
        game.play_move(1, "kill", target)
        assert list_wolves_with_a_turn(game) == [2, 3]
        game.pick_victim(target)


def test_pick_that_arrives_during_an_open_turn_gives_a_further_turn():
    game = create_game()
    game.play_move(1, "kill", 8)
    game.play_move(2, "kill", 7)
    assert game.turns[2].id == 2


def test_wolves_that_always_disagree_run_out_of_turns():
    game, move_count = create_game(), 0
    while wolves := list_wolves_with_a_turn(game):
        move_count += 1
        assert move_count <= 15
        game.play_move(wolves[0], "kill", move_count % 9 + 1)
    assert all(game.get_out_of_turn_actions(wolf) for wolf in WOLVES)


def test_out_of_turn_picks_are_limited_for_each_wolf_and_night():
    game = create_game()
    game.pick_victim(0)
    for _ in range(MAX_OUT_OF_TURN_PICKS):
        game.play_move(1, "kill", 0)
    with pytest.raises(ServiceError) as error:
        game.play_move(1, "kill", 0)
    assert (error.value.code, game.get_out_of_turn_actions(1)) == ("too_many_picks", {})
    game.play_move(2, "kill", 0)
    game.skip_to("day-speech")
    game.skip_to("night")
    game.pick_victim(0)
    assert game.get_out_of_turn_actions(1)


def test_pick_is_rejected_from_other_seats_and_after_the_window():
    game = create_game()
    game.pick_victim(7)
    with pytest.raises(ServiceError, match="not your turn"):
        game.play_move(8, "kill", 7)
    game.resume()
    with pytest.raises(ServiceError, match="not your turn"):
        game.play_move(1, "kill", 8)
