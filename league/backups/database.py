"""Dumping and loading the database. A dump is always a SQLite file, so it restores onto either engine."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.core.management.color import no_style
from django.db import OperationalError, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLite
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from league.errors import ServiceError

COPY_BATCH_SIZE = 2000
MAX_DROP_ATTEMPTS = 150
type Migrations = set[tuple[str, str]]


def get_applied_migrations(database: Database) -> Migrations:
    return set(MigrationRecorder(database).applied_migrations())


def is_foreign_database(migrations: Migrations) -> bool:
    return ("tables", "0001_initial") not in migrations


def has_unknown_migrations(migrations: Migrations) -> bool:
    return not migrations <= MigrationLoader(None).disk_migrations.keys()


def dump_database(target: Path) -> None:
    """Write a consistent snapshot of the database to `target`, without blocking writers."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(target)) as copy:
            connection.connection.backup(copy)
        return
    with open_sqlite_file(target) as sqlite_database, sqlite_database.schema_editor() as editor, transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        _copy_tables(connection, editor)


def load_database(source: Path) -> None:
    """Replace the database with `source` in one transaction, so a failure leaves the previous data intact."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(source)) as copy:
            copy.backup(connection.connection)
        return
    with open_sqlite_file(source) as sqlite_database, connection.schema_editor() as editor:
        editor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        _drop_tables(_get_historical_models(connection))
        for statement in connection.ops.sequence_reset_sql(no_style(), _copy_tables(sqlite_database, editor)):
            editor.execute(statement)


def can_back_up(database: Database) -> bool:
    """Whether the database passes SQLite's integrity check or, on PostgreSQL, has only known migrations."""
    if database.vendor != "sqlite":
        return not has_unknown_migrations(get_applied_migrations(database))
    try:
        # Django's backend leaks its connection if the file is too damaged to finish opening.
        with closing(sqlite3.connect(database.settings_dict["NAME"])) as direct_connection:
            return direct_connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:  # Subclasses report locks and full disks, not corruption.
            raise
        return False


def move_database_aside(directory: Path) -> str:
    """Move a database that cannot be backed up to `directory`, or a schema of that name. Returns the location."""
    if connection.vendor == "sqlite":
        connection.close()
        directory.mkdir(parents=True)
        for suffix in ("", "-wal", "-shm"):
            if (path := Path(f"{connection.settings_dict['NAME']}{suffix}")).exists():
                path.rename(directory / path.name)
        return str(directory)
    if is_foreign_database(get_applied_migrations(connection)):
        raise ServiceError("foreign_database", "DATABASE_URL names a database that belongs to some other program.")
    with connection.schema_editor() as editor:
        schema = editor.quote_name(directory.name)
        editor.execute(f"CREATE SCHEMA {schema}")
        for table in connection.introspection.table_names():
            editor.execute(f"ALTER TABLE {editor.quote_name(table)} SET SCHEMA {schema}")
    return f"the PostgreSQL schema {schema}"


@contextmanager
def open_sqlite_file(path: Path) -> Iterator[Database]:
    """Open `path` as the Django connection `backup`, for the current thread only."""
    configured = connections.configure_settings({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})
    connections["backup"] = database = SQLite(configured["default"], "backup")
    try:
        yield database
    finally:
        database.close()
        del connections["backup"]


def _drop_tables(models: list[type[Model]]) -> None:
    """Drop the tables of `models`, retrying while a running server holds locks on them.

    The short `lock_timeout` prevents a deadlock with the server's transactions.
    """
    tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
    for attempts_left in reversed(range(MAX_DROP_ATTEMPTS)):
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SET LOCAL lock_timeout = '200ms'")
                cursor.execute(f"DROP TABLE IF EXISTS {tables} CASCADE")
                cursor.execute("SET LOCAL lock_timeout = 0")
            return
        except OperationalError:
            if not attempts_left:
                raise


def _copy_tables(source: Database, editor: BaseDatabaseSchemaEditor) -> list[type[Model]]:
    """`editor` defers indexes and foreign keys until it exits, so the tables can be copied in any order."""
    models = _get_historical_models(source)
    for model in models:
        if not model._meta.auto_created:  # `create_model` also creates a model's many-to-many tables.
            editor.create_model(model)
    for model in models:
        _copy_rows(model, source, editor.connection)
    return models


def _get_historical_models(database: Database) -> list[type[Model]]:
    """Return the models as defined by the migrations applied to `database`, which may predate this release."""
    loader = MigrationLoader(database)
    apps = loader.project_state(sorted(loader.applied_migrations.keys() & loader.graph.nodes.keys())).apps
    tables = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    return [MigrationRecorder.Migration, *tables]


def _copy_rows(model: type[Model], source: Database, target: Database) -> None:
    fields, quote = model._meta.local_concrete_fields, target.ops.quote_name
    columns, placeholders = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    queryset = model._base_manager.using(source.alias).order_by().values_list(*(field.attname for field in fields))
    rows = (
        [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
        for row in queryset.iterator(COPY_BATCH_SIZE)
    )
    with target.cursor() as cursor:
        while batch := list(islice(rows, COPY_BATCH_SIZE)):
            cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({placeholders})", batch)
