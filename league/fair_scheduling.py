"""A queue and a thread pool that serve callers in rotation, so that one caller's backlog delays only that caller."""

import math
import threading
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import nullcontext
from contextvars import Context
from functools import partial
from typing import Any

from django.utils.translation import gettext_lazy as _

from league.callers import Caller, current_caller
from league.cpu_budget import cpu_budget
from league.errors import TooManyRequests

# Two, so that a long job, such as an import, does not block its caller's other requests.
MAX_THREADS_PER_HEAVY_CALLER = 2

type Job = tuple[Future[Any], Callable[[], Any]]


class QueueFull(TooManyRequests):
    def __init__(self) -> None:
        super().__init__("queue_full", _("Too many of your requests are waiting. Nothing was changed; try again."))


class FairQueue[Item]:
    """First in, first out for each caller. It is not thread-safe."""

    def __init__(self, max_cost_per_caller: float = math.inf) -> None:
        self._max_cost_per_caller = max_cost_per_caller
        # In the order in which callers are served. No deque is empty.
        self._items: dict[Caller, deque[tuple[Item, int]]] = {}
        self._costs: Counter[Caller] = Counter()

    def __bool__(self) -> bool:
        return bool(self._items)

    def __contains__(self, caller: Caller) -> bool:
        return caller in self._items

    def put_item(self, caller: Caller, item: Item, cost: int = 1) -> None:
        """Raise `QueueFull` if the costs of the caller's items would exceed the limit."""
        if self._costs[caller] + cost > self._max_cost_per_caller:
            raise QueueFull
        self._items.setdefault(caller, deque()).append((item, cost))
        self._costs[caller] += cost

    def take_item(self, is_eligible: Callable[[Caller], bool]) -> tuple[Caller, Item] | None:
        """Remove and return the first item of the next eligible caller."""
        for caller in self._items:
            if is_eligible(caller):
                break
        else:
            return None
        items = self._items.pop(caller)
        item, cost = items.popleft()
        if items:
            self._items[caller] = items
            self._costs[caller] -= cost
        else:
            del self._costs[caller]
        return caller, item


class FairExecutor(Executor):
    """A job runs with `current_caller` set to its caller. Threads start on demand, and are daemons.

    Jobs are subject to `cpu_budget`, and a heavy caller gets fewer threads. If `is_io_bound` is set, neither applies,
    and idle threads exit.
    """

    def __init__(
        self,
        name: str,
        *,
        max_threads: int,
        max_threads_per_caller: int,
        max_cost_per_caller: float = math.inf,
        is_io_bound: bool = False,
    ) -> None:
        self._name, self._max_threads, self._max_threads_per_caller = name, max_threads, max_threads_per_caller
        self._is_io_bound = is_io_bound
        self._queue = FairQueue[Job](max_cost_per_caller)
        self._job_queued = threading.Condition(threading.Lock())
        self._running_counts: Counter[Caller] = Counter()
        self._thread_count = self._idle_thread_count = 0

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self.submit_for(current_caller.get(), partial(function, *args, **kwargs))

    def submit_for[Result](self, caller: Caller, function: Callable[[], Result], cost: int = 1) -> Future[Result]:
        future: Future[Result] = Future()
        with self._job_queued:
            self._queue.put_item(caller, (future, function), cost)
            if self._can_start_job(caller):
                self._wake_thread()
        return future

    def _can_start_job(self, caller: Caller) -> bool:
        running_count = self._running_counts[caller]
        return running_count < self._max_threads_per_caller and (
            running_count < MAX_THREADS_PER_HEAVY_CALLER or self._is_io_bound or not cpu_budget.is_heavy(caller)
        )

    def _wake_thread(self) -> None:
        if self._idle_thread_count:
            self._idle_thread_count -= 1
            self._job_queued.notify()
        elif self._thread_count < self._max_threads:
            self._thread_count += 1
            threading.Thread(target=self._run_worker, name=self._name, daemon=True, context=Context()).start()

    def _run_worker(self) -> None:
        while self._run_next_job():
            pass

    def _run_next_job(self) -> bool:
        """Return False if the thread must exit."""
        with self._job_queued:
            while not (entry := self._queue.take_item(self._can_start_job)):
                if self._is_io_bound:
                    self._thread_count -= 1
                    return False
                self._idle_thread_count += 1
                self._job_queued.wait()
            caller, (future, function) = entry
            self._running_counts[caller] += 1
        if future.set_running_or_notify_cancel():
            current_caller.set(caller)
            try:
                with nullcontext() if self._is_io_bound else cpu_budget.meter_job(caller):
                    result = function()
            except BaseException as error:
                future.set_exception(error)
            else:
                future.set_result(result)
        with self._job_queued:
            self._running_counts[caller] -= 1
            if not self._running_counts[caller]:
                del self._running_counts[caller]
        return True
