import gc
import itertools
import sys
import time
import weakref

from league import garbage_collection


class Node:
    pass


def create_old_cycle():
    node = Node()
    node.cycle = node
    gc.collect(1)  # Moves it to the oldest generation.
    return weakref.ref(node)


def test_old_cycles_are_collected_when_the_heap_has_grown_and_not_again_until_it_has_doubled(monkeypatch):
    monkeypatch.setattr(sys, "getallocatedblocks", lambda: block_count)
    monkeypatch.setattr(time, "thread_time", itertools.count().__next__)  # Each pause takes a second.
    block_count = 100
    monitor, outcomes = garbage_collection.HeapMonitor(), []
    later = time.monotonic() + garbage_collection.FIRST_INTERVAL_SECONDS + 1
    for new_block_count in (104, 120, 200, 250):
        block_count, reference = new_block_count, create_old_cycle()
        monitor.collect_if_grown(later)
        outcomes.append(reference() is None)
    assert outcomes == [False, True, False, True]


def test_interval_between_full_collections_is_proportional_to_their_pause(monkeypatch):
    monkeypatch.setattr(sys, "getallocatedblocks", lambda: block_count)
    monkeypatch.setattr(time, "thread_time", itertools.count(step=0.02).__next__)
    block_count = 100
    monitor, outcomes = garbage_collection.HeapMonitor(), []
    start = time.monotonic() + garbage_collection.FIRST_INTERVAL_SECONDS + 1
    for seconds, new_block_count in ((0, 110), (19, 130), (21, 130)):
        block_count, reference = new_block_count, create_old_cycle()
        monitor.collect_if_grown(start + seconds)
        outcomes.append(reference() is None)
    assert outcomes == [True, False, True]
