"""A rated game reaches a result, and its players cannot alter who is accountable for it."""

from datetime import timedelta
from functools import partial
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from league.accounts.services import create_agent, delete_account
from league.errors import Forbidden
from league.ratings.services import void_game
from league.tables import periodic_jobs
from league.tables.live import commands
from league.tables.live.command_processor import command_processor
from league.tables.models import Game, Seat
from league.tables.selectors import has_stake
from league.tables.services import edit_game, join_game, leave_game, submit_move
from tests.tables import create_finished_game, get_view, open_table, play_game, run_clock, set_league_settings

ALIVE = {"action": "alive"}


def run_command(game, command, now):
    command_processor.execute(game.id, lambda session, _now: command(session, now))
    game.refresh_from_db()


def let_substitute_play_one_turn(account, game, seat):
    turn_id = get_view(game, seat)["turn"]["id"]
    leave_game(account, game)
    while not game.over and (get_view(game, seat)["turn"] or {}).get("id") == turn_id:
        run_clock(game)
    submit_move(game.id, seat, ALIVE)
    game.refresh_from_db()


def play_until_turn(game, seat):
    return play_game(game, until=lambda game: game.over or get_view(game, seat)["turn"])


@pytest.mark.parametrize("own_move_count", [0, 1])
def test_seat_played_mostly_by_substitute_is_abandoned_despite_alive(alice, own_move_count):
    game = open_table(alice, human_seat=4)
    if own_move_count:
        submit_move(game.id, 4, {"turn": 1, "action": "seer", "target": 1})
    while not play_until_turn(game, 4).over:
        let_substitute_play_one_turn(alice, game, 4)
    assert not get_view(game, 4)["away"]
    assert game.seats.get(number=4).abandoned


def test_short_absence_is_not_abandonment(alice):
    game = open_table(alice, human_seat=4)
    let_substitute_play_one_turn(alice, game, 4)
    assert not play_game(game).seats.get(number=4).abandoned


def test_alive_cannot_extend_solo_turn_past_limits(alice):
    set_league_settings(solo=100, cap=300)
    game = open_table(alice, human_seat=4, pace="instant")
    opened_at = game.steps.get(number=1).at
    for elapsed_seconds in range(50, 500, 50):
        run_command(game, partial(commands.apply_move, seat=4, move=ALIVE), opened_at + elapsed_seconds)
    assert game.due_at == pytest.approx(opened_at + 300, abs=0.01)


def test_alive_cannot_reclaim_expired_turn(alice):
    game = open_table(alice, human_seat=4, pace="instant")
    game.refresh_from_db()

    def leave_and_return(session, now):
        commands.assign_substitute(session, now, seat=4)
        commands.apply_move(session, now, seat=4, move=ALIVE)

    run_command(game, leave_and_return, game.due_at)
    assert game.status == "finished"


def test_deleting_account_finishes_and_rates_its_game(alice, operator):
    game = open_table(alice, human_seat=4, pace="instant")
    delete_account(alice, alice)
    game.refresh_from_db()
    assert (game.status, game.rated, game.seats.get(number=4).abandoned) == ("finished", True, True)


def test_faulted_game_is_retried(alice):
    game = open_table(alice, human_seat=4, pace="instant")
    Game.objects.update(fault="KeyError in move, line 1", due_at=None)
    periodic_jobs.retry_faulted_games()
    game.refresh_from_db()
    assert not game.fault
    assert game.due_at


def test_stake_outlives_deleted_agent(operator, bob):
    agent = create_agent(operator, "operators-agent")
    game = create_finished_game(agent)
    delete_account(agent, operator)
    with pytest.raises(Forbidden):
        void_game(game, operator, "It lost.")
    assert not has_stake(bob, game)


def test_migration_stores_owners_of_started_games(alice, bob):
    started_game, waiting_game = open_table(alice, open_seats=1), open_table(alice, open_seats=1)
    join_game(create_agent(bob, "bobs-agent"), started_game)
    Seat.objects.update(owner=None)
    migration = import_module("league.tables.migrations.0004_fill_seat_owners")
    migration.fill_seat_owners(apps, SimpleNamespace(connection=connection))
    assert set(started_game.seats.values_list("owner", flat=True)) == {alice.pk, bob.pk, None}
    assert not waiting_game.seats.exclude(owner=None).exists()


def test_cleanup_skips_table_that_started_after_its_query(alice, bob, monkeypatch):
    game = open_table(alice, open_seats=1)
    Game.objects.update(created_at=timezone.now() - timedelta(days=2))

    def start_then_lock(game_id):
        join_game(bob, game)
        return edit_game(game_id)

    monkeypatch.setattr(periodic_jobs, "edit_game", start_then_lock)
    periodic_jobs.close_expired_waiting_tables()
    game.refresh_from_db()
    assert game.status == "running"
