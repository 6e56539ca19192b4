"""Neither the database nor a backup is enough to recover a provider's key."""

import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from league.backups import create_backup
from league.encryption import decrypt_secret
from tests.moontable.operations.create_release_fixture import RELEASE_DIRECTORY
from tests.server_process import build_process_environment
from tests.werewolf.knowledge.commands import run_command
from tests.werewolf.llm.helpers import API_KEY
from werewolf.llm.models import LanguageModel

IMAGE_KEY = "0123456789abcdef.ZhipuSecret"


def read_contents(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.fixture
def image_config(settings):
    path = settings.DATA_DIR / "image-config.json"
    path.write_text(json.dumps({"apiKey": IMAGE_KEY, "drawModel": "cogview-4"}))
    yield path
    path.unlink()


def test_restore_needs_encryption_key_and_names_lost_keys(
    transactional_db, settings, image_config, tmp_path, client, operator
):
    LanguageModel.objects.create(name="tiny", provider="deepseek", key=API_KEY)
    create_backup(backup := tmp_path / "site.zip")
    assert not any(secret.encode() in read_contents(backup) for secret in (API_KEY, IMAGE_KEY, settings.ENCRYPTION_KEY))

    image_config.unlink()
    assert run_command("restore", backup)["keys_to_enter_again"] == []
    assert (LanguageModel.objects.get().key, json.loads(image_config.read_text())["apiKey"]) == (API_KEY, IMAGE_KEY)

    image_config.unlink()
    settings.ENCRYPTION_KEY = "the key of another machine"
    assert run_command("restore", backup)["keys_to_enter_again"] == ["llm:tiny", "image-config.json"]
    assert json.loads(image_config.read_text()) == {"apiKey": "", "drawModel": "cogview-4"}
    client.force_login(operator)
    assert "Enter them again: llm:tiny." in client.get("/admin/llm/languagemodel/").text
    form_data = {"enabled": "on", "provider": "deepseek", "key": "sk-new"}
    form_data |= dict.fromkeys(["game_tokens", "host_tokens", "day_tokens"], 1000)
    page = client.post(f"/admin/llm/languagemodel/{LanguageModel.objects.get().pk}/change/", form_data, follow=True)
    assert "Enter them again" not in page.text
    assert LanguageModel.objects.get().key == "sk-new"


@pytest.mark.slow
def test_upgrade_and_restore_leave_no_plaintext_in_data_directory(tmp_path, settings):
    data_directory, old_backup = tmp_path / "data", tmp_path / "old.zip"
    database_path = data_directory / "moontable.sqlite3"
    with zipfile.ZipFile(RELEASE_DIRECTORY / "0.1.0" / "small-backup.zip") as archive:
        archive.extractall(data_directory)
    with closing(sqlite3.connect(database_path, autocommit=True)) as database:
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("DELETE FROM llm_languagemodel")
        for name in ("kept", *(f"deleted{number}" for number in range(200))):
            database.execute(
                "INSERT INTO llm_languagemodel (name, key, enabled, provider, url, model, phrases_only, writes_reviews,"
                " game_tokens, host_tokens, day_tokens) VALUES (?, ?, 1, 'deepseek', '', '', 0, 1, 1, 1, 1)",
                (name, API_KEY),
            )
        database.execute("DELETE FROM llm_languagemodel WHERE name != 'kept'")
    with zipfile.ZipFile(old_backup, "w") as archive:
        archive.write(database_path, database_path.name)
    environment = build_process_environment(
        MOONTABLE_DATA=str(data_directory), DATABASE_URL="", MOONTABLE_ENCRYPTION_KEY=settings.ENCRYPTION_KEY
    )
    for arguments in (["backup"], ["restore", old_backup]):
        subprocess.run([sys.executable, "-m", "moontable", *arguments], env=environment, check=True)
        files = [path for path in data_directory.rglob("*") if path.is_file()]
        assert [path for path in files if API_KEY.encode() in read_contents(path)] == []
        with closing(sqlite3.connect(database_path)) as database:
            ((encrypted_key,),) = database.execute("SELECT encrypted_key FROM llm_languagemodel").fetchall()
        assert decrypt_secret(encrypted_key) == API_KEY
    assert all(any(data_directory.glob(f"backups/*before-{event}.zip")) for event in ("upgrade", "restore"))
