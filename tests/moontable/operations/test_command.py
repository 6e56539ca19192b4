"""The `moontable` command reports its name, its version and failures."""

import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

from league.backups import create_dated_backup
from tests.server_process import build_process_environment


def get_command_output(*arguments):
    command = [sys.executable, "-m", "moontable", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_version_matches_pyproject(settings):
    project = tomllib.loads((settings.BASE_DIR / "pyproject.toml").read_text("utf-8"))["project"]
    assert get_command_output("--version") == f"Moontable {project['version']}\n"


def test_help_uses_moontable_as_program_name():
    assert get_command_output("duel", "--help").startswith("usage: moontable duel")


def run_failing_command(*arguments, **options):
    process = subprocess.run([sys.executable, "-m", "moontable", *arguments], capture_output=True, text=True, **options)
    assert process.returncode == 1
    (line,) = process.stderr.strip().splitlines()
    return line


@pytest.fixture
def site_environment(transactional_db, tmp_path):
    """The environment of a migrated SQLite site in `tmp_path`."""
    with zipfile.ZipFile(shutil.move(create_dated_backup("test"), tmp_path)) as archive:
        archive.extractall(tmp_path)
    return build_process_environment(MOONTABLE_DATA=str(tmp_path), DATABASE_URL="")


def test_full_disk_is_reported_in_one_line(site_environment):
    limit_and_run = (
        "import resource, moontable.cli; resource.setrlimit(resource.RLIMIT_FSIZE, (33_000, 33_000));"
        "moontable.cli.main()"
    )
    command = [sys.executable, "-B", "-c", limit_and_run, "token", "bo"]
    process = subprocess.run(command, env=site_environment, capture_output=True, text=True)
    (line,) = process.stderr.splitlines()
    assert process.returncode == 1 and "disk" in line


def test_unwritable_backup_directory_is_reported_in_one_line(site_environment, tmp_path):
    (tmp_path / "backups").touch()  # Unlike missing permissions, this also stops root.
    assert f"Could not create {tmp_path / 'backups'}" in run_failing_command("backup", env=site_environment)
