"""Faults that users of other Werewolf programs have reported, each shown to be impossible here."""

import pytest

from league.errors import ServiceError
from tests.werewolf.rules.tables import HUNTER, SEER, VILLAGERS, WITCH, ScriptedGame


def play_tied_ballot(**options):
    game = ScriptedGame(**options)
    game.play_night()
    game.skip_to("day-vote")
    game.cast_ballots({1: 7, 7: 1})
    return game


def test_vote_for_a_dead_seat_is_rejected():
    game = ScriptedGame()
    game.play_night(kill=7)
    game.skip_to("day-vote")
    with pytest.raises(ServiceError, match="target"):
        game.play_move(1, "vote", 7)


def test_public_night_output_contains_no_wolves_or_picks():
    game = ScriptedGame()
    game.pick_victim(7)
    for seat in (0, SEER, HUNTER, *VILLAGERS):
        assert [event for event in game.list_events(seat) if event["kind"] != "role"] == [
            {"n": 2 if seat else 1, "day": 1, "kind": "night"}
        ]
        assert (game.get_summary(seat)["waiting_for"], game.get_summary(seat)["order"]) == ([], [])


def test_dawn_event_does_not_reveal_a_save():
    saved, spared = ScriptedGame(), ScriptedGame()
    saved.play_night(kill=7, save=True)
    spared.play_night(kill=0)
    for seat in (0, 7):
        assert saved.list_events(seat) == spared.list_events(seat)


@pytest.mark.parametrize("target", [None, "false", False, True, "7", "the quiet one", 7.0, [7], -1, 10])
def test_non_integer_or_illegal_target_is_rejected_and_the_turn_stays_open(target):
    game = ScriptedGame()
    offered = game.turns[1].id, dict(game.get_actions(1))
    with pytest.raises(ServiceError, match="one of these numbers"):
        game.play_move(1, "kill", target)
    assert (game.turns[1].id, game.get_actions(1)) == offered


def test_wolf_timeout_does_not_block_the_night():
    game = ScriptedGame()
    for _ in range(2):
        game.timeout(1)
        game.play_move(2, "kill", 7)
        game.timeout(3)
    game.skip_to("night-hunter")
    assert game.get_last_event("dawn")["dead"] == [7]


def test_second_tie_ends_the_poll():
    game = play_tied_ballot()
    game.cast_ballots({1: 7, 7: 1})
    assert (game.get_last_event("exile")["seat"], game.phase) == (None, "night")


def test_no_night_starts_after_the_last_wolf_is_dead():
    game = ScriptedGame()
    game.play_night(poison=1)
    game.vote_out(HUNTER)
    game.play_move(HUNTER, "hunter", 2)
    game.play_night()
    game.vote_out(3)
    assert [event["kind"] for event in game.list_events(0)][-2:] == ["exile", "game_over"]
    assert (game.winner, game.turns) == ("village", {})


def test_runoff_speech_and_runoff_ballot_have_new_turn_ids():
    game = play_tied_ballot(tie_speeches=True)
    speech_turn_id = game.turns[1].id
    game.play_move(1, "speech", text="Not me.")
    assert game.get_actions(7) == {"speech": {}}
    game.play_move(7, "speech", text="Nor me.")
    assert (game.turns[1].id, game.get_actions(1)) == (speech_turn_id + 1, {"vote": {"targets": [0, 1, 7]}})


def test_knifed_witch_still_acts_that_night():
    game = ScriptedGame()
    game.play_night()
    game.play_night(kill=WITCH, poison=1)
    assert game.get_last_event("dawn")["dead"] == [1, WITCH]


def test_knifed_hunter_can_shoot_when_another_seat_is_poisoned():
    game = ScriptedGame()
    game.play_night(kill=HUNTER, poison=7)
    game.play_move(HUNTER, "hunter", 1)
    game.play_move(7, "hunter", 0)
    assert game.get_last_event("shot").items() >= {"seat": HUNTER, "target": 1}.items()
