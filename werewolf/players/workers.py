"""Worker processes for duels and training."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

WORKER_NICENESS = 19  # Live tables on the same machine have priority.


def create_worker_pool(worker_count: int, initializer: Callable[[], object] | None = None) -> ProcessPoolExecutor:
    """Workers are spawned, because forking a process that has threads can deadlock. Tasks must be picklable."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(worker_count, context, _initialize_worker, (initializer,))


def _initialize_worker(initializer: Callable[[], object] | None) -> None:
    if hasattr(os, "nice"):
        os.nice(WORKER_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    sys.stdout = sys.stderr  # A player that prints must not corrupt the parent's JSON output.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if initializer:
        initializer()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
