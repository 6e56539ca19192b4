"""Checks of the data directory, the database and Redis."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing

from django import db
from django.conf import settings
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
lazy import redis

from league.backups import database as backups
from league.database_setup import prepare_database
from league.errors import ServiceError
from moontable.database.wal import has_wal_reset_bug
from moontable.doctor.findings import Finding, get_first_line
lazy from league.tables.live.pubsub import CHANNEL_NAME

MIN_FREE_BYTES = 500 * 2**20
REDIS_TIMEOUT_SECONDS = 5
SQLITE_FIX = "Check the file's owner and the free space. If it is damaged, run `moontable restore FILE`."
POSTGRES_FIX = "Check DATABASE_URL, that the server is running, and that the user may write to the database."


def check_data_directory() -> Iterator[Finding]:
    directory = settings.DATA_DIR
    for path in (directory, settings.MEDIA_ROOT, settings.STATIC_ROOT, directory / "backups"):
        try:
            if path.exists():
                with tempfile.TemporaryFile(dir=path, buffering=0) as file:
                    file.write(b"check")
        except OSError as error:
            fix = "Make it a directory that this user can write to, on a disk with free space."
            yield Finding("failed", f"Cannot write to {path}: {error.strerror}.", fix)
            return
    free_bytes = shutil.disk_usage(directory).free
    detail = f"{directory} is writable, with {free_bytes >> 20:,} MB free."
    if free_bytes < MIN_FREE_BYTES:
        yield Finding("warning", detail, "Free some space, such as old files in backups/. A full disk stops play.")
    else:
        yield Finding("ok", detail)
    if os.name == "posix" and directory.stat().st_mode & 0o007:
        detail = "Other users of this machine can open the directory, which holds keys and the roles of running games."
        yield Finding("warning", detail, f"Run `chmod o-rwx {directory}`.")


def check_database() -> Iterator[Finding]:
    """Set up an empty database, as any command does, but migrate no other: older servers may still be using it."""
    is_sqlite = connection.vendor == "sqlite"
    try:
        yield from _check_sqlite() if is_sqlite else _check_postgres()
        if not connection.introspection.table_names():
            prepare_database()
        yield from _check_schema()
    except (db.Error, ServiceError) as error:
        detail = f"The database cannot be used: {get_first_line(error)}."
        yield Finding("failed", detail, SQLITE_FIX if is_sqlite else POSTGRES_FIX)


def is_schema_current() -> bool:
    try:
        return not any(_check_schema())
    except db.Error:
        return False


def _check_sqlite() -> Iterator[Finding]:
    if not backups.can_back_up(connection):
        raise db.DatabaseError("it fails SQLite's integrity check")
    workaround = " This version has the WAL-reset bug, which Moontable avoids." if has_wal_reset_bug() else ""
    yield Finding("ok", f"SQLite {sqlite3.sqlite_version} passes its integrity check.{workaround}")


def _check_postgres() -> Iterator[Finding]:
    def query(database: BaseDatabaseWrapper, expression: str) -> object:
        with database.cursor() as cursor:
            return cursor.execute(f"SELECT {expression}").fetchone()[0]

    version, encoding, read_only, max_connections = (
        query(connection, f"current_setting('{name}')")
        for name in ("server_version", "server_encoding", "transaction_read_only", "max_connections")
    )
    yield Finding("ok", f"PostgreSQL {version} answers, and allows {max_connections} connections.")
    if encoding != "UTF8":
        yield Finding("failed", f"The database's encoding is {encoding}.", "Use a database made with ENCODING 'UTF8'.")
    if read_only == "on":
        fix = "Set DATABASE_URL to the primary server, and check that its disk is not full."
        yield Finding("failed", "The database is read-only.", fix)
    with closing(connection.copy()) as second_connection:
        if query(connection, "pg_backend_pid()") == query(second_connection, "pg_backend_pid()"):
            detail = "Two connections share one server process, so a pooler is in transaction or statement mode."
            yield Finding("failed", detail, "Set PgBouncer's `pool_mode = session`, or connect directly.")


def _check_schema() -> Iterator[Finding]:
    applied = backups.get_applied_migrations(connection)
    executor = MigrationExecutor(connection)
    if backups.is_foreign_database(applied):
        yield Finding("warning", "The database has no Moontable tables, but has others.", "Check DATABASE_URL.")
    elif backups.has_unknown_migrations(applied):
        yield Finding("failed", "The data was last used by a newer Moontable.", "Upgrade, or restore a backup.")
    elif plan := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        fix = "Stop every process, then run `moontable serve`, which backs the site up and migrates it."
        yield Finding("warning", f"Migrations not yet applied: {len(plan)}.", fix)


def check_redis() -> Iterator[Finding]:
    if not settings.REDIS_URL:
        yield Finding("off", "REDIS_URL is not set. Only a site with several servers needs it.")
        return
    timeouts = {"socket_connect_timeout": REDIS_TIMEOUT_SECONDS, "socket_timeout": REDIS_TIMEOUT_SECONDS}
    try:
        with redis.Redis.from_url(settings.REDIS_URL, **timeouts) as client:
            subscriber_count = client.publish(CHANNEL_NAME, b"")  # An empty message names no game.
    except (redis.RedisError, ValueError, TypeError) as error:
        # A parsing error may quote part of the password.
        cause = get_first_line(error) if isinstance(error, redis.RedisError) else "the URL is malformed"
        fix = "Check REDIS_URL and its password, and that Redis is running. With one server, unset it."
        yield Finding("failed", f"Redis cannot be used: {cause}.", fix)
    else:
        yield Finding("ok", f"Redis answers. Subscribed processes: {subscriber_count}.")
