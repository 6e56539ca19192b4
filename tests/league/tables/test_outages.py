"""How the command processor handles database outages and game faults."""

import time
from functools import partial

import pytest
from django import db

from bidding.services import create_match
from league.leagues.services import create_league, join_league
from league.ratings.models import Result
from league.tables import step_log
from league.tables.live import commands
from league.tables.live.batch import QueuedCommand, commit_batch
from league.tables.live.command_processor import command_processor
from league.tables.live.game_session import GameSession
from league.tables.live.scheduler import SchedulerPass
from tests.tables import open_table


def create_raising_stub(error):
    def raise_error(*_arguments):
        raise error

    return raise_error


@pytest.mark.parametrize(
    "error",
    [
        db.InternalError("cannot execute INSERT in a read-only transaction"),
        db.DatabaseError("database disk image is malformed"),
        db.ProgrammingError('relation "tables_step" does not exist'),
    ],
)
@pytest.mark.parametrize(("target", "attribute"), [(step_log, "append_steps"), (GameSession, "get_or_create_bot")])
def test_database_outage_causes_no_fault_or_turn_timeout(monkeypatch, error, target, attribute):
    game = open_table(None, human_seat=0)
    game.refresh_from_db()
    command_processor.sessions.clear()
    with monkeypatch.context() as patch:
        patch.setattr(target, attribute, create_raising_stub(error))
        for elapsed_seconds in (100, 200, 300):
            command_processor.process_due_games(time.time() + elapsed_seconds)
    command_processor.process_due_games(time.time() + 400)
    step_count = game.step_count
    game.refresh_from_db()
    assert not game.fault
    assert game.step_count > step_count
    assert "timeout" not in {step.action for step in step_log.read_steps(game)}


def test_fault_is_logged_without_exception_message(monkeypatch, caplog):
    game = open_table(None, human_seat=0)
    monkeypatch.setattr(step_log, "append_steps", create_raising_stub(KeyError("seat 4 is the seer")))
    command_processor.process_due_games(time.time() + 100)
    game.refresh_from_db()
    assert "KeyError" in game.fault
    assert str(game.id) in caplog.text
    assert "seer" not in caplog.text + game.fault


def test_games_ending_in_one_batch_lock_ladders_in_fixed_order(alice):
    """Two processes that locked them in arrival order could deadlock."""
    leagues = [create_league(slug) for slug in ("one", "two", "three")]
    for league in leagues:
        join_league(league, alice)
    games = [create_match(alice, {"league": league.slug, "bot": "master"}) for league in reversed(leagues)]
    resign = partial(commands.apply_move, seat=2, move={"action": "forfeit"})
    commit_batch([QueuedCommand(game.id, resign) for game in games], {}, SchedulerPass(time.time()))
    assert [result.ladder.league for result in Result.objects.order_by("pk")] == leagues
