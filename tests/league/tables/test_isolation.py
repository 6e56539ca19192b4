"""One caller's work is bounded, is queued apart from others', and stays out of the write lock."""

import asyncio
import threading
import time
from concurrent.futures import Future
from functools import partial

import pytest
from django.db import connection, transaction

from league import callers
from league.accounts.services import create_agent
from league.cpu_budget import cpu_budget
from league.errors import Conflict, TooManyRequests
from league.fair_scheduling import FairExecutor, QueueFull
from league.tables.live import command_processor as processor_module
from league.tables.live import command_queue
from league.tables.live.batch import QueuedCommand, commit_batch, trigger_scheduler
from league.tables.live.command_processor import CommandProcessor
from league.tables.live.scheduler import SchedulerPass
from league.tables.long_polling import wait_for_update
from league.tables.models import Game
from league.tables.selectors import create_subscription
from league.tables.services import submit_move
from tests.tables import get_view, open_table, play_game
from werewolf.web.game_type import WEREWOLF


@pytest.fixture
def unblock():
    event = threading.Event()
    yield event
    event.set()


def test_executor_serves_callers_in_rotation(unblock):
    executor, order = FairExecutor("test", max_threads=1, max_threads_per_caller=1), []
    executor.submit_for("blocker", unblock.wait)
    futures = [executor.submit_for(caller, partial(order.append, caller)) for caller in "aaabbc"]
    unblock.set()
    for future in futures:
        future.result(30)
    assert "".join(order) == "abcaba"


def test_executor_limits_threads_and_queue_of_one_caller(unblock):
    executor = FairExecutor("test", max_threads=3, max_threads_per_caller=2, max_cost_per_caller=5)
    started = threading.Semaphore(0)
    for _ in range(2):
        executor.submit_for("a", lambda: (started.release(), unblock.wait()))
        assert started.acquire(timeout=30)
    queued = executor.submit_for("a", str, cost=5)
    with pytest.raises(QueueFull):
        executor.submit_for("a", str)
    assert executor.submit_for("b", callers.current_caller.get).result(30) == "b"
    assert not queued.done()
    unblock.set()
    assert queued.result(30) == ""


def test_heavy_caller_gets_two_threads(unblock):
    executor, started = FairExecutor("test", max_threads=4, max_threads_per_caller=4), threading.Semaphore(0)
    cpu_budget.charge_caller("heavy", 1e30)
    for _ in range(2):
        executor.submit_for("heavy", lambda: (started.release(), unblock.wait()))
        assert started.acquire(timeout=30)
    queued = executor.submit_for("heavy", str)
    executor.submit_for("b", str).result(30)
    assert not queued.done()


def test_command_batch_holds_bounded_share_of_one_callers_backlog():
    queue = command_queue.CommandQueue()
    for _ in range(command_queue.MAX_QUEUED_COMMANDS_PER_CALLER):
        queue.put_command("a", QueuedCommand("game of a", future=Future()))
    with pytest.raises(QueueFull):
        queue.put_command("a", QueuedCommand("game of a", future=Future()))
    queue.put_command("b", QueuedCommand("game of b", future=Future()))
    game_ids = [queued.game_id for queued in queue.take_batch(0)]
    assert (game_ids.index("game of b"), len(game_ids)) == (1, command_queue.MAX_BATCH_SIZE_PER_CALLER + 1)


def test_caller_is_person_once_verified_and_otherwise_network(monkeypatch):
    def build_scope(address, token=b""):
        return {"client": (address, 1), "headers": [(b"authorization", token)] if token else []}

    monkeypatch.setattr(callers, "MAX_KNOWN_CREDENTIALS", 2)
    assert callers.identify_caller(build_scope("2001:db8::1")) == callers.identify_caller(build_scope("2001:db8::2"))
    scopes = [build_scope("192.0.2.1", token) for token in (b"first", b"second", b"third")]
    for scope in scopes:
        callers.remember_caller(scope, 7)
    assert [callers.identify_caller(scope) for scope in scopes] == [("192.0.2.1", "unverified"), 7, 7]
    callers.remember_caller(scopes[2], None)
    assert callers.identify_caller(scopes[2]) != 7


def test_long_polls_are_limited_for_person_and_agents_together(alice, bob, settings):
    settings.LONG_POLLS_PER_ACCOUNT = 1
    game = open_table(alice, open_seats=1)
    held, over_limit, other = (
        create_subscription(account, game.id, WEREWOLF.key) for account in (alice, create_agent(alice, "helper"), bob)
    )

    async def poll():
        held_task = asyncio.create_task(wait_for_update(held, 0, 60))
        await asyncio.sleep(0)
        with pytest.raises(TooManyRequests):
            await wait_for_update(over_limit, 0, 0)
        await wait_for_update(other, 0, 0)
        held_task.cancel()
        await asyncio.wait([held_task])
        await wait_for_update(over_limit, 0, 0)

    # Playwright may already be running an event loop in this thread.
    executor = FairExecutor("test", max_threads=1, max_threads_per_caller=1)
    executor.submit(asyncio.run, poll()).result(30)


def test_session_cache_is_bounded(alice, monkeypatch):
    monkeypatch.setattr(processor_module, "MAX_CACHED_SESSIONS", 2)
    processor, games = CommandProcessor(), [open_table(alice) for _ in range(3)]
    for game in games:
        processor.execute(game.id)
    processor._evict_sessions(time.monotonic())
    assert processor.sessions.keys() == {games[1].id, games[2].id}


def test_only_speech_for_open_turn_is_parsed(alice, monkeypatch):
    game = open_table(alice, human_seat=7, pace="instant")
    play_game(game, until=lambda game: "speech" in (get_view(game, 7)["turn"] or {}).get("actions", ()))
    speech = {"action": "speech", "text": "I am the seer.", "turn": get_view(game, 7)["turn"]["id"]}
    parsed_texts, prepare_move = [], WEREWOLF.prepare_move
    monkeypatch.setattr(
        WEREWOLF, "prepare_move", lambda view, move: parsed_texts.append(move["text"]) or prepare_move(view, move)
    )
    with pytest.raises(Conflict):
        submit_move(game.id, 7, {**speech, "turn": 9999})
    assert not parsed_texts
    for _ in range(2):
        submit_move(game.id, 7, speech)
    assert parsed_texts.count(speech["text"]) == 1


def test_bots_play_whole_game_outside_transactions(transactional_db, monkeypatch):
    transaction_states, create_bot = set(), WEREWOLF.create_bot

    class ObservedBot:
        def __init__(self, *arguments):
            self.bot = create_bot(*arguments)

        def act(self, view):
            transaction_states.add(connection.in_atomic_block)
            return self.bot.act(view)

    monkeypatch.setattr(WEREWOLF, "create_bot", ObservedBot)
    game = open_table(None, human_seat=0, pace="instant")
    game.refresh_from_db()
    assert (game.status, transaction_states) == ("finished", {False})


if connection.features.has_select_for_update:

    def test_writer_defers_locked_game_and_serves_others(transactional_db, alice, unblock):
        locked_game, free_game = open_table(alice), open_table(alice)
        is_locked = threading.Event()

        def hold_lock():
            with transaction.atomic():
                Game.objects.select_for_update().get(pk=locked_game.pk)
                is_locked.set()
                unblock.wait(30)
            connection.close()

        thread = threading.Thread(target=hold_lock)
        thread.start()
        assert is_locked.wait(30)
        batch = [QueuedCommand(game.id, trigger_scheduler) for game in (locked_game, free_game)]
        snapshots = commit_batch(batch, {}, SchedulerPass(time.time()), skip_locked=True)
        unblock.set()
        thread.join()
        assert [(queued.is_deferred, queued.error) for queued in batch] == [(True, None), (False, None)]
        assert list(snapshots) == [free_game.id]
