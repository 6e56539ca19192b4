"""`evolve`, `knowledge learn`, and the generations that they make."""

import json
import os
import signal
import subprocess
import sys
from datetime import timedelta
from functools import partial

import pytest
from django.core.management import CommandError
from django.utils import timezone

from league.errors import NotFound
from league.leagues.models import League
from league.tables.models import Game
from tests.server_process import build_process_environment, wait_until
from tests.tables import create_finished_game
from tests.werewolf.knowledge.commands import run_command
from werewolf.knowledge.models import Generation, KnowledgeBase, Training
from werewolf.knowledge.services import generations
from werewolf.knowledge.services.players import load_parameters_by_name
from werewolf.knowledge.services.queues import get_or_create_training
from werewolf.knowledge.services.review_lessons import reset_knowledge_base
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.knowledge.services.training import run_training
from werewolf.players import make_player
from werewolf.players.builtin import ModelParameters
from werewolf.players.training import train
from werewolf.records import to_record
from werewolf.rules import load_board
from werewolf.web.selectors import replay_table

pytestmark = pytest.mark.django_db
needs_commits = pytest.mark.django_db(transaction=True)


def run_evolve(slug, games, *extra_arguments):
    return run_command("evolve", slug, "--games", games, "--workers", 1, *extra_arguments)


def train_from_blank(games, seed=0):
    return list(train(ModelParameters.blank(), games, seed))[-1].parameters


def call_once_during_training(action):
    """Return a progress callback that calls `action` once, when at least four games are done."""
    pending_actions = [action]
    return lambda done: pending_actions.pop()() if pending_actions and done >= 4 else None


def test_evolve_creates_league_with_playable_generations():
    result = run_evolve("club", 24, "--blank", "--seed", 5)
    assert load_parameters_by_name("club@0") == ModelParameters.blank()
    assert (
        load_parameters_by_name("club")
        == load_parameters_by_name(f"club@{result['generation']}")
        == train_from_blank(24, seed=5)
    )
    assert run_command("duel", "league:club", "league:club@0", "--games", 1, "--seed", 1)["fallbacks"] == 0
    assert not Game.objects.exists()


def test_evolve_trains_on_the_given_board():
    run_evolve("club", 4, "--blank", "--board", "guard-7")
    expected = list(train(ModelParameters.blank(), 4, 0, boards=[load_board("guard-7")]))[-1].parameters
    assert load_parameters_by_name("club") == expected != train_from_blank(4)


def test_knowledge_base_deleted_during_training_raises_service_error():
    training = get_or_create_training(League.objects.get(), 12, 0, "")
    with pytest.raises(NotFound, match="no longer exists"):
        run_training(training, 1, call_once_during_training(KnowledgeBase.objects.all().delete))


def test_python_opponent_output_and_failure_stay_out_of_stdout(tmp_path, monkeypatch, capsys):
    (tmp_path / "chatty.py").write_text("class Bot:\n def __init__(self, seed): print('Hello')\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    assert run_evolve("club", 2, "--against", "python:chatty:Bot")["games"] == 2
    captured = capsys.readouterr()
    assert (captured.out, "no attribute 'act'" in captured.err) == ("", True)


def test_second_run_with_same_seed_continues_deal_sequence():
    run_evolve("club", 6, "--blank")
    assert run_evolve("club", 6, "--blank")["games_learned_from"] == 12
    assert load_parameters_by_name("club") == train_from_blank(12)


@pytest.mark.parametrize(
    "arguments", [("open", 4, "--blank"), ("new", 4, "--against", "nobody"), ("new", -1), ("a b", 4)]
)
def test_invalid_evolve_arguments_change_nothing(arguments):
    generations.get_current_generation_number(League.objects.get())
    with pytest.raises(CommandError):
        run_evolve(*arguments)
    assert (League.objects.count(), Generation.objects.count()) == (1, 1)


@pytest.mark.parametrize(
    "name", ["league:nowhere", "league:open@7", "league:open@x", "league:", "league:open@1" + "0" * 30]
)
def test_unknown_league_or_generation_raises_not_found(name):
    with pytest.raises(NotFound):
        make_player(name)


@needs_commits
@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_resumed_run_produces_same_parameters_as_uninterrupted_run(interruption):
    command = [sys.executable, "-m", "moontable", "evolve", "club", "--games", "100", "--blank", "--workers", "2"]
    # A shell's background jobs inherit SIG_IGN for SIGINT.
    restore_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=build_process_environment(), preexec_fn=restore_sigint, **pipes) as process:
        wait_until(Training.objects.filter(done__gt=0).exists)
        process.send_signal(interruption)
        assert "Traceback" not in process.communicate()[1]
    result = run_evolve("club", 100, "--blank")
    assert 0 < result["resumed_at"] < 100 == result["games_learned_from"]
    assert load_parameters_by_name("club") == train_from_blank(100)


@needs_commits
def test_worker_process_runs_training_and_reviews_concurrently():
    Training.objects.create(league=create_finished_game().league, games=60, in_background=True)
    # Remove `os.nice`, because at low priority the worker could be starved by other tests.
    program = "import os, moontable.cli; del os.nice; moontable.cli.main()"
    command = [sys.executable, "-c", program, "worker", "--until-stdin-closes"]
    with subprocess.Popen(command, env=build_process_environment(), stdin=subprocess.PIPE):
        wait_until(KnowledgeBase.objects.filter(games=61).exists, seconds=120)
    assert load_parameters_by_name("open").game_count == ModelParameters.shipped().game_count + 61


@needs_commits
def test_review_during_training_is_not_overwritten():
    league = create_finished_game().league
    run_training(get_or_create_training(league, 14, 0, ""), 1, call_once_during_training(process_due_reviews))
    assert (
        KnowledgeBase.objects.get().games
        == load_parameters_by_name("open").game_count - ModelParameters.shipped().game_count
        == 15
    )


def test_reset_during_training_is_not_overwritten():
    league = League.objects.get()
    run_training(
        get_or_create_training(league, 12, 0, ""),
        1,
        call_once_during_training(lambda: reset_knowledge_base(league.pk, blank=True)),
    )
    assert load_parameters_by_name("open") == train_from_blank(12)


@needs_commits
def test_learning_from_records_is_atomic_and_skips_repeated_games(tmp_path):
    record = to_record(replay_table(create_finished_game()), "one", "en")
    invalid_record = {**record, "winner": "village" if record["winner"] == "wolves" else "wolves"}
    path = tmp_path / "games.jsonl"
    for lines, expected_message in (([record, invalid_record], "winner"), ([], "no records")):
        path.write_text("\n".join(map(json.dumps, lines)))
        with pytest.raises(CommandError, match=expected_message):
            run_command("knowledge", "learn", "open", path)
    path.write_text(json.dumps(record))
    assert run_command("knowledge", "learn", "open", path) == {"games": 1, "skipped": 0, "generation": 1}
    assert run_command("knowledge", "learn", "open", path) == {"games": 0, "skipped": 1, "generation": 1}
    assert load_parameters_by_name("open").game_count == ModelParameters.shipped().game_count + 1


@needs_commits
@pytest.mark.skipif(sys.platform != "linux", reason="Opening a pipe through /dev/fd requires Linux.")
def test_records_are_learned_from_a_pipe():
    read_descriptor, write_descriptor = os.pipe()
    with os.fdopen(write_descriptor, "w") as pipe:
        json.dump(to_record(replay_table(create_finished_game()), "one", "en"), pipe)
    with os.fdopen(read_descriptor):
        assert run_command("knowledge", "learn", "open", f"/dev/fd/{read_descriptor}")["games"] == 1
    assert load_parameters_by_name("open").game_count == ModelParameters.shipped().game_count + 1


def test_pruning_skips_kept_recent_and_referenced_generations(monkeypatch):
    monkeypatch.setattr(generations, "RETAINED_RECENT_GENERATIONS", 2)
    league = League.objects.get()
    generations.get_or_create_knowledge_base(league, blank=True)
    with generations.lock_knowledge_base(league.pk) as base:
        for _ in range(9):
            generations.add_generation(base, ModelParameters.blank(), Generation.Source.REVIEW, 1)
    Generation.objects.exclude(number=6).update(created_at=timezone.now() - timedelta(hours=1))
    Generation.objects.filter(number=2).update(kept=True)
    for number, status in ((4, "running"), (5, "finished")):
        Game.objects.create(kind="werewolf", league=league, status=status, options={"generation": number})
    generations.prune_generations(base)
    assert sorted(Generation.objects.values_list("number", flat=True)) == [0, 2, 4, 6, 8, 9]
    with pytest.raises(NotFound, match="nearest earlier one is 4"):
        make_player("league:open@5")
