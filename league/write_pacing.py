"""Bulk writes as a series of short transactions, between which moves can be committed."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import connection, transaction

from league.cpu_budget import CONTENTION_SECONDS, QUIET_SECONDS, cpu_budget

# The share of the time for which the lock is held: if another connection has written recently, and if none has.
CONTENDED_LOCK_SHARE, IDLE_LOCK_SHARE = 0.2, 0.7
MAX_GAP_SECONDS = 0.25
MAX_PREEMPTIONS = 8


class _Preempted(Exception):
    pass


class WritePacer:
    """SQLite has one write lock and no queue for it: other writers poll, so they need a gap after each transaction."""

    def __init__(self) -> None:
        self._next_start_at = 0.0
        self._data_version: int | None = None
        self._contended_until = 0.0

    @contextmanager
    def open_transaction(self) -> Iterator[None]:
        if not _is_outermost_sqlite_transaction():
            with transaction.atomic():
                yield
            return
        time.sleep(max(0, self._next_start_at - time.monotonic()))
        with transaction.atomic():
            locked_at = time.monotonic()
            lock_share = self._choose_lock_share(locked_at)
            yield
        held_seconds = time.monotonic() - locked_at
        self._next_start_at = time.monotonic() + min(held_seconds * (1 / lock_share - 1), MAX_GAP_SECONDS)

    def _choose_lock_share(self, now: float) -> float:
        # It changes with every commit by another connection, in any process.
        [data_version] = connection.connection.execute("PRAGMA data_version").fetchone()
        if data_version != self._data_version:
            self._data_version, self._contended_until = data_version, now + CONTENTION_SECONDS
        return CONTENDED_LOCK_SHARE if now < self._contended_until else IDLE_LOCK_SHARE

    def run_preemptible[Result](self, write: Callable[[], Result]) -> Result:
        """Call `write` in a transaction that is rolled back and retried if another caller's move needs the lock.

        `write` must change nothing except the database.
        """
        if _is_outermost_sqlite_transaction():
            for _ in range(MAX_PREEMPTIONS):
                with suppress(_Preempted), self.open_transaction(), connection.execute_wrapper(_PreemptionCheck()):
                    return write()
                time.sleep(QUIET_SECONDS)  # Otherwise the retry would take the lock again before the move does.
        with self.open_transaction():
            return write()


def _is_outermost_sqlite_transaction() -> bool:
    return connection.vendor == "sqlite" and not connection.in_atomic_block


class _PreemptionCheck:
    def __init__(self) -> None:
        self._started_at = time.monotonic()

    def __call__(self, execute: Callable[..., Any], *arguments: Any) -> Any:
        if cpu_budget.should_preempt_job(self._started_at):
            self._started_at = math.inf  # The statements that roll back savepoints must run.
            raise _Preempted
        return execute(*arguments)
