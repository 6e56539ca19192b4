"""Keeps garbage collection pauses short. A pause stops every table, and takes about 1 µs for each object scanned."""

import gc
import sys
import threading
import time

# Each young collection scans a few thousand objects. The last value disables automatic full collections, which would
# scan every running game whenever a quarter of them had been replaced.
THRESHOLDS = (2000, 1, 2**31 - 1)
# A full collection runs when the heap has grown by the first factor, unless such pauses would then take more than
# `MAX_PAUSE_SHARE` of the time. It always runs at the second factor, which bounds the memory that cycles can hold.
MIN_HEAP_GROWTH_FACTOR, MAX_HEAP_GROWTH_FACTOR = 1.05, 2
MAX_PAUSE_SHARE = 0.001
# The heap also grows while the first tables open, before any pause has been measured.
FIRST_INTERVAL_SECONDS = 180
CHECK_INTERVAL_SECONDS = 1


class HeapMonitor:
    def __init__(self) -> None:
        self._live_block_count = sys.getallocatedblocks()
        self._next_collection_at = time.monotonic() + FIRST_INTERVAL_SECONDS

    def collect_if_grown(self, now: float) -> None:
        growth_factor = MAX_HEAP_GROWTH_FACTOR if now < self._next_collection_at else MIN_HEAP_GROWTH_FACTOR
        if sys.getallocatedblocks() > growth_factor * self._live_block_count:
            started_at = time.thread_time()
            gc.collect()
            self._next_collection_at = now + (time.thread_time() - started_at) / MAX_PAUSE_SHARE
            self._live_block_count = sys.getallocatedblocks()

    def monitor_heap(self) -> None:
        while True:
            time.sleep(CHECK_INTERVAL_SECONDS)
            self.collect_if_grown(time.monotonic())


def configure_garbage_collection() -> None:
    gc.freeze()  # Imported modules are never garbage.
    gc.set_threshold(*THRESHOLDS)
    threading.Thread(target=HeapMonitor().monitor_heap, name="heap-monitor", daemon=True).start()
