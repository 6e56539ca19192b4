"""Avoids SQLite's WAL-reset bug (https://sqlite.org/wal.html#walresetbug), which can lose commits.

The bug needs one connection to restart the write-ahead log while another checkpoints it. On an affected version,
automatic checkpoints are therefore disabled, and a thread checkpoints while it holds the write lock. The checkpoint
that SQLite runs when the last connection closes is safe, because it holds an exclusive lock.
"""

import sqlite3
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

MAX_LOG_BYTES = 4 * 2**20  # About the 1,000 pages at which SQLite would checkpoint.
POLL_INTERVAL_SECONDS = 0.1
# Short, because SQLite's busy handler polls less often the longer it waits, and then rarely beats a busy writer.
LOCK_TIMEOUT_SECONDS = 0.05

_checkpoint_threads: dict[Path, threading.Thread] = {}


def has_wal_reset_bug() -> bool:
    version = sqlite3.sqlite_version_info
    has_backport = any(version[:2] == fixed[:2] and version >= fixed for fixed in ((3, 44, 6), (3, 50, 7), (3, 51, 3)))
    return version < (3, 53) and not has_backport


def replace_automatic_checkpoints(connection: sqlite3.Connection, database_path: Path) -> None:
    connection.execute("PRAGMA wal_autocheckpoint = 0")
    # A restarted log is truncated to this size, so a larger file means that a checkpoint is due.
    connection.execute(f"PRAGMA journal_size_limit = {MAX_LOG_BYTES}")
    thread = threading.Thread(target=_run_checkpoint_loop, args=[database_path], name="checkpoint", daemon=True)
    if _checkpoint_threads.setdefault(database_path, thread) is thread:
        thread.start()


def run_checkpoint(database_path: Path) -> bool:
    """Return whether the whole log was copied into the database.

    A second connection holds the lock: a connection cannot checkpoint inside its own transaction, and the FULL mode
    continues without the lock if it times out.
    """
    uri = f"{database_path.as_uri()}?mode=rw"
    with (
        suppress(sqlite3.Error),  # The lock is taken or the disk is full. The log stays intact for the next attempt.
        closing(sqlite3.connect(uri, timeout=LOCK_TIMEOUT_SECONDS, uri=True, autocommit=True)) as lock_holder,
        closing(sqlite3.connect(uri, timeout=LOCK_TIMEOUT_SECONDS, uri=True, autocommit=True)) as checkpointer,
    ):
        checkpointer.execute("PRAGMA synchronous = FULL")
        lock_holder.execute("BEGIN IMMEDIATE")
        is_busy, frame_count, copied_count = checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        return not is_busy and copied_count == frame_count
    return False


def _run_checkpoint_loop(database_path: Path) -> None:
    log_path, checkpointed_mtime = Path(f"{database_path}-wal"), 0
    while True:
        time.sleep(POLL_INTERVAL_SECONDS)
        with suppress(OSError):  # There is no log while no connection is open.
            log = log_path.stat()
            if log.st_size > MAX_LOG_BYTES and log.st_mtime_ns != checkpointed_mtime and run_checkpoint(database_path):
                checkpointed_mtime = log.st_mtime_ns
