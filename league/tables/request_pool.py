"""The threads that run the blocking part of pages, REST calls, MCP tools and WebSockets."""

import asyncio
from functools import partial

from channels.db import database_sync_to_async

from league.callers import current_caller
from league.cpu_budget import cpu_budget
from league.fair_scheduling import FairExecutor

REQUEST_THREAD_COUNT = 16
MAX_THREADS_PER_CALLER = 4
MAX_QUEUED_REQUESTS_PER_CALLER = 1000

request_pool = FairExecutor(
    "request",
    max_threads=REQUEST_THREAD_COUNT,
    max_threads_per_caller=MAX_THREADS_PER_CALLER,
    max_cost_per_caller=MAX_QUEUED_REQUESTS_PER_CALLER,
)
# A request that hashes a password waits for the hashing threads, so a burst from many addresses could otherwise occupy
# every request thread.
sign_in_pool = FairExecutor(
    "sign-in", max_threads=4, max_threads_per_caller=2, max_cost_per_caller=MAX_QUEUED_REQUESTS_PER_CALLER
)

# By default Channels runs all calls on one thread, where a slow call would block every socket.
run_in_thread = partial(database_sync_to_async, thread_sensitive=False, executor=request_pool)


async def wait_for_cpu_slice() -> None:
    """Delay work on the event loop as the pool would delay the current caller's. It can raise `QueueFull`."""
    if cpu_budget.is_limited(current_caller.get()):
        await asyncio.wrap_future(request_pool.submit(lambda: None))
