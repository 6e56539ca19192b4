"""The backup format: a zip of the database and the data directory's files that cannot be regenerated."""

import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from league.backups import api_keys, database
from league.backups.api_keys import IMAGE_CONFIG_FILENAME
from league.errors import ServiceError

DATABASE_FILENAME = "moontable.sqlite3"
ARCHIVED_PATHS = ("secret_key", IMAGE_CONFIG_FILENAME, "images")  # Never `encryption_key`.


def create_backup(target: Path) -> None:
    """Write a backup to `target` atomically. Games may be running."""
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as directory:
            database_copy, temporary_archive = Path(directory, DATABASE_FILENAME), Path(directory, "draft")
            database.dump_database(database_copy)
            api_keys.encrypt_legacy_keys(database_copy)
            temporary_archive.touch(mode=0o600)  # It contains the secret key and the roles of running games.
            with zipfile.ZipFile(
                temporary_archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive:
                archive.write(database_copy, DATABASE_FILENAME)
                for path in _iterate_archived_files(settings.DATA_DIR):
                    _archive_file(archive, path)
            with temporary_archive.open("rb+") as written:
                os.fsync(written.fileno())
            temporary_archive.replace(target)
    except (OSError, sqlite3.Error, Error) as error:
        raise ServiceError("backup_failed", f"Could not write {target}: {_describe_error(error)}") from error


def _archive_file(archive: zipfile.ZipFile, path: Path) -> None:
    name = path.relative_to(settings.DATA_DIR).as_posix()
    if name != IMAGE_CONFIG_FILENAME:
        with suppress(FileNotFoundError):
            archive.write(path, name)
    elif content := api_keys.encrypt_image_config(path):
        archive.writestr(name, content)


def create_dated_backup(label: str) -> Path | None:
    """Create a backup under `DATA_DIR/backups` and return its path, or None if the database is empty."""
    if not database.get_applied_migrations(connection):
        return None
    target = _make_dated_path(f"{label}.zip")
    try:
        target.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise ServiceError("backup_failed", f"Could not create {target.parent}: {_describe_error(error)}") from error
    create_backup(target)
    return target


def restore_backup(source: Path) -> str | None:
    """Validate the backup at `source`, then replace the site with it. Returns where the previous data was saved."""
    try:
        with tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=".restore-") as name:
            directory = Path(name)
            _extract_and_validate(source, directory)
            api_keys.encrypt_legacy_keys(directory / DATABASE_FILENAME)
            api_keys.decrypt_image_config(directory / IMAGE_CONFIG_FILENAME, settings.DATA_DIR / IMAGE_CONFIG_FILENAME)
            can_back_up = database.can_back_up(connection)
            replaced = (
                create_dated_backup("before-restore")
                if can_back_up
                else database.move_database_aside(_make_dated_path("replaced"))
            )
            database.load_database(directory / DATABASE_FILENAME)
            for path in list(_iterate_archived_files(directory)):
                destination = settings.DATA_DIR / path.relative_to(directory)
                destination.parent.mkdir(parents=True, exist_ok=True)
                path.chmod(0o600)
                shutil.move(path, destination)
    except (OSError, sqlite3.Error, Error) as error:
        raise ServiceError("restore_failed", f"Could not restore {source}: {_describe_error(error)}") from error
    return str(replaced) if replaced else None


def _extract_and_validate(source: Path, directory: Path) -> None:
    def make_invalid_backup_error(cause: str) -> ServiceError:
        return ServiceError("not_a_backup", f"{source} is not a whole Moontable backup: {cause}")

    try:
        with zipfile.ZipFile(source) as archive:
            members = [member for member in archive.infolist() if _is_archived_path(member.filename)]
            if DATABASE_FILENAME not in archive.namelist():
                raise make_invalid_backup_error(f"it holds no {DATABASE_FILENAME}.")
            if sum(member.file_size for member in members) > shutil.disk_usage(directory).free:
                raise ServiceError(
                    "no_room", f"There is not enough free space in {settings.DATA_DIR} to unpack {source}."
                )
            archive.extractall(directory, members)
    # zipfile raises RuntimeError for an encrypted member or an unsupported compression method.
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise make_invalid_backup_error(str(error)) from error
    with database.open_sqlite_file(directory / DATABASE_FILENAME) as database_copy:
        migrations = database.get_applied_migrations(database_copy) if database.can_back_up(database_copy) else set()
    if database.is_foreign_database(migrations):
        raise make_invalid_backup_error("its database is damaged, or is some other program's.")
    if database.has_unknown_migrations(migrations):
        raise ServiceError("newer_release", "This backup was made by a newer Moontable. Upgrade first.")


def _is_archived_path(name: str) -> bool:
    return name == DATABASE_FILENAME or PurePosixPath(name).parts[:1] in [(archived,) for archived in ARCHIVED_PATHS]


def _iterate_archived_files(directory: Path) -> Iterator[Path]:
    for name in ARCHIVED_PATHS:
        path = directory / name
        yield from (entry for entry in (path, *path.rglob("*")) if entry.is_file())


def _make_dated_path(name: str) -> Path:
    return settings.DATA_DIR / "backups" / f"{timezone.now():%Y-%m-%d-%H%M%S-%f}-{name}"


def _describe_error(error: Exception) -> str:
    """Return only the first line, because PostgreSQL's later lines quote row data."""
    return getattr(error, "strerror", None) or str(error).partition("\n")[0]
