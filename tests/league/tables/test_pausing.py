"""The host's pause."""

from datetime import datetime

import pytest

from league.errors import ServiceError
from league.tables.live.command_processor import command_processor
from league.tables.live.commands import SUSPENSION_LIMITS
from league.tables.services import join_game, set_paused, submit_move
from tests.moontable.secrecy.fake_clock import FakeClock
from tests.tables import get_view, open_table, set_league_settings


@pytest.fixture
def clock(db, monkeypatch):
    return FakeClock(monkeypatch)


@pytest.fixture
def game(clock, alice, bob):
    """A rated game in its first night window, in which the host is the seer."""
    set_league_settings(lineup="textbook")
    game = open_table(alice, human_seat=4, open_seats=1)
    join_game(bob, game)
    game.refresh_from_db()
    return game


def test_pause_rejects_moves_alike_and_keeps_the_remaining_time(game, clock, alice, bob):
    window_end, turn_id = get_view(game)["window_ends_at"], get_view(game, 4)["turn"]["id"]
    move = {"action": "seer", "target": 1, "turn": turn_id}
    with pytest.raises(ServiceError, match="Only the host"):
        set_paused(bob, game, is_paused=True)
    clock.advance_to(5)
    set_paused(alice, game, is_paused=True)
    assert len({get_view(game, viewer)["paused_until"] for viewer in range(10)}) == 1
    for rejected_move in (move, {"action": "kill", "target": 1}, {"action": "vote", "turn": 99}):
        with pytest.raises(ServiceError, match="paused the game"):
            submit_move(game.id, 4, rejected_move)
    clock.advance_to(125)
    command_processor.sessions.clear()  # As after a restart.
    set_paused(alice, game, is_paused=False)
    view = get_view(game)
    assert "paused_until" not in view
    assert (datetime.fromisoformat(view["window_ends_at"]) - datetime.fromisoformat(window_end)).total_seconds() == 120
    submit_move(game.id, 4, move)


def test_rated_game_resumes_by_itself_and_runs_out_of_pauses(game, clock, alice):
    max_count, seconds = SUSPENSION_LIMITS[True]
    for number in range(max_count):
        set_paused(alice, game, is_paused=True)
        clock.advance_to((number + 1) * (seconds + 1) - 2)
        set_paused(alice, game, is_paused=True)  # It does not extend the pause.
        clock.advance_to((number + 1) * (seconds + 1))
        assert "paused_until" not in get_view(game)
    with pytest.raises(ServiceError, match="all of its pauses"):
        set_paused(alice, game, is_paused=True)
