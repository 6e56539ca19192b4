import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing, suppress

import pytest
import requests
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from league.accounts.models import Account
from league.accounts.services import create_account, create_token
from league.backups import create_backup, restore_backup
from league.database_setup import prepare_database
from league.errors import ServiceError
from league.tables.live.command_processor import command_processor
from league.tables.models import Game
from tests.moontable.operations.sample_site import dump_site_state, populate_site
from tests.server_process import build_process_environment, wait_until
from tests.tables import open_table
from werewolf.players import make_player

pytestmark = pytest.mark.usefixtures("textbook_bots")


@pytest.fixture
def backup(tmp_path):
    create_backup(tmp_path / "site.zip")
    return tmp_path / "site.zip"


def query_backup(backup, query, *, write=False):
    with zipfile.ZipFile(backup) as archive:
        path = archive.extract("moontable.sqlite3", backup.parent / "unpacked")
    with closing(sqlite3.connect(path)) as database, database:
        rows = database.execute(query).fetchall()
    return (backup.parent / "unpacked" / "moontable.sqlite3").read_bytes() if write else rows


def test_restore_recovers_every_row_and_picture(tmp_path):
    populate_site()
    before = dump_site_state()
    create_backup(tmp_path / "site.zip")
    call_command("flush", interactive=False)
    shutil.rmtree(settings.MEDIA_ROOT)
    command_processor.sessions.clear()
    restore_backup(tmp_path / "site.zip")
    assert dump_site_state() == before
    newcomer = create_account("newcomer")
    assert newcomer.pk > max(row["id"] for row in before["accounts.Account"])


def test_invalid_backup_is_rejected_and_changes_nothing(backup, alice, tmp_path):
    content_bytes, before = backup.read_bytes(), dump_site_state()
    middle = len(content_bytes) // 2
    insert_future_migration = (
        "INSERT INTO django_migrations (app, name, applied) VALUES ('tables', '9999_later', '2099-01-01')"
    )
    archive_members = {
        "photos": ("holiday.jpg", b"sun"),
        "empty database": ("moontable.sqlite3", b""),
        "no database": ("moontable.sqlite3", b"words " * 1000),
        "torn database": ("moontable.sqlite3", query_backup(backup, "SELECT 1", write=True)[:-9000]),
        "foreign database": ("moontable.sqlite3", query_backup(backup, "DELETE FROM django_migrations", write=True)),
        "newer": ("moontable.sqlite3", query_backup(backup, insert_future_migration, write=True)),
    }
    for name, member in archive_members.items():
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(*member)
    raw_files = {
        "nothing": b"",
        "cut short": content_bytes[:middle],
        "flipped": content_bytes[:middle] + b"\xff" * 9 + content_bytes[middle + 9 :],
    }
    for name, content in raw_files.items():
        (tmp_path / name).write_bytes(content)
    for name in [*archive_members, *raw_files, "missing"]:
        with pytest.raises(ServiceError) as error:
            restore_backup(tmp_path / name)
        assert error.value.code == {"newer": "newer_release", "missing": "restore_failed"}.get(name, "not_a_backup")
    assert dump_site_state() == before


def test_restore_ignores_members_outside_archived_paths(backup):
    with zipfile.ZipFile(backup, "a") as archive:
        for name in ("static/planted.js", "../planted.js", "images/../../planted.js"):
            archive.writestr(name, "alert()")
    restore_backup(backup)
    assert not (settings.STATIC_ROOT / "planted.js").exists()
    assert not (settings.DATA_DIR / "planted.js").exists()
    assert not (settings.DATA_DIR.parent / "planted.js").exists()


def test_backup_is_created_before_migration(alice):
    call_command("migrate", "sessions", "zero", verbosity=0)
    shutil.rmtree(settings.DATA_DIR / "backups")
    prepare_database()
    prepare_database()
    (backup_path,) = (settings.DATA_DIR / "backups").iterdir()
    assert query_backup(backup_path, "SELECT username FROM accounts_account") == [("alice",)]
    assert query_backup(backup_path, "SELECT name FROM django_migrations WHERE app = 'sessions'") == []


def test_older_release_restores_backup_over_newer_database(backup, alice):
    MigrationRecorder(connection).record_applied("tables", "9999_later")
    with pytest.raises(ServiceError, match="newer Moontable"):
        prepare_database()
    assert restore_backup(backup)
    prepare_database()
    assert not Account.objects.exists()


def test_restore_moves_corrupt_database_aside(alice, tmp_path):
    """On PostgreSQL this also covers restoring to SQLite in a new data directory."""
    create_backup(tmp_path / "site.zip")
    (tmp_path / "moontable.sqlite3").write_bytes(corrupt_bytes := os.urandom(8192))
    environment = build_process_environment(MOONTABLE_DATA=str(tmp_path), DATABASE_URL="")
    subprocess.run([sys.executable, "-m", "moontable", "restore", tmp_path / "site.zip"], env=environment, check=True)
    with closing(sqlite3.connect(tmp_path / "moontable.sqlite3")) as database:
        assert database.execute("SELECT username FROM accounts_account").fetchall() == [("alice",)]
    assert (tmp_path / "secret_key").read_text() == settings.SECRET_KEY
    assert [path.read_bytes() for path in tmp_path.glob("backups/*/moontable.sqlite3")] == [corrupt_bytes]


def test_running_server_restarts_on_restore_and_resumes_game(start_site, alice, tmp_path):
    site, path = start_site(), f"werewolf/games/{open_table(alice, human_seat=7, pace='instant').id}/"
    client = site.client(create_token(alice))

    def play_turn():
        view = wait_until(lambda: (view := client.get(path).json())["turn"] and view)
        move = {**make_player("random", 1).act(view), "turn": view["turn"]["id"]}
        assert client.post(path + "actions/", move).status_code == 200
        return view["events"]

    def get_view_after_restart():
        with suppress(requests.ConnectionError):
            return "restarting" in site.log() and client.get(path).json()

    backed_up_events = wait_until(lambda: (view := client.get(path).json())["turn"] and view)["events"]
    call_command("backup", tmp_path / "site.zip")
    play_turn()
    call_command("restore", tmp_path / "site.zip")
    assert wait_until(get_view_after_restart, 60)["events"] == backed_up_events
    assert play_turn() == backed_up_events
    assert not Game.objects.get().fault
