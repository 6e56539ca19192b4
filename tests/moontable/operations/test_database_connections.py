"""What each new database connection sets: safe checkpoints on SQLite, and a timeout that passes through PgBouncer."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from django.db.utils import ConnectionHandler

from benchmarks.faults.stores import Postgres, find_free_port, run_temporary_store, wait_for_port
from moontable.database import wal
from moontable.settings.storage import SQLITE_OPTIONS
from tests.server_process import build_process_environment, wait_until

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


@pytest.fixture
def open_sqlite(tmp_path, monkeypatch, django_db_blocker):
    """`open_sqlite(version)` returns a cursor on a new database, opened as if SQLite had that version."""
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": tmp_path / "site.sqlite3", "OPTIONS": SQLITE_OPTIONS}
    connections = ConnectionHandler({"default": database})

    def open_cursor(version):
        monkeypatch.setattr(sqlite3, "sqlite_version_info", version)
        return connections["default"].cursor()

    with django_db_blocker.unblock():
        yield open_cursor
        connections.close_all()


@pytest.mark.parametrize("version", [(3, 40, 1), (3, 44, 5), (3, 45, 1), (3, 50, 6), (3, 51, 2), (3, 52, 0)])
def test_affected_sqlite_never_checkpoints_after_commit(open_sqlite, version):
    assert open_sqlite(version).execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)


@pytest.mark.parametrize("version", [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 53, 0)])
def test_fixed_sqlite_keeps_automatic_checkpoints(open_sqlite, version):
    assert open_sqlite(version).execute("PRAGMA wal_autocheckpoint").fetchone() == (1000,)


def test_affected_sqlite_shrinks_large_log(open_sqlite, tmp_path):
    cursor, log = open_sqlite((3, 40, 1)), tmp_path / "site.sqlite3-wal"
    cursor.execute(f"CREATE TABLE moves AS SELECT zeroblob({2 * wal.MAX_LOG_BYTES}) AS data")
    assert log.stat().st_size > wal.MAX_LOG_BYTES
    wait_until(lambda: cursor.execute("INSERT INTO moves VALUES (1)") and log.stat().st_size <= wal.MAX_LOG_BYTES)
    assert cursor.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_checkpoint_and_write_exclude_each_other(open_sqlite, tmp_path, monkeypatch):
    cursor, path = open_sqlite((3, 40, 1)), tmp_path / "site.sqlite3"
    cursor.execute("CREATE TABLE moves (data)")
    connect, write_errors = sqlite3.connect, []

    def write_during_checkpoint(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(path, timeout=0)) as writer, pytest.raises(sqlite3.OperationalError) as error:
                writer.execute("BEGIN IMMEDIATE")
            write_errors.append(error.value.sqlite_errorname)

    def connect_with_trace(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(write_during_checkpoint)
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_with_trace)
    cursor.execute("BEGIN IMMEDIATE")
    size_before = path.stat().st_size
    assert not wal.run_checkpoint(path)
    assert path.stat().st_size == size_before
    cursor.execute("ROLLBACK")
    assert wal.run_checkpoint(path)
    assert path.stat().st_size > size_before
    assert write_errors == ["SQLITE_BUSY"]


@pytest.mark.skipif(not PGBOUNCER, reason="pgbouncer is not installed")
def test_idle_transaction_timeout_applies_through_pgbouncer():
    port = find_free_port()
    with run_temporary_store(Postgres) as postgres:
        config = postgres.directory / "pgbouncer.ini"
        config.write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={postgres.port} user=moontable\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = session\n"
        )
        script = (
            "import django; django.setup(); from django.db import connection;"
            "print(connection.cursor().execute('SHOW idle_in_transaction_session_timeout').fetchone()[0])"
        )
        environment = build_process_environment(DATABASE_URL=f"postgres://moontable@127.0.0.1:{port}/postgres")
        with subprocess.Popen([PGBOUNCER, "--quiet", config], user=Postgres.USER) as pooler:
            try:
                wait_for_port(port)
                run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
            finally:
                pooler.kill()
    assert run.stdout.strip() == "15s", run.stderr
