"""The single writer of steps in a process. Commands queued during a commit are batched into the next transaction."""

import asyncio
import logging
import math
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import F
from django.utils.translation import gettext_lazy as _

from league.callers import current_caller
from league.errors import ServiceError, Unavailable
from league.fair_scheduling import FairExecutor
from league.tables import step_log
from league.tables.errors import GameNotFound
from league.tables.live.batch import Command, QueuedCommand, commit_batch, trigger_scheduler
from league.tables.live.bot_tasks import BotTask
from league.tables.live.command_queue import CommandQueue
from league.tables.live.game_session import GameSession
from league.tables.live.outages import OUTAGE_ERRORS, UptimeTracker, format_error_location, is_outage
from league.tables.live.scheduler import MAX_CLOCK_SKEW_SECONDS, SchedulerPass
from league.tables.live.subscriptions import subscriptions
from league.tables.live.write_lock import WriteLockPoller
from league.tables.models import Game, Revocation
from league.tables.snapshot import Snapshot
lazy from league.tables.live.pubsub import RedisPubSub

logger = logging.getLogger(__name__)

MAX_DUE_GAMES_PER_BATCH = 100
POLL_INTERVAL_SECONDS = 0.5
# Games that fall due within this interval share one query and one commit.
MIN_SCHEDULER_INTERVAL_SECONDS = 0.04
# The process that last served a game has its session cached, so other processes wait this long past `due_at`.
OWNER_PRIORITY_SECONDS = 1
SESSION_IDLE_TIMEOUT_SECONDS = 600
MAX_CACHED_SESSIONS = 2000
REVOCATION_LOOKBACK_SECONDS = 10
# The delay before a command is retried if another transaction held its game's lock.
LOCK_RETRY_SECONDS = 0.005

# Fast bots compute one move at a time. The extra threads keep callers who wait for CPU time from delaying others.
_fast_bot_pool = FairExecutor("fast-bot", max_threads=4, max_threads_per_caller=1)
_slow_bot_pool = FairExecutor("bot", max_threads=256, max_threads_per_caller=32, is_io_bound=True)


class CommandProcessor:
    """After `start`, a writer thread runs commands and the scheduler. Until then, commands run in the caller."""

    def __init__(self) -> None:
        self.sessions: dict[UUID, GameSession] = {}
        self.uptime = UptimeTracker()
        # These three are monotonic; `_next_due_at` is in Unix seconds.
        self.started_at = self._last_polled_at = self._last_scheduled_at = -math.inf
        self._next_due_at = 0.0
        self._has_writer_thread = False
        self._queue = CommandQueue()
        self._deferred_commands: list[QueuedCommand] = []
        # Running games that moved after this time must be checked for clocks that lie in the future.
        self._recheck_games_after: float | None = None
        self._lock = threading.RLock()
        self._slow_bot_tasks: dict[tuple[UUID, int], BotTask] = {}
        self._pubsub: RedisPubSub | None = None

    def start(self) -> None:
        self._has_writer_thread, self.started_at = True, time.monotonic()
        self._recheck_games_after = time.time() + MAX_CLOCK_SKEW_SECONDS
        if settings.REDIS_URL:
            self._pubsub = RedisPubSub(settings.REDIS_URL, self._handle_remote_change)
        threading.Thread(target=self._run_writer_loop, name="command-processor", daemon=True).start()

    def execute(self, game_id: UUID, command: Command | None = None) -> Snapshot:
        """Run `command` and return the committed snapshot. Do not call it inside a transaction."""
        if self._has_writer_thread and connection.in_atomic_block:
            raise RuntimeError("execute() was called inside a transaction, which would deadlock the writer thread.")
        future: Future[Snapshot] = Future()
        queued = QueuedCommand(game_id, command, future)
        if self._has_writer_thread:
            self._queue.put_command(current_caller.get(), queued)
        elif self._process_in_caller([queued], time.time()) and not future.exception():
            return self.execute(game_id)  # Bots have moved since the command's snapshot.
        return future.result()

    def execute_async(self, game_id: UUID, command: Command | None = None) -> asyncio.Future[Snapshot]:
        subscriptions.loop = asyncio.get_running_loop()
        future: asyncio.Future[Snapshot] = subscriptions.loop.create_future()
        self._queue.put_command(current_caller.get(), QueuedCommand(game_id, command, future))
        return future

    def notify_changed(self, game_id: UUID) -> None:
        """Reload and schedule a game whose rows were changed outside the step log."""
        queued = QueuedCommand(game_id, trigger_scheduler)
        if self._has_writer_thread:
            transaction.on_commit(partial(self._queue.put_command, current_caller.get(), queued))
        else:
            self._process_in_caller([queued], time.time())

    def get_cached_snapshot(self, game_id: UUID) -> Snapshot | None:
        session = self.sessions.get(game_id)
        return session.snapshot if session else None

    def process_due_games(self, now: float) -> None:
        """Run one scheduler iteration, with `now` as the current time."""
        self._process_in_caller(self._list_due_commands(now), now)

    def _process_in_caller(self, batch: Sequence[QueuedCommand], now: float) -> bool:
        """Commit `batch`, then play fast bots until none is due. Return whether any played after that commit."""
        tasks = deque(self._process_batch(batch, now))
        has_bot_moves = bool(tasks)
        while tasks:
            if queued := _compute_fast_bot_command(tasks.popleft()):
                tasks += self._process_batch([queued], now)
        return has_bot_moves

    def _handle_remote_change(self, game_id: UUID) -> None:
        # An outdated session would make a read slower after a secret move than before it.
        if game_id in subscriptions.versions or game_id in self.sessions:
            self._queue.put_command(None, QueuedCommand(game_id))

    def _run_writer_loop(self) -> None:
        if connection.vendor == "sqlite":
            connection.execute_wrappers.append(WriteLockPoller())
        while True:
            self._run_writer_iteration()

    def _run_writer_iteration(self) -> None:
        batch = self._wait_for_commands()
        now, monotonic_now = time.time(), time.monotonic()
        if self.uptime.observe_clocks(now, monotonic_now) < 0:
            self._recheck_games_after = 0
        try:
            if self._recheck_games_after is not None:
                self._mark_games_due(self._recheck_games_after, now)
            if monotonic_now >= self._last_polled_at + POLL_INTERVAL_SECONDS:
                self._evict_sessions(monotonic_now)
                batch += self._poll_remote_changes(now)
                self._last_polled_at = monotonic_now
            if is_scheduler_due := self._get_scheduler_delay() <= 0:
                self._last_scheduled_at = monotonic_now
                batch += self._list_due_commands(now)
            for task in self._process_batch(batch, now):
                _fast_bot_pool.submit_for(task.session.bot_caller, partial(self._run_fast_bot_task, task))
            if is_scheduler_due:
                self.uptime.record_iteration(monotonic_now)
        except Exception as error:
            self._fail_batch(batch, error)
            time.sleep(POLL_INTERVAL_SECONDS)

    def _wait_for_commands(self) -> list[QueuedCommand]:
        """Return the queued commands, or an empty list when the scheduler or the poll is due."""
        deferred_commands, self._deferred_commands = self._deferred_commands, []
        timeout_seconds = min(
            self._get_scheduler_delay(),
            self._last_polled_at + POLL_INTERVAL_SECONDS - time.monotonic(),
            LOCK_RETRY_SECONDS if deferred_commands else math.inf,
        )
        return deferred_commands + self._queue.take_batch(max(0, timeout_seconds))

    def _get_scheduler_delay(self) -> float:
        interval_end = self._last_scheduled_at + MIN_SCHEDULER_INTERVAL_SECONDS
        return max(self._next_due_at - time.time(), interval_end - time.monotonic())

    def _mark_games_due(self, moved_after: float, now: float) -> None:
        """Have the scheduler visit running games, because the system clock may have been set back."""
        games = Game.objects.filter(due_at__gt=now, moved_at__gt=moved_after)
        if games.exists():
            games.update(due_at=now)
        with self._lock:
            self.sessions.clear()  # Their copies of `due_at` are outdated.
        self._recheck_games_after, self._next_due_at = None, now

    def _list_due_commands(self, now: float) -> list[QueuedCommand]:
        """Return a scheduler command for each due game, and update `_next_due_at`."""
        self._next_due_at = now + POLL_INTERVAL_SECONDS
        batch = []
        for game_id, step_count, due_at in step_log.list_due_games(self._next_due_at, MAX_DUE_GAMES_PER_BATCH):
            session = self.sessions.get(game_id)
            is_owner = not self._has_writer_thread or (session is not None and session.last_served_step == step_count)
            if due_at <= (now if is_owner else now - OWNER_PRIORITY_SECONDS):
                batch.append(QueuedCommand(game_id, trigger_scheduler))
            elif is_owner:
                self._next_due_at = min(self._next_due_at, due_at)
        if len(batch) == MAX_DUE_GAMES_PER_BATCH:
            self._next_due_at = now
        return batch

    def _evict_sessions(self, monotonic_now: float) -> None:
        """Drop idle sessions, and the least recently used ones beyond `MAX_CACHED_SESSIONS`."""
        sessions = sorted(self.sessions.values(), key=lambda session: session.last_used_at, reverse=True)
        for index, session in enumerate(sessions):
            if index >= MAX_CACHED_SESSIONS or session.last_used_at < monotonic_now - SESSION_IDLE_TIMEOUT_SECONDS:
                del self.sessions[session.game.id]

    def _poll_remote_changes(self, now: float) -> list[QueuedCommand]:
        """Apply revocations, and return a read for each stale subscribed game. Pub/sub may be off or lose messages."""
        versions = dict(subscriptions.versions)
        cached_ids = versions.keys() & self.sessions.keys()
        versions |= {game_id: self.sessions[game_id].game.version for game_id in cached_ids}
        stale_ids = step_log.find_stale_games(versions)
        recent_period = (now - REVOCATION_LOOKBACK_SECONDS, now + MAX_CLOCK_SKEW_SECONDS)
        if versions and (revocations := list(Revocation.objects.filter(at__range=recent_period))):
            _call_in_event_loop(subscriptions.revoke_matching, revocations)
        return [QueuedCommand(game_id) for game_id in stale_ids]

    def _process_batch(self, batch: Sequence[QueuedCommand], now: float) -> list[BotTask]:
        """Return the tasks of fast bots, which the caller must run."""
        if not batch:
            return []
        with self._lock:
            scheduler = SchedulerPass(now, self.uptime.up_since if self._has_writer_thread else 0, self._slow_bot_tasks)
            scheduler.runs_fast_bots_inline = connection.in_atomic_block
            try:
                snapshots = commit_batch(batch, self.sessions, scheduler, skip_locked=self._has_writer_thread)
            except Exception as error:
                if not is_outage(error):
                    return self._isolate_fault(batch, now, error)
                self._fail_batch(batch, error)
                self._next_due_at = now + POLL_INTERVAL_SECONDS
                return []
            self._deferred_commands += [queued for queued in batch if queued.is_deferred]
            self._publish_results([queued for queued in batch if not queued.is_deferred], snapshots, now)
            for task in scheduler.new_tasks:
                if task.is_slow:
                    self._slow_bot_tasks[task.key] = task
                    _slow_bot_pool.submit_for(task.session.bot_caller, partial(self._run_slow_bot_task, task))
            return [task for task in scheduler.new_tasks if not task.is_slow]

    def _isolate_fault(self, batch: Sequence[QueuedCommand], now: float, error: Exception) -> list[BotTask]:
        """Retry each command in its own transaction, so that only the one that raises fails."""
        self._discard_sessions(batch)
        if len(batch) > 1:
            return [task for queued in batch for task in self._process_batch([queued], now)]
        queued, fault = batch[0], format_error_location(error)
        logger.error("Game %s raised %s\n%s", queued.game_id, fault, "".join(traceback.format_tb(error.__traceback__)))
        queued.error = Unavailable("fault", _("The server met a fault with this game. Nothing was changed."))
        _deliver_results(batch, {})
        # An exception from a player's command does not set `fault`, or a crafted move could stop the game.
        if queued.command is None or queued.future is None:
            games = Game.objects.filter(pk=queued.game_id, status=Game.Status.RUNNING, fault="")
            games.update(fault=fault, due_at=None, revision=F("revision") + 1)
        return []

    def _fail_batch(self, batch: Sequence[QueuedCommand], error: Exception) -> None:
        self.uptime.record_failure(error)
        self._discard_sessions(batch)
        if not connection.in_atomic_block:
            connection.close()
        for queued in batch:
            queued.error = Unavailable(
                "not_stored",
                _("The server could not store this: its disk may be full, or its database unavailable."),
            )
        _deliver_results(batch, {})

    def _discard_sessions(self, batch: Sequence[QueuedCommand]) -> None:
        for queued in batch:
            self.sessions.pop(queued.game_id, None)

    def _publish_results(self, batch: Sequence[QueuedCommand], snapshots: dict[UUID, Snapshot], now: float) -> None:
        for game_id in snapshots:
            session = self.sessions.get(game_id)
            if session and session.game.due_at and session.last_served_step == session.game.step_count:
                # A game that is still due is leased by another process. Avoid a busy loop on it.
                due_at = now + POLL_INTERVAL_SECONDS if session.game.due_at <= now else session.game.due_at
                self._next_due_at = min(self._next_due_at, due_at)
        _deliver_results(batch, snapshots)
        if deleted_ids := {queued.game_id for queued in batch if isinstance(queued.error, GameNotFound)}:
            _call_in_event_loop(subscriptions.revoke_matching, [], deleted_ids)
        if self._pubsub and (changed_ids := {queued.game_id for queued in batch if queued.command}):
            self._pubsub.publish_changes(changed_ids)

    def _run_fast_bot_task(self, task: BotTask) -> None:
        if queued := _compute_fast_bot_command(task):
            self._queue.put_command(current_caller.get(), queued)

    def _run_slow_bot_task(self, task: BotTask) -> None:
        def unregister_task() -> None:
            with self._lock:
                if self._slow_bot_tasks.get(task.key) is task:
                    del self._slow_bot_tasks[task.key]

        def apply_result(session: GameSession, now: float) -> None:
            unregister_task()
            task.apply_moves(session, now, moves=moves)

        if self._slow_bot_tasks.get(task.key) is not task:  # Its turn closed while it was queued.
            return
        try:
            moves = task.compute_moves()
            self.execute(task.session.game.id, apply_result)
        except ServiceError, Error, MemoryError:
            # Either the game is over, or the lease will expire and the turn will be retried.
            unregister_task()
        finally:
            connection.close()


def _compute_fast_bot_command(task: BotTask) -> QueuedCommand | None:
    """Return the command that applies the moves of `task`, or None in an outage."""
    try:
        return QueuedCommand(task.session.game.id, partial(task.apply_moves, moves=task.compute_moves()))
    except OUTAGE_ERRORS:
        connection.close()
        return None


def _call_in_event_loop(callback: Callable[..., None], *arguments: Any) -> None:
    if subscriptions.loop and not subscriptions.loop.is_closed():
        subscriptions.loop.call_soon_threadsafe(callback, *arguments)


def _deliver_results(batch: Sequence[QueuedCommand], snapshots: dict[UUID, Snapshot]) -> None:
    _resolve_futures([queued for queued in batch if isinstance(queued.future, Future)], snapshots)
    async_commands = [queued for queued in batch if isinstance(queued.future, asyncio.Future)]
    _call_in_event_loop(_deliver_async_results, async_commands, snapshots)


def _deliver_async_results(batch: Sequence[QueuedCommand], snapshots: dict[UUID, Snapshot]) -> None:
    # Futures resolve first, so that a move's acknowledgement and the resulting view share one frame.
    _resolve_futures(batch, snapshots)
    subscriptions.deliver_snapshots(snapshots.values())


def _resolve_futures(batch: Sequence[QueuedCommand], snapshots: dict[UUID, Snapshot]) -> None:
    for queued in batch:
        if queued.future is None or queued.future.done():
            continue
        if queued.error:
            queued.future.set_exception(queued.error)
        else:
            queued.future.set_result(snapshots[queued.game_id])


command_processor = CommandProcessor()
