import json

import pytest
from django.core.management import CommandError, call_command

from werewolf.players import get_player_factory
from werewolf.players.duel import Duel, summarize_results

EXTERNAL_PLAYERS = "python:tests.werewolf.players.external_players"


@pytest.fixture
def run_duel(capsys):
    def run(*arguments):
        call_command("duel", *arguments, "--json")
        result = json.loads(capsys.readouterr().out)
        assert result.pop("games_per_cpu_second") > 0
        return result

    return run


def test_result_is_independent_of_worker_count(run_duel):
    arguments = ("textbook", "random", "--games", "30", "--rules", "club")
    single_process = run_duel(*arguments, "--seed", "3", "--workers", "1")
    assert run_duel(*arguments, "--seed", "3", "--workers", "2") == single_process
    assert run_duel(*arguments, "--seed", "4")["interval"] != single_process["interval"]
    assert single_process["a_score"] == pytest.approx((single_process["a_village"] + single_process["a_wolves"]) / 2)
    assert 0.5 < single_process["interval"][0] < single_process["a_score"] < single_process["interval"][1] <= 1


def test_board_option_sets_the_board(run_duel):
    arguments = ("builtin", "textbook", "--games", "3", "--seed", "1")
    result = run_duel(*arguments, "--board", "white-wolf-king-12")
    assert (result["board"], result["games"], result["fallbacks"]) == ("white-wolf-king-12", 6, 0)


def test_swapping_the_players_mirrors_the_result(run_duel):
    forward, reverse = run_duel("textbook", "random", "--games", "30"), run_duel("random", "textbook", "--games", "30")
    assert forward["a_village"] == pytest.approx(1 - reverse["a_wolves"])
    assert forward["a_wolves"] == pytest.approx(1 - reverse["a_village"])


def test_interval_of_one_deal_is_wide():
    low, high = summarize_results(
        list(Duel(get_player_factory("textbook"), get_player_factory("random")).play_deals(1))
    )["interval"]
    assert high - low > 0.5


def test_python_player_cannot_corrupt_game_state_or_json_output(run_duel):
    external, plain = (
        run_duel(f"{EXTERNAL_PLAYERS}:MutatingPlayer", "textbook", "--games", "5"),
        run_duel("random", "textbook", "--games", "5"),
    )
    assert external | {"a": "random"} == plain
    assert external["fallbacks"] == 0


def test_exceptions_and_illegal_moves_are_reported_as_fallbacks(run_duel):
    result = run_duel("random", f"{EXTERNAL_PLAYERS}:FailingPlayer", "--games", "3")
    reasons = result["fallback_reasons"]
    assert [(row["player"], row["reason"].split(":")[0]) for row in reasons] == [("b", "KeyError"), ("b", "bad_move")]
    assert result["fallbacks"] == sum(row["count"] for row in reasons)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nobody", "random"], "no player 'nobody'"),
        (["python:json", "random"], "python:module:Class"),
        (["python:no_such_module:Player", "random"], "ModuleNotFoundError"),
        ([f"{EXTERNAL_PLAYERS}:NoSeedPlayer", "random"], "seed"),
        (["random", "random", "--board", "standard-99"], "standard-99"),
        (["random", "random", "--games", "0"], "--games"),
        (["random", "random", "--rules", "house"], "classic or club"),
        (["random", "random", "--rules", '{"guard": true}'], "guard"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("duel", *arguments)
