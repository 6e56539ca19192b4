"""Limits the delay that one caller's CPU use causes for other callers.

All threads share the GIL, and a move releases it at every query and socket call, so a single CPU-bound thread delays a
move by many switch intervals. While light callers are active, a heavy caller's thread therefore runs in short slices,
in the gaps between their work, and for a limited share of the time. With no light caller active, nothing is limited.
"""

import math
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection

# `Account.person_id`, a network, or any other key whose work is queued together. None is the server itself.
type Caller = Hashable

# A caller's usage is its CPU time, decayed with this time constant, so a steady usage equals its share of a core.
DECAY_SECONDS = 1
# The gap between these two keeps equally busy callers from yielding to each other.
LIGHT_USAGE = 0.02
HEAVY_USAGE = 0.05
MAX_CONTENDED_USAGE = 0.25
MAX_TRACKED_CALLERS = 1000
# The CPU is contended for this long after a light caller's work starts.
CONTENTION_SECONDS = 2
SLICE_SECONDS = 0.001
# A transaction cannot pause, and on SQLite it blocks every move, so its CPU time beyond this counts several times.
LONG_TRANSACTION_SECONDS = 0.002
LONG_TRANSACTION_WEIGHT = 10
# About the time that a move needs from its command to its last frame.
QUIET_SECONDS = 0.004
# These bound one pause, so a heavy caller progresses on a saturated server too.
MAX_QUIET_WAIT_SECONDS = 0.012
MAX_BACKOFF_SECONDS = 0.2
# A move waits this long for the GIL after each of its queries and frames, if a job is computing. With no job, the
# writer and the event loop hand the GIL over often enough by themselves, and forced switches only cost CPU time.
JOB_SWITCH_INTERVAL_SECONDS, IDLE_SWITCH_INTERVAL_SECONDS = 0.0002, 0.002


class _RunningJob(threading.local):
    caller: Caller = None
    # The `time.thread_time` up to which `caller` has been charged. Infinite outside a job.
    charged_until = math.inf
    started_at = math.inf
    transaction_seconds = 0.0


class CpuBudget:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        # Usage and the monotonic time at which it was recorded, oldest first.
        self._usage: OrderedDict[Caller, tuple[float, float]] = OrderedDict()
        # The two latest distinct light callers, so that each caller can find the latest one other than itself.
        self._latest_activity: tuple[Caller, float] = (None, -math.inf)
        self._previous_activity_at = -math.inf
        self._job = _RunningJob()
        self._running_job_count = 0

    def charge_caller(self, caller: Caller, cpu_seconds: float) -> None:
        """Add to the usage of `caller`. If it is a light caller, heavy callers now yield to it."""
        with self._lock:
            now = time.monotonic()
            usage = max(0, self._get_usage(caller, now) + cpu_seconds)
            if caller is not None:  # The server's own work is never limited.
                self._usage[caller] = usage, now
                self._usage.move_to_end(caller)
            if len(self._usage) > MAX_TRACKED_CALLERS:
                self._usage.popitem(last=False)
            if usage <= LIGHT_USAGE:
                self._previous_activity_at = self._get_other_activity_time(caller)
                self._latest_activity = caller, now

    def is_heavy(self, caller: Caller) -> bool:
        return self._get_usage(caller, time.monotonic()) > HEAVY_USAGE

    def is_limited(self, caller: Caller) -> bool:
        """Whether `caller` is heavy while a light caller is active."""
        return self.is_heavy(caller) and time.monotonic() < self._get_other_activity_time(caller) + CONTENTION_SECONDS

    @contextmanager
    def meter_job(self, caller: Caller) -> Iterator[None]:
        """Charge this thread's CPU time to `caller`. The job can pause on entry, at a query and in `yield_cpu`."""
        self.charge_caller(caller, 0)
        self._pause(caller)
        job = self._job
        job.caller, job.transaction_seconds = caller, 0
        job.started_at = job.charged_until = time.thread_time()
        self._count_running_jobs(+1)
        try:
            with connection.execute_wrapper(self._yield_and_execute):
                yield
        finally:
            self.charge_caller(job.caller, time.thread_time() - job.charged_until)
            job.charged_until = math.inf
            self._count_running_jobs(-1)

    def transfer_job(self, caller: Caller) -> None:
        """Charge this thread's whole job, if it has one, to `caller` instead."""
        job = self._job
        if job.charged_until < math.inf and job.caller != caller:
            self.charge_caller(job.caller, job.started_at - job.charged_until)
            job.caller, job.charged_until = caller, job.started_at

    def yield_cpu(self) -> None:
        """Call this often in a long computation. It never pauses inside a transaction, or outside `meter_job`."""
        job, cpu_time = self._job, time.thread_time()
        if cpu_time < job.charged_until + SLICE_SECONDS:
            return
        cpu_seconds, job.charged_until = cpu_time - job.charged_until, cpu_time
        job.transaction_seconds = job.transaction_seconds + cpu_seconds if connection.in_atomic_block else 0
        is_long_transaction = job.transaction_seconds > LONG_TRANSACTION_SECONDS
        self.charge_caller(job.caller, cpu_seconds * (LONG_TRANSACTION_WEIGHT if is_long_transaction else 1))
        if not job.transaction_seconds:
            self._pause(job.caller)

    def should_preempt_job(self, started_at: float) -> bool:
        """Whether this thread runs a heavy caller's job, and a light caller has been active since `started_at`."""
        job = self._job
        is_heavy = job.charged_until < math.inf and self.is_heavy(job.caller)
        return is_heavy and self._get_other_activity_time(job.caller) > started_at

    def iterate_in_slices[Item](self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            self.yield_cpu()
            yield item

    def _count_running_jobs(self, change: int) -> None:
        with self._lock:
            self._running_job_count += change
            sys.setswitchinterval(
                JOB_SWITCH_INTERVAL_SECONDS if self._running_job_count else IDLE_SWITCH_INTERVAL_SECONDS
            )

    def _yield_and_execute(self, execute: Callable[..., Any], *arguments: Any) -> Any:
        self.yield_cpu()
        return execute(*arguments)

    def _pause(self, caller: Caller) -> None:
        if not self.is_limited(caller):
            return
        if (usage := self._get_usage(caller, time.monotonic())) > MAX_CONTENDED_USAGE:
            time.sleep(min(DECAY_SECONDS * math.log(usage / MAX_CONTENDED_USAGE), MAX_BACKOFF_SECONDS))
        else:
            time.sleep(0)  # Releases the GIL, so that the event loop can read a move that has arrived.
        deadline = time.monotonic() + MAX_QUIET_WAIT_SECONDS
        while (delay := min(self._get_other_activity_time(caller) + QUIET_SECONDS, deadline) - time.monotonic()) > 0:
            time.sleep(delay)

    def _get_usage(self, caller: Caller, now: float) -> float:
        usage, recorded_at = self._usage.get(caller, (0, now))
        return usage * math.exp((recorded_at - now) / DECAY_SECONDS)

    def _get_other_activity_time(self, caller: Caller) -> float:
        latest_caller, active_at = self._latest_activity
        return self._previous_activity_at if latest_caller == caller else active_at


cpu_budget = CpuBudget()
