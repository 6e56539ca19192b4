import pytest

from league.errors import ServiceError
from tests.werewolf.rules.tables import HUNTER, SEER, WITCH, WOLVES, ScriptedGame


def play_picks(game, *targets):
    for wolf, target in zip(game.list_living("wolf"), targets, strict=True):
        game.timeout(wolf) if target is None else game.play_move(wolf, "kill", target)


def get_victim(game):
    return game.list_events(1, "wolf_target")[-1]["target"]


@pytest.mark.parametrize(
    ("last_round", "chosen"),
    [((7, 8, 8), 8), ((9, 8, 7), 9), ((0, 0, 7), 0), ((None, 8, 7), 8), ((None, None, None), 0), ((2, 2, 7), 2)],
)
def test_last_round_majority_sets_the_victim_and_a_tie_goes_to_the_first_pick(last_round, chosen):
    game = ScriptedGame()
    play_picks(game, 4, 4, 4)
    play_picks(game, *last_round)
    assert get_victim(game) == chosen


@pytest.mark.parametrize(("first_round", "settled"), [((7, 7, 7), True), ((7, None, 7), True), ((7, 7, 8), False)])
def test_unanimous_first_round_sets_the_victim_after_night_one(first_round, settled):
    game = ScriptedGame()
    game.play_night()
    game.skip_to("night")
    play_picks(game, *first_round)
    assert (1 not in game.turns) == settled


def test_seer_turn_is_concurrent_with_the_pack_and_resolves_immediately():
    game = ScriptedGame()
    assert set(game.turns) == {1, SEER}
    assert game.get_actions(SEER) == {"seer": {"targets": [1, 2, 3, 5, 6, 7, 8, 9]}}
    game.play_move(SEER, "seer", 2)
    assert game.list_events(SEER)[-1] == {"n": 3, "day": 1, "kind": "check", "target": 2, "wolf": True}


def test_open_seer_turn_delays_dawn():
    game = ScriptedGame()
    game.pick_victim(7)
    game.play_move(WITCH, "witch_none")
    assert game.phase == "night"
    game.play_move(SEER, "seer", 7)
    assert game.get_last_event("dawn")["dead"] == [7]


def test_witch_can_save_herself_on_night_one_only():
    game = ScriptedGame()
    game.play_night(kill=WITCH, save=True)
    assert game.get_last_event("dawn")["dead"] == []

    game = ScriptedGame()
    game.play_night()
    with pytest.raises(ServiceError, match="witch_poison, witch_none"):
        game.play_night(kill=WITCH, save=True)


def test_witch_receives_wolf_target_only_while_she_has_the_antidote():
    game = ScriptedGame()
    game.play_night(kill=7, save=True)
    game.skip_to("night")
    game.pick_victim(8)
    assert [event["target"] for event in game.list_events(WITCH, "wolf_target")] == [7]
    assert list(game.get_actions(WITCH)) == ["witch_poison", "witch_none"]


def test_poison_is_offered_once_and_excludes_the_witch():
    game = ScriptedGame()
    game.pick_victim(0)
    assert game.get_actions(WITCH) == {"witch_poison": {"targets": [1, 2, 3, 4, 6, 7, 8, 9]}, "witch_none": {}}
    game.play_move(WITCH, "witch_poison", 1)
    game.skip_to("day-vote")
    game.skip_to("night")
    game.pick_victim(7)
    assert list(game.get_actions(WITCH)) == ["witch_save", "witch_none"]


@pytest.mark.parametrize("kill", [0, HUNTER])
def test_poisoned_hunter_has_no_targets_even_if_also_knifed(kill):
    game = ScriptedGame()
    game.play_night(kill=kill, poison=HUNTER)
    assert game.get_last_event("dawn")["dead"] == [HUNTER]
    assert game.get_actions(HUNTER) == {"hunter": {"targets": [0]}}


def test_hunter_target_zero_emits_no_event():
    game = ScriptedGame()
    game.play_night(kill=HUNTER)
    game.play_move(HUNTER, "hunter", 0)
    assert not game.list_events(0, "shot")


def test_seat_without_a_turn_sees_the_phase_night():
    game = ScriptedGame()
    assert [game.get_summary(seat)["phase"] for seat in (0, 1, 2, SEER, WITCH)] == [
        "night",
        "night-wolves",
        "night",
        "night-seer",
        "night",
    ]
    assert game.get_summary(0)["waiting_for"] == []
    assert [game.list_events(wolf, "role")[0]["pack"] for wolf in WOLVES] == [WOLVES] * 3


def test_paced_stage_ends_after_both_resume_and_its_turns():
    game = ScriptedGame(paced=True)
    game.resume()
    game.play_night(kill=7)
    assert (game.phase, game.pause, game.turns) == ("night", (2, "night"), {})
    game.resume()
    assert (game.phase, game.pause) == ("night-hunter", (3, "death"))
    game.resume()
    assert (game.phase, game.pause) == ("night-hunter", None)
    game.play_move(7, "hunter", 0)
    assert game.phase == "day-speech"


def test_witch_turn_waits_for_the_hunt_pause_but_not_for_the_seer():
    game = ScriptedGame(paced=True)
    while wolves := [seat for seat in game.turns if seat in WOLVES]:
        game.play_move(wolves[0], "kill", 7)
    assert (list(game.turns), game.list_events(WITCH, "wolf_target")) == ([SEER], [])
    game.resume()
    assert list(game.turns) == [SEER, WITCH]
