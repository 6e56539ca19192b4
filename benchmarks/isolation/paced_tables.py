"""Tables of nine accounts that play continuously, at all stages of a game. A finished game is replaced by a new one."""

import asyncio
import math
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from random import Random

from benchmarks.load import driver
from benchmarks.load.scripts import create_accounts, open_tables
from league.json_codec import decode_json

SEAT_COUNT = 9
MOVE_TIMEOUT_SECONDS = 30
WARM_UP_SECONDS = 2

# A start and an end, by `time.perf_counter`.
type Interval = tuple[float, float]


class PacedTables:
    def __init__(self, table_count: int, max_seconds: int, rng: Random) -> None:
        """Create every game in advance, which would otherwise load the database during the measurement."""
        self._table_count, self._rng = table_count, rng
        tokens = create_accounts(table_count * SEAT_COUNT)
        self._scripts = deque(open_tables(tokens, rng.getrandbits(32)))
        seconds_per_game = sum(len(script.moves) for script in self._scripts) / table_count
        for _ in range(math.ceil(max_seconds / seconds_per_game)):
            self._scripts += open_tables(tokens, rng.getrandbits(32))
        # Each move's scheduled time and its latency, which is measured from that time.
        self._samples: list[tuple[float, float]] = []
        self._is_stopping = False

    @asynccontextmanager
    async def play(self, url: str) -> AsyncIterator[None]:
        """Advance each table to a random move, then play a move a second at each until the block ends."""
        tables = await driver.connect_tables([self._scripts.popleft() for _ in range(self._table_count)], [url])
        move_counts = [self._rng.randrange(1, len(table.script.moves)) for table in tables]
        async with asyncio.TaskGroup() as tasks:

            async def start_table(table: driver.Table, move_count: int) -> None:
                await driver.play_unpaced([table], move_count)
                tasks.create_task(self._play_games(table, url))

            await asyncio.gather(*map(start_table, tables, move_counts, strict=True))
            await asyncio.sleep(WARM_UP_SECONDS)
            yield
            self._is_stopping = True

    def list_latencies(self, interval: Interval) -> list[float]:
        return [latency for due_at, latency in self._samples if interval[0] <= due_at < interval[1]]

    async def _play_games(self, table: driver.Table, url: str) -> None:
        while True:
            due_at = time.perf_counter() + self._rng.random()
            for move in table.moves:
                if decode_json(move.frame)["action"] == "hunter":  # Otherwise the server may force the move first.
                    due_at = time.perf_counter()
                await asyncio.sleep(due_at - time.perf_counter())
                await asyncio.wait_for(table.play(move), MOVE_TIMEOUT_SECONDS)
                self._samples.append((due_at, time.perf_counter() - due_at))
                if self._is_stopping:
                    return
                due_at = max(due_at + 1, time.perf_counter())
            table.close()
            if not self._scripts:
                raise RuntimeError("All games have been played before the end of the run. Raise --max-seconds.")
            [table] = await driver.connect_tables([self._scripts.popleft()], [url])
