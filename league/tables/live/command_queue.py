"""The commands that wait for the writer thread."""

import threading
from collections import Counter

from league.callers import Caller
from league.cpu_budget import cpu_budget
from league.fair_scheduling import FairQueue
from league.tables.live.batch import QueuedCommand

# Under load, the event loop then delivers one batch while the writer commits the next.
MAX_BATCH_SIZE = 50
MAX_BATCH_SIZE_PER_CALLER = 20
MAX_QUEUED_COMMANDS_PER_CALLER = 1000
# An estimate, because a batch's commit and frames cannot be attributed to its commands.
CPU_SECONDS_PER_COMMAND = 0.001


class CommandQueue:
    def __init__(self) -> None:
        self._queue = FairQueue[QueuedCommand](MAX_QUEUED_COMMANDS_PER_CALLER)
        self._condition = threading.Condition()

    def put_command(self, caller: Caller, queued: QueuedCommand) -> None:
        """Raise `QueueFull` if `caller` is at its limit. The server's own commands have no future and no limit."""
        cpu_budget.charge_caller(caller, CPU_SECONDS_PER_COMMAND)
        with self._condition:
            self._queue.put_item(caller, queued, cost=1 if queued.future else 0)
            self._condition.notify()

    def take_batch(self, timeout_seconds: float) -> list[QueuedCommand]:
        """Return an empty list if no command arrives within `timeout_seconds`."""
        batch: list[QueuedCommand] = []
        counts: Counter[Caller] = Counter()

        def has_quota(caller: Caller) -> bool:
            return counts[caller] < MAX_BATCH_SIZE_PER_CALLER

        with self._condition:
            self._condition.wait_for(lambda: self._queue, timeout_seconds)
            while len(batch) < MAX_BATCH_SIZE and (entry := self._queue.take_item(has_quota)):
                caller, queued = entry
                counts[caller] += 1
                batch.append(queued)
        return batch
