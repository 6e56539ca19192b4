import pytest

from league.errors import ServiceError
from tests.werewolf.rules.tables import HUNTER, SEER, WITCH, ScriptedGame


def start_election(*candidates, kill=0, **options):
    game = ScriptedGame(sheriff=True, **options)
    game.play_night(kill=kill)
    game.declare_candidates(*candidates)
    return game


def elect_sheriff(seat, kill=0, **options):
    game = ScriptedGame(sheriff=True, **options)
    game.play_night(kill=kill)
    game.elect_sheriff(seat)
    return game


def start_exile_ballot(**options):
    game = ScriptedGame(**options)
    game.play_night()
    game.skip_to("day-vote")
    return game


def test_night_one_victim_takes_part_in_the_election_and_then_passes_the_badge():
    game = elect_sheriff(7, kill=7)
    assert [event["kind"] for event in game.list_events(0)][-3:] == ["withdrawn", "sheriff", "dawn"]
    game.play_move(7, "hunter", 0)
    game.play_move(7, "pass_sheriff", SEER)
    assert game.sheriff == SEER
    assert game.get_last_event("sheriff").items() >= {"seat": SEER, "previous": 7}.items()


def test_withdrawn_candidate_has_no_sheriff_vote():
    game = start_election(1, 2, SEER)
    game.skip_to("day-sheriff-quit")
    game.play_move(2, "sheriff_quit")
    game.skip_to("day-sheriff-vote")
    assert list(game.turns) == [3, 5, 6, 7, 8, 9]
    assert game.get_actions(3) == {"sheriff_vote": {"targets": [0, 1, SEER]}}


@pytest.mark.parametrize("candidates", [(), range(1, 10)])
def test_no_candidate_or_no_voter_elects_no_sheriff(candidates):
    game = start_election(*candidates)
    game.skip_to("day-speech")
    assert game.get_last_event("sheriff")["seat"] is None
    assert not game.list_events(0, "ballots")


@pytest.mark.parametrize(("second", "sheriff"), [({7: 1, 8: 2}, None), ({7: 2}, 2)])
def test_tied_election_has_one_runoff_ballot(second, sheriff):
    game = start_election(1, 2, 3)
    game.skip_to("day-sheriff-vote")
    game.cast_ballots({7: 1, 8: 2})
    assert game.get_actions(7) == {"sheriff_vote": {"targets": [0, 1, 2]}}
    game.cast_ballots(second)
    assert game.get_last_event("sheriff")["seat"] == game.sheriff == sheriff


@pytest.mark.parametrize(
    ("direction", "order"), [("left", [3, 2, 1, 9, 8, 7, 6, 4]), ("right", [6, 7, 8, 9, 1, 2, 3, 4])]
)
def test_sheriff_sets_the_direction_and_speaks_last(direction, order):
    game = elect_sheriff(4, kill=5)
    game.skip_to("day-direct")
    game.play_move(4, "direction", text=direction)
    assert game.order == order
    game.skip_to("day-vote")
    assert [event["seat"] for event in game.list_events(0, "speech") if event["occasion"] == "day"] == order


@pytest.mark.parametrize(("votes", "exiled"), [({4: 1, 1: 4}, 1), ({4: 1, 1: 4, 2: 4}, 4)])
def test_sheriff_vote_has_weight_one_and_a_half(votes, exiled):
    game = elect_sheriff(4)
    game.skip_to("day-vote")
    game.cast_ballots(votes)
    assert game.get_last_event("exile")["seat"] == exiled


def test_shot_sheriff_gets_the_badge_turn_and_a_timeout_tears_the_badge():
    game = elect_sheriff(1)
    game.vote_out(HUNTER)
    game.play_move(HUNTER, "hunter", 1)
    assert game.get_actions(1) == {"pass_sheriff": {"targets": [0, 2, 3, 4, 5, 7, 8, 9]}}
    game.timeout(1)
    assert (game.sheriff, game.phase) == (None, "night")


def test_ballots_are_hidden_until_every_turn_is_closed():
    game = start_exile_ballot()
    before = game.list_events(9), game.get_summary(9)
    for seat in range(1, 9):
        game.play_move(seat, "vote", 1)
    assert (game.list_events(9), game.get_summary(9)) == before
    game.timeout(9)
    assert game.get_last_event("ballots")["votes"] == {**dict.fromkeys("12345678", 1), "9": 0}


def test_ballot_without_votes_exiles_nobody():
    game = start_exile_ballot()
    game.cast_ballots({})
    assert (game.get_last_event("exile")["seat"], game.phase) == (None, "night")


def test_tied_players_vote_off_excludes_tied_seats_from_the_runoff():
    game = start_exile_ballot(tied_players_vote=False)
    game.cast_ballots({1: 7, 7: 1})
    assert list(game.turns) == [2, 3, 4, 5, 6, 8, 9]

    game = start_exile_ballot(tied_players_vote=False)
    game.cast_ballots({seat: seat for seat in game.alive})
    assert (game.get_last_event("exile")["seat"], game.phase) == (None, "night")


def test_last_words_are_limited_to_night_one_victims_and_exiled_seats():
    game = ScriptedGame(last_words=True)
    game.play_night(kill=7, poison=1)
    game.vote_out(HUNTER)
    game.play_default()
    game.play_move(HUNTER, "hunter", 2)
    game.play_night(kill=8)
    game.skip_to("day-vote")
    assert [event["seat"] for event in game.list_events(0, "speech") if event["occasion"] == "last_words"] == [
        1,
        7,
        HUNTER,
    ]


def test_self_destruct_ends_the_day_without_a_ballot():
    game = ScriptedGame(self_destruct=True)
    game.play_night()
    game.play_move(3, "self_destruct")
    assert (game.phase, game.day, game.fates[3].cause) == ("night", 2, "self_destruct")
    assert not game.list_events(0, "ballots")


def test_self_destruct_in_the_election_elects_no_sheriff_and_dawn_follows():
    game = start_election(1, SEER, kill=HUNTER, self_destruct=True)
    game.play_move(2, "self_destruct")
    assert (game.get_last_event("sheriff")["seat"], game.get_last_event("dawn")["dead"]) == (None, [HUNTER])
    game.play_move(HUNTER, "hunter", 1)
    assert (game.phase, game.day) == ("night", 2)


def test_self_destruct_during_last_words_keeps_the_hunter_turn():
    game = start_exile_ballot(self_destruct=True, last_words=True)
    game.vote_out(HUNTER)
    game.play_move(1, "self_destruct")
    assert game.get_actions(HUNTER)["hunter"]["targets"] == [0, 2, 3, 4, 5, 7, 8, 9]


def test_self_destruct_requires_a_living_wolf_a_speech_and_the_option():
    enabled, disabled = ScriptedGame(self_destruct=True), ScriptedGame()
    for game in (enabled, disabled):
        game.play_night(poison=1)
        game.skip_to("day-speech")
    voting = start_exile_ballot(self_destruct=True)
    for game, seat in [(enabled, 1), (enabled, 7), (disabled, 2), (voting, 2), (ScriptedGame(self_destruct=True), 2)]:
        with pytest.raises(ServiceError, match="no self-destruct" if game is disabled else "Only a living wolf"):
            game.play_move(seat, "self_destruct")


def test_hunter_whose_death_ends_the_game_gets_no_turn():
    game = ScriptedGame()
    game.play_night(kill=WITCH, poison=SEER)
    game.vote_out(HUNTER)
    assert (game.winner, game.turns) == ("wolves", {})


def test_wolves_win_if_one_night_meets_both_win_conditions():
    game = ScriptedGame()
    game.play_night(kill=7)
    game.vote_out(1)
    game.play_night(kill=8)
    game.vote_out(2)
    game.play_night(kill=9, poison=3)
    assert game.get_last_event("game_over")["winner"] == "wolves"


@pytest.mark.parametrize("option", [True, False])
def test_wolf_majority_wins_only_with_the_option(option):
    game = ScriptedGame(wolves_win_on_majority=option)
    game.play_night(kill=7, poison=8)
    game.vote_out(SEER)
    assert not game.over
    game.play_night(kill=WITCH)
    assert game.over == option


@pytest.mark.parametrize(("kill", "last_day"), [(0, 3), (7, 4)])
def test_six_deathless_half_days_end_the_game_without_a_winner(kill, last_day):
    game = ScriptedGame()
    game.play_night(kill=kill)
    game.skip_to("gameover")
    assert (game.over, game.winner, game.day) == (True, None, last_day)
