"""Creating or migrating the database before a command uses it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.dispatch import Signal
lazy from django.core.management.sql import emit_post_migrate_signal
lazy from django.db.migrations.recorder import MigrationRecorder
lazy from filelock import FileLock

from league.app_directories import list_app_directories
from league.errors import ServiceError, Unavailable

MIGRATION_PATTERN = "migrations/[0-9]*.py"
# An arbitrary key, shared by every process of the site.
ADVISORY_LOCK_ID = 0x6D6F6F6E

# Sent in the transaction that creates the schema. A receiver inserts the rows that its app's migrations would have.
database_created = Signal()


def is_schema_current() -> bool:
    """Whether the applied migrations are exactly those on disk. It needs no app registry, and takes no lock."""
    if connection.vendor == "sqlite" and not _has_content(Path(connection.settings_dict["NAME"])):
        return False  # Connecting would create the file, which needs the lock.
    names = [path.stem for directory in list_app_directories().values() for path in directory.glob(MIGRATION_PATTERN)]
    with suppress(DatabaseError), connection.wrap_database_errors:
        connection.ensure_connection()
        # Django's cursor warns of a query before the registry is ready.
        rows = connection.connection.execute("SELECT name FROM django_migrations")
        return sorted(name for (name,) in rows) == sorted(names)
    return False


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def prepare_database() -> None:
    """Create the schema, or apply pending migrations after a backup. Safe to call from several processes at once."""
    if settings.OMITTED_APPS or is_schema_current():  # Apps are omitted only after the same check.
        return
    try:
        with _lock_schema():
            if MigrationRecorder(connection).has_table():
                _apply_pending_migrations()
            else:
                _create_schema()
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        advice = " If it is damaged, restore a backup." if type(error) is DatabaseError else ""
        raise Unavailable("no_database", f"The database cannot be used: {cause}.{advice}") from error


@contextmanager
def _lock_schema() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / ".migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:  # A file lock would not cover processes on other hosts.
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK_ID])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK_ID])


def _list_migration_files() -> set[tuple[str, str]]:
    """Return each app label and migration name. Unlike Django's loader, this imports no migration."""
    return {(app.label, path.stem) for app in apps.get_app_configs() for path in Path(app.path).glob(MIGRATION_PATTERN)}


def _create_schema() -> None:
    """Create the tables from the current models, which is ten times as fast as replaying the migrations."""
    recorded_migration = MigrationRecorder.Migration
    models: list[Any] = [recorded_migration, *apps.get_models()]
    with connection.schema_editor() as editor:  # One transaction, so an interrupted run leaves the database empty.
        for model in models:
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        recorded_migration.objects.bulk_create(
            recorded_migration(app=app, name=name) for app, name in sorted(_list_migration_files())
        )
        database_created.send(None)
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def _apply_pending_migrations() -> None:
    applied = set(MigrationRecorder(connection).migration_qs.values_list("app", "name"))
    available = _list_migration_files()
    if applied - available:
        raise ServiceError(
            "newer_release", "This data was last used by a newer Moontable. Upgrade, or restore a backup."
        )
    if available - applied:
        call_command("migrate", interactive=False, verbosity=0)  # Moontable's override, which creates a backup first.
