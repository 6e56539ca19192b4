"""The writer loop, run on simulated clocks, through downtime and steps of the system clock."""

import time
from types import SimpleNamespace

import pytest

from bidding.services import create_match
from league.tables.live import command_processor as processor_module
from league.tables.live.command_processor import CommandProcessor
from league.tables.services import join_game
from moontable import health
from tests.tables import NO_PAUSES, open_table, set_league_settings


class SimulatedServer:
    """Runs the writer loop in the test's thread. Waiting for commands advances the clocks."""

    def __init__(self, monkeypatch):
        self.now, self.monotonic_now = time.time(), time.monotonic()
        clocks = SimpleNamespace(time=lambda: self.now, monotonic=lambda: self.monotonic_now)
        monkeypatch.setattr(processor_module, "time", clocks)
        monkeypatch.setattr(health, "time", clocks)
        monkeypatch.setattr(CommandProcessor, "_run_writer_loop", lambda processor: None)
        self.restart(downtime_seconds=0)
        self.processor.uptime.up_since = self.now - 60
        self.processor.uptime.healthy_at = self.monotonic_now

    def restart(self, downtime_seconds):
        self.advance_clocks(downtime_seconds)
        self.processor = CommandProcessor()
        self.processor._queue.take_batch = self.advance_clocks
        self.processor.start()

    def advance_clocks(self, seconds):
        self.now += seconds + 0.001
        self.monotonic_now += seconds + 0.001
        return []

    def run_for(self, seconds):
        stop_at = self.monotonic_now + seconds
        while self.monotonic_now < stop_at:
            self.processor._run_writer_iteration()


@pytest.fixture
def start_server(monkeypatch, settings):
    settings.REDIS_URL = ""
    return lambda: SimulatedServer(monkeypatch)


@pytest.fixture(params=["solo", "shared", "window", "duel"])
def game(request, alice, bob):
    """A game whose first deadline is 40 seconds away."""
    set_league_settings(solo=40, timeout=40, pack_window=40)
    if request.param == "duel":
        return create_match(alice, {"bot": "even", "max_think_seconds": 40, "min_think_seconds": 0})
    if request.param != "window":
        set_league_settings(**NO_PAUSES)
    if request.param == "solo":
        return open_table(alice, human_seat=4)
    table = open_table(alice, human_seat=4, open_seats=1)
    join_game(bob, table)
    return table


def has_deadline_passed(game):
    return game.steps.filter(action__in=["timeout", "away", "resume"]).exists()


@pytest.mark.parametrize("downtime_seconds", [8, 45, 86_400])
def test_downtime_does_not_count_against_player(game, start_server, downtime_seconds):
    server = start_server()
    server.restart(downtime_seconds)
    server.run_for(38)
    assert not has_deadline_passed(game)
    server.run_for(45)
    assert has_deadline_passed(game)


@pytest.mark.parametrize("step_seconds", [-3600, 3600])
def test_clock_step_neither_freezes_nor_forfeits_game(game, start_server, step_seconds):
    server = start_server()
    server.run_for(2)
    server.now += step_seconds
    server.run_for(38)
    assert not has_deadline_passed(game)
    server.run_for(6)
    assert has_deadline_passed(game)


def test_clock_set_back_during_downtime_does_not_freeze_game(game, start_server):
    server = start_server()
    server.now -= 3600
    server.restart(downtime_seconds=0)
    server.run_for(44)
    assert has_deadline_passed(game)


def test_frequent_restarts_cannot_postpone_long_deadline_indefinitely(alice, start_server):
    set_league_settings(solo=100, **NO_PAUSES)
    game, server = open_table(alice, human_seat=4), start_server()
    for _ in range(2):
        server.run_for(10)
        server.restart(downtime_seconds=0)
        server.run_for(95)
    assert has_deadline_passed(game)


def test_healthz_detects_stalled_loop_after_clock_is_set_back(start_server, monkeypatch):
    server = start_server()
    monkeypatch.setattr(health, "command_processor", server.processor)
    server.now -= 3600
    server.run_for(15)
    assert health.healthz().status_code == 200
    server.now -= 3600
    server.advance_clocks(15)
    assert health.healthz().status_code == 503
