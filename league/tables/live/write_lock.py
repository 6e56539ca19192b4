"""Tunes the writer thread's SQLite connection: it takes the write lock as soon as that is free, and caches more."""

import sqlite3
import time
from collections.abc import Callable
from typing import Any

from django.db import OperationalError

POLL_INTERVAL_MS = 1
# A batch touches about three pages for each game, in several statements.
PAGE_CACHE_KIBIBYTES = 8192


class WriteLockPoller:
    """An execute wrapper that replaces SQLite's busy handler, whose interval grows to 100 ms.

    With that interval, a move waits up to twice as long as the lock is held, and loses the lock to newer transactions.
    """

    def __init__(self) -> None:
        self._configured_connection: object = None

    def __call__(self, execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: Any) -> Any:
        database, started_at = context["connection"], time.monotonic()
        if database.connection is not self._configured_connection:
            database.connection.execute(f"PRAGMA busy_timeout = {POLL_INTERVAL_MS}")
            database.connection.execute(f"PRAGMA cache_size = -{PAGE_CACHE_KIBIBYTES}")
            self._configured_connection = database.connection
        while True:
            try:
                return execute(sql, parameters, many, context)
            except OperationalError as error:
                is_busy = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
                if not is_busy or time.monotonic() > started_at + database.settings_dict["OPTIONS"]["timeout"]:
                    raise
