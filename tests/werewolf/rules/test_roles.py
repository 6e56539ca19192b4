"""The guard, idiot, knight, wolf king and white wolf king, their interactions, and the options that clubs vary."""

import pytest

from league.errors import ServiceError
from tests.werewolf.rules.tables import EVERY_ROLE_BOARD, ScriptedGame
from werewolf.rules import Viewer

# The seats of `ScriptedGame` on `EVERY_ROLE_BOARD`.
WOLF, WOLF_KING, WHITE_WOLF_KING, SEER, WITCH, HUNTER, GUARD, IDIOT, KNIGHT = range(1, 10)
VILLAGER, SECOND_VILLAGER, THIRD_VILLAGER = 10, 11, 12


def create_game(**options):
    return ScriptedGame(EVERY_ROLE_BOARD, **options)


def start_speeches(sheriff=None, **options):
    game = create_game(sheriff=bool(sheriff), **options)
    game.play_night()
    if sheriff:
        game.elect_sheriff(sheriff)
    game.skip_to("day-speech")
    return game


def get_targets(game, seat):
    (offer,) = game.get_actions(seat).values()
    return offer["targets"]


def can_shoot(game, seat):
    return game.get_actions(seat) != {"hunter": {"targets": [0]}}


def assert_rejected(game, seat, action, target, code):
    with pytest.raises(ServiceError) as error:
        game.play_move(seat, action, target)
    assert error.value.code == code


class TestGuard:
    @pytest.mark.parametrize("victim", [VILLAGER, GUARD])
    def test_protection_cancels_the_knife_and_only_the_guard_sees_it(self, victim):
        game = create_game()
        game.play_night(kill=victim, protect=victim)
        assert game.get_last_event("dawn")["dead"] == []
        assert [seat for seat in range(13) if game.list_events(seat, "protect")] == [GUARD]
        assert game.list_events(GUARD, "protect")[0]["target"] == victim

    @pytest.mark.parametrize("protected", [0, SEER])
    def test_protecting_nobody_or_another_seat_does_not_cancel_the_knife(self, protected):
        game = create_game()
        game.play_night(kill=VILLAGER, protect=protected)
        assert game.get_last_event("dawn")["dead"] == [VILLAGER]

    @pytest.mark.parametrize("second_night", [SEER, 0, None], ids=["other", "nobody", "timeout"])
    def test_same_seat_is_excluded_for_exactly_one_night(self, second_night):
        game = create_game()
        game.play_night(kill=THIRD_VILLAGER, protect=VILLAGER)
        game.skip_to("night")
        assert get_targets(game, GUARD) == [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11]
        game.play_night(protect=second_night)
        game.skip_to("night")
        assert {0, VILLAGER} <= set(get_targets(game, GUARD))

    @pytest.mark.parametrize("kill", [0, VILLAGER])
    def test_protection_does_not_cancel_poison(self, kill):
        game = create_game()
        game.play_night(kill=kill, protect=VILLAGER, poison=VILLAGER)
        assert game.fates[VILLAGER].cause == "poison"

    def test_protected_and_saved_victim_dies_as_if_knifed(self):
        game = create_game()
        game.play_night(kill=HUNTER, protect=HUNTER, save=True)
        assert game.fates[HUNTER].cause == "knife"
        assert can_shoot(game, HUNTER)

    def test_protected_and_saved_victim_lives_if_the_option_is_off(self):
        game = create_game(protected_and_saved_dies=False)
        game.play_night(kill=HUNTER, protect=HUNTER, save=True)
        assert not game.fates

    def test_guard_has_its_turn_before_the_witch_who_is_told_a_protected_victim(self):
        game = create_game()
        assert GUARD in game.turns and WITCH not in game.turns
        game.play_night(kill=VILLAGER, protect=VILLAGER)
        assert game.list_events(WITCH, "wolf_target")[0]["target"] == VILLAGER

    def test_slow_guard_delays_dawn_but_not_the_wolf_target_event(self):
        game = create_game()
        game.pick_victim(VILLAGER)
        assert game.list_events(WOLF, "wolf_target")
        game.timeout(WITCH)
        game.timeout(SEER)
        game.play_move(GUARD, "protect", VILLAGER)
        assert game.get_last_event("dawn")["dead"] == []


class TestIdiot:
    def test_exile_reveals_the_idiot_and_kills_nobody(self):
        game = start_speeches(last_words=True)
        game.vote_out(IDIOT)
        assert [(event["kind"], event.get("seat")) for event in game.list_events(0)[-3:]] == [
            ("idiot_revealed", IDIOT),
            ("exile", None),
            ("night", None),
        ]
        assert IDIOT in game.alive

    def test_revealed_idiot_speaks_but_is_neither_voter_nor_candidate(self):
        game = start_speeches()
        game.vote_out(IDIOT)
        game.skip_to("day-speech")
        assert IDIOT in game.order
        game.skip_to("day-vote")
        assert IDIOT not in game.turns
        assert_rejected(game, WOLF, "vote", IDIOT, "bad_target")

    def test_revealed_idiot_passes_the_badge_and_cannot_receive_it(self):
        game = start_speeches(sheriff=IDIOT)
        game.vote_out(IDIOT)
        game.play_move(IDIOT, "pass_sheriff", SEER)
        game.play_night(kill=SEER)
        game.skip_to("sheriff-pass")
        assert_rejected(game, SEER, "pass_sheriff", IDIOT, "bad_target")

    def test_revealed_idiot_counts_as_a_god_until_it_is_killed(self):
        game = ScriptedGame({"roles": {"wolf": 2, "idiot": 1, "villager": 3}})
        game.vote_out(3)
        assert not game.over
        game.play_night(kill=3)
        assert game.winner == "wolves"

    @pytest.mark.parametrize("night_action", ["kill", "poison"])
    def test_idiot_dies_of_any_other_cause(self, night_action):
        game = create_game()
        game.play_night(**{night_action: IDIOT})
        assert IDIOT in game.fates and not game.list_events(0, "idiot_revealed")


class TestKnight:
    @pytest.mark.parametrize("wolf", [WOLF, WOLF_KING, WHITE_WOLF_KING])
    def test_duelled_wolf_dies_without_a_shot_and_night_falls(self, wolf):
        game = start_speeches()
        game.play_move(KNIGHT, "duel", wolf)
        assert game.get_last_event("duel").items() >= {"seat": KNIGHT, "target": wolf, "wolf": True}.items()
        assert list(game.turns) == [wolf] and not can_shoot(game, wolf)
        game.timeout(wolf)
        assert (game.phase, game.day, game.fates) == ("night", 2, {wolf: ("duel", 1)})
        assert not game.list_events(0, "ballots")

    def test_lost_duel_kills_the_knight_and_resumes_the_interrupted_speech(self):
        game = start_speeches()
        game.timeout(WOLF)
        interrupted_turn_id = game.turns[WOLF_KING].id
        game.play_move(KNIGHT, "duel", HUNTER)
        game.play_move(KNIGHT, "hunter", 0)
        assert (game.phase, game.turns[WOLF_KING].id) == ("day-speech", interrupted_turn_id + 1)
        game.skip_to("day-vote")
        assert game.fates == {KNIGHT: ("duel", 1)}
        assert [event["seat"] for event in game.list_events(0, "speech")] == game.alive == list(game.turns)

    def test_knight_who_loses_during_its_own_speech_passes_the_badge_before_the_vote(self):
        game = start_speeches(sheriff=KNIGHT)
        while KNIGHT not in game.turns:
            game.play_default()
        game.play_move(KNIGHT, "duel", SEER)
        game.timeout(KNIGHT)
        game.play_move(KNIGHT, "pass_sheriff", SEER)
        assert (game.phase, game.sheriff) == ("day-vote", SEER)

    def test_duelled_sheriff_passes_the_badge_before_night(self):
        game = start_speeches(sheriff=WOLF)
        game.play_move(KNIGHT, "duel", WOLF)
        game.timeout(WOLF)
        game.play_move(WOLF, "pass_sheriff", WOLF_KING)
        assert (game.phase, game.sheriff) == ("night", WOLF_KING)

    def test_knight_who_loses_during_runoff_speeches_leaves_the_second_ballot(self):
        game = start_speeches(tie_speeches=True)
        game.skip_to("day-vote")
        game.cast_ballots({WOLF: KNIGHT, KNIGHT: WOLF})
        game.play_move(KNIGHT, "duel", SEER)
        game.skip_to("day-vote")
        assert KNIGHT not in game.turns and get_targets(game, SEER) == [0, WOLF]

    def test_duel_is_available_once(self):
        game = start_speeches()
        game.play_move(KNIGHT, "duel", WOLF)
        game.skip_to("day-speech")
        assert_rejected(game, KNIGHT, "duel", WOLF_KING, "no_duel")

    @pytest.mark.parametrize("phase", ["night", "day-sheriff-speech", "last-words", "day-vote"])
    def test_duel_is_rejected_outside_the_days_speeches(self, phase):
        game = create_game(sheriff=True, last_words=True)
        if phase != "night":
            game.play_night(kill=VILLAGER)
            game.declare_candidates(SEER)
            game.skip_to(phase)
        assert_rejected(game, KNIGHT, "duel", WOLF, "no_duel")

    def test_duel_needs_the_knight_and_another_living_seat(self):
        game = create_game()
        game.play_night(kill=VILLAGER)
        game.skip_to("day-speech")
        assert_rejected(game, SEER, "duel", WOLF, "no_duel")
        for target in (None, 0, KNIGHT, VILLAGER):
            assert_rejected(game, KNIGHT, "duel", target, "bad_target")

    @pytest.mark.parametrize(("target", "winner"), [(1, "village"), (3, "wolves")])
    def test_duel_can_end_the_game(self, target, winner):
        game = ScriptedGame({"roles": {"wolf": 1, "knight": 1, "villager": 4}})
        game.skip_to("day-speech")
        game.play_move(2, "duel", target)
        assert (game.winner, game.turns) == (winner, {})


class TestWolfKing:
    def test_knifed_wolf_king_shoots_and_the_event_names_no_role(self):
        game = create_game()
        game.play_night(kill=WOLF_KING)
        game.play_move(WOLF_KING, "hunter", SEER)
        assert game.get_last_event("shot").keys() == {"n", "day", "kind", "seat", "target"}
        assert game.fates[SEER].cause == "shot"

    @pytest.mark.parametrize(("first", "second"), [(HUNTER, WOLF_KING), (WOLF_KING, HUNTER)])
    def test_exiled_shooter_can_shoot_the_other_who_shoots_in_turn(self, first, second):
        game = start_speeches()
        game.vote_out(first)
        game.play_move(first, "hunter", second)
        game.play_move(second, "hunter", VILLAGER)
        assert not can_shoot(game, VILLAGER)
        game.timeout(VILLAGER)
        assert (game.phase, list(game.fates)) == ("night", [first, second, VILLAGER])

    @pytest.mark.parametrize("kill", [0, WOLF_KING])
    def test_poisoned_wolf_king_cannot_shoot(self, kill):
        game = create_game()
        game.play_night(kill=kill, poison=WOLF_KING)
        assert not can_shoot(game, WOLF_KING)

    def test_self_destructed_wolf_king_cannot_shoot(self):
        game = start_speeches(self_destruct=True)
        game.play_move(WOLF_KING, "self_destruct")
        assert not can_shoot(game, WOLF_KING)

    def test_wolf_king_whose_death_ends_the_game_does_not_shoot(self):
        game = ScriptedGame({"roles": {"wolf_king": 1, "seer": 1, "villager": 4}})
        game.vote_out(1)
        assert (game.winner, game.turns) == ("village", {})


class TestWhiteWolfKing:
    @pytest.mark.parametrize("self_destruct", [False, True])
    def test_self_destruct_kills_the_target_and_ends_the_day_whatever_the_option(self, self_destruct):
        game = start_speeches(self_destruct=self_destruct)
        game.play_move(WHITE_WOLF_KING, "self_destruct", SEER)
        assert game.get_last_event("self_destruct").items() >= {"seat": WHITE_WOLF_KING, "target": SEER}.items()
        assert list(game.turns) == [WHITE_WOLF_KING, SEER]
        game.skip_to("night")
        assert game.fates == dict.fromkeys((WHITE_WOLF_KING, SEER), ("self_destruct", 1))
        assert not game.list_events(0, "ballots")

    def test_only_the_white_wolf_king_names_a_target_and_it_must(self):
        game = start_speeches(self_destruct=True)
        assert_rejected(game, WOLF, "self_destruct", SEER, "bad_target")
        for target in (None, 0, WHITE_WOLF_KING):
            assert_rejected(game, WHITE_WOLF_KING, "self_destruct", target, "bad_target")
        assert_rejected(start_speeches(), WOLF, "self_destruct", None, "no_self_destruct")

    def test_hunter_taken_along_may_shoot(self):
        game = start_speeches()
        game.play_move(WHITE_WOLF_KING, "self_destruct", HUNTER)
        game.play_move(HUNTER, "hunter", WOLF)
        game.skip_to("night")
        assert game.fates[WOLF].cause == "shot"

    @pytest.mark.parametrize(("night_action", "expected"), [("kill", True), ("poison", False)])
    def test_hunter_taken_along_before_the_first_dawn_shoots_unless_poisoned(self, night_action, expected):
        game = create_game(sheriff=True)
        game.play_night(**{night_action: HUNTER})
        game.declare_candidates(SEER)
        game.play_move(WHITE_WOLF_KING, "self_destruct", HUNTER)
        assert can_shoot(game, HUNTER) == expected
        game.skip_to("night")
        assert (game.sheriff, game.day) == (None, 2)

    def test_no_power_on_another_death(self):
        game = start_speeches(last_words=True)
        game.vote_out(WHITE_WOLF_KING)
        assert_rejected(game, WHITE_WOLF_KING, "self_destruct", SEER, "no_self_destruct")
        game.play_default()
        assert not can_shoot(game, WHITE_WOLF_KING)

    def test_wolves_win_if_the_last_wolf_takes_the_last_god_along(self):
        game = ScriptedGame({"roles": {"white_wolf_king": 1, "seer": 1, "villager": 4}})
        game.skip_to("day-speech")
        game.play_move(1, "self_destruct", 2)
        assert game.winner == "wolves"


@pytest.mark.parametrize("seat", [WOLF_KING, WHITE_WOLF_KING])
def test_every_wolf_role_is_in_the_pack_picks_and_checks_as_a_wolf(seat):
    game = create_game()
    game.play_night(kill=VILLAGER, check=seat)
    assert game.list_events(seat, "role")[0]["pack"] == [WOLF, WOLF_KING, WHITE_WOLF_KING]
    assert seat in {event["seat"] for event in game.list_events(WOLF, "wolf_pick")}
    assert game.list_events(SEER, "check")[0]["wolf"] is True


def test_view_lists_only_the_viewers_own_out_of_turn_actions():
    game = start_speeches(self_destruct=True)
    offers = {seat: actions for seat in range(13) if (actions := Viewer(game, seat).view()["out_of_turn"])}
    assert offers == {
        WOLF: {"self_destruct": {}},
        WOLF_KING: {"self_destruct": {}},
        WHITE_WOLF_KING: {"self_destruct": {"targets": [1, 2, *range(4, 13)]}},
        KNIGHT: {"duel": {"targets": [*range(1, 9), 10, 11, 12]}},
    }
    assert game.get_actions(WOLF) == {"speech": {}}


@pytest.mark.parametrize(
    ("rule", "expected"), [("never", [False, False]), ("first_night", [True, False]), ("always", [True, True])]
)
def test_witch_self_save_option_on_the_first_two_nights(rule, expected):
    for night_index, is_offered in enumerate(expected):
        game = create_game(witch_self_save=rule)
        if night_index:
            game.play_night()
            game.skip_to("night")
        game.pick_victim(WITCH)
        assert ("witch_save" in game.get_actions(WITCH)) == is_offered


@pytest.mark.parametrize("victims", [(3, 4, 5, 6), (5, 6, 3, 4)], ids=["gods-first", "villagers-first"])
@pytest.mark.parametrize(("win_condition", "kill_count"), [("side", 2), ("all", 4)])
def test_win_condition_option_sets_the_kills_that_the_wolves_need(win_condition, kill_count, victims):
    game = ScriptedGame("beginner-6", win_condition=win_condition)
    for victim in victims[:kill_count]:
        game.play_night(kill=victim)
    assert game.winner == "wolves"
