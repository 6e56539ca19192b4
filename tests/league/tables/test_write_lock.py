"""`WriteLockPoller` against a second connection that holds SQLite's write lock."""

import sqlite3
from contextlib import closing

import pytest
from django.db import OperationalError

from league.backups.database import open_sqlite_file
from league.tables.live.write_lock import WriteLockPoller


def test_write_is_retried_until_lock_is_free_or_timeout_expires(tmp_path):
    path, attempts = tmp_path / "database", []

    def release_lock_at_third_attempt(execute, *arguments):
        attempts.append(arguments)
        if len(attempts) == 3:
            lock_holder.execute("ROLLBACK")
        return execute(*arguments)

    with closing(sqlite3.connect(path, autocommit=True)) as lock_holder, open_sqlite_file(path) as database:
        lock_holder.execute("BEGIN IMMEDIATE")
        database.execute_wrappers += [WriteLockPoller(), release_lock_at_third_attempt]
        database.settings_dict["OPTIONS"]["timeout"] = 0
        with pytest.raises(OperationalError, match="locked"):
            database.cursor().execute("CREATE TABLE first (number)")
        database.settings_dict["OPTIONS"]["timeout"] = 60
        database.cursor().execute("CREATE TABLE first (number)")
        assert len(attempts) == 3
        with pytest.raises(OperationalError, match="already exists"):
            database.cursor().execute("CREATE TABLE first (number)")
        assert len(attempts) == 4
