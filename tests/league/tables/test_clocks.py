"""Deadlines, substitutes, pauses and slow bots. The current time is a parameter, so no test sleeps."""

import threading
import time
from functools import partial

import pytest
from django.db import OperationalError

from league.errors import ServiceError, Unavailable
from league.moderation import services
from league.tables import step_log
from league.tables.live import commands, scheduler
from league.tables.live.command_processor import CommandProcessor, command_processor
from league.tables.models import Step
from league.tables.services import join_game, leave_game, submit_move
from tests.server_process import wait_until
from tests.tables import NO_PAUSES, get_view, open_table, play_game, run_clock, set_league_settings
from werewolf.web.game_type import WEREWOLF
from werewolf.web.services import skip_to_end


@pytest.fixture
def game(alice, bob):
    """Alice is the seer, on turn in the first night; Bob has seat 9."""
    set_league_settings(**NO_PAUSES)
    bots = dict.fromkeys("1235678", "textbook")
    table = open_table(alice, human_seat=4, open_seats=1, players=bots)
    join_game(bob, table)
    table.refresh_from_db()
    return table


def list_step_actions(game, seat):
    return list(game.steps.filter(seat=seat).order_by("number").values_list("action", flat=True))


def test_turn_times_out_at_its_deadline_and_not_before(game):
    assert game.due_at == pytest.approx(game.started_at.timestamp() + 180, abs=5)
    command_processor.process_due_games(game.due_at - 1)
    assert get_view(game, 4)["turn"]["id"] == 1
    run_clock(game)
    assert list_step_actions(game, 4) == ["timeout"]
    assert get_view(game, 4)["phase"] == "day-sheriff-run"


def test_alive_extends_deadline_up_to_max_turn_seconds(game):
    opened_at = game.due_at - 180
    for elapsed in range(1, 600):
        command_processor.execute(
            game.id,
            lambda session, _, at=opened_at + elapsed: commands.apply_move(
                session, at, seat=4, move={"action": "alive"}
            ),
        )
    game.refresh_from_db()
    assert game.due_at == pytest.approx(opened_at + 600, abs=0.01)
    assert len(list_step_actions(game, 4)) < 60


def test_substitute_takes_seat_after_two_timeouts_until_player_returns(game):
    run_clock(game)
    assert not get_view(game, 4)["away"]
    run_clock(game)
    assert get_view(game, 4)["away"]
    submit_move(game.id, 4, {"action": "alive"})
    assert not get_view(game, 4)["away"]


def test_game_without_active_humans_finishes_with_abandoned_seats(game):
    while not game.over:
        run_clock(game)
    assert game.status == "finished"
    assert game.seats.get(number=4).abandoned


def test_solo_game_has_no_deadline_and_finishes_after_solo_timeout(alice):
    game = open_table(alice, human_seat=4, pace="instant")
    assert get_view(game, 4)["turn"]["deadline"] is None
    run_clock(game)
    assert game.over
    assert game.moved_at - game.started_at.timestamp() == pytest.approx(86_400, abs=5)


def test_deadline_missed_during_downtime_restarts_turn(game):
    restarted_at = game.due_at + 3600
    CommandProcessor().process_due_games(restarted_at)
    game.refresh_from_db()
    assert get_view(game, 4)["turn"]["id"] == 1
    assert game.due_at == pytest.approx(restarted_at + 180, abs=0.01)


def test_pause_lasts_its_minimum_after_all_moves(alice):
    game = open_table(alice, human_seat=7)
    game.refresh_from_db()
    assert get_view(game, 7)["phase"] == "night"
    assert 7 <= game.due_at - game.started_at.timestamp() <= 12
    run_clock(game)
    assert get_view(game, 7)["phase"] == "day-sheriff-run"


def test_skip_to_end_requires_dead_player(alice):
    game = open_table(alice, human_seat=4)
    with pytest.raises(ServiceError, match="alive"):
        skip_to_end(alice, game)
    play_game(game, until=lambda game: 4 not in get_view(game)["alive"])
    skip_to_end(alice, game)
    leave_game(alice, game)
    command_processor.process_due_games(time.time() + 3600)
    game.refresh_from_db()
    assert game.over


def test_operator_can_skip_turn_and_assign_substitute(game, operator):
    services.skip_turns(operator, game)
    assert list_step_actions(game, 4) == ["timeout"]
    services.assign_substitute(operator, game, 4)
    with pytest.raises(ServiceError, match="taken this seat"):
        submit_move(game.id, 4, {"action": "alive"})


def test_two_processors_alternate_on_one_game(game):
    other_processor = CommandProcessor()
    other_processor.execute(game.id)
    submit_move(game.id, 4, {"turn": 1, "action": "seer", "target": 1})
    other_processor.execute(game.id, partial(commands.apply_move, seat=4, move={"turn": 2, "action": "sheriff_run"}))
    with pytest.raises(ServiceError, match="not open"):
        submit_move(game.id, 4, {"turn": 2, "action": "sheriff_not"})
    assert [get_view(game, seat) for seat in range(10)] == [
        CommandProcessor().execute(game.id).get_view(seat) for seat in range(10)
    ]


def test_exception_in_rules_sets_game_fault_and_other_games_continue(game, alice, operator):
    healthy_game = open_table(alice, human_seat=4, open_seats=1)
    join_game(operator, healthy_game)
    game.steps.filter(action="move").update(data='{"action": "nonsense"}')
    healthy_game.refresh_from_db()
    CommandProcessor().process_due_games(healthy_game.due_at)
    game.refresh_from_db()
    assert game.fault
    assert game.due_at is None
    assert "timeout" in healthy_game.steps.values_list("action", flat=True)


def test_failed_commit_rejects_move_and_allows_retry(game, monkeypatch):
    def raise_disk_full(steps_by_game):
        raise OperationalError("database or disk is full")

    move, step_count = {"turn": 1, "action": "seer", "target": 1}, Step.objects.count()
    with monkeypatch.context() as patch:
        patch.setattr(step_log, "append_steps", raise_disk_full)
        with pytest.raises(Unavailable, match="disk may be full"):
            submit_move(game.id, 4, move)
    assert (Step.objects.count(), get_view(game, 4)["turn"]["id"]) == (step_count, 1)
    assert submit_move(game.id, 4, move).get_view(4)["turn"]["id"] == 2


def test_slow_bot_is_called_once_and_late_move_is_dropped(transactional_db, alice, operator, monkeypatch):
    turn_ids, unblock = [], threading.Event()

    class BlockingSeerBot:
        def act(self, view):
            turn_ids.append(view["turn"]["id"])
            unblock.wait(30)
            return {"action": "seer", "target": 1} if view["turn"]["id"] == 1 else {"action": "sheriff_not"}

    create_default_bot = WEREWOLF.create_bot
    monkeypatch.setattr(WEREWOLF, "is_slow_bot", lambda seat: seat.number == 4)
    monkeypatch.setattr(
        WEREWOLF,
        "create_bot",
        lambda game, seat, *others: BlockingSeerBot() if seat.number == 4 else create_default_bot(game, seat, *others),
    )
    game = open_table(alice, human_seat=7, pace="instant")
    wait_until(lambda: turn_ids)
    # Another processor must not take over an unexpired lease.
    CommandProcessor().process_due_games(time.time() + scheduler.LEASE_SECONDS * 0.75)
    assert turn_ids == [1]
    services.skip_turns(operator, game)
    unblock.set()
    wait_until(lambda: "move" in list_step_actions(game, 4))
    assert "check" not in [event["kind"] for event in get_view(game, 4)["events"]]
