"""Data and programs from past releases. If one of these fails, add a migration: never regenerate the files."""

import re
import sqlite3
import subprocess
import sys
import zipfile
from collections import Counter
from contextlib import chdir, closing

import pytest
from django.core.management import call_command
from django.urls import reverse

from league.accounts.models import Account
from league.accounts.services import create_token
from league.ratings.models import Result, Season, Standing
from league.tables.models import Game, Step
from media.models import Picture
from tests.moontable.operations.create_release_fixture import RELEASE_DIRECTORY
from tests.moontable.operations.sample_site import LESSON, play_bidding_match
from tests.server_process import build_process_environment
from tests.tables import play_game
from werewolf.knowledge.models import Generation, Lesson, Remark, Review
from werewolf.knowledge.services.reviews import process_due_reviews
from werewolf.llm.models import LanguageModel
from werewolf.records import to_record, write_records

FIRST_RELEASE = RELEASE_DIRECTORY / "0.1.0"


def finish_running_games():
    for game in Game.objects.filter(status="running"):
        (play_game if game.kind == "werewolf" else play_bidding_match)(game)
    while process_due_reviews():
        pass


def assert_game_pages_open(client):
    for game in Game.objects.all():
        assert client.get(game.get_absolute_url(), follow=True).status_code == 200


def test_small_backup_restores_and_its_games_finish(transactional_db, client):
    """On PostgreSQL this also covers the move from SQLite."""
    call_command("restore", FIRST_RELEASE / "small-backup.zip")

    assert {account.username for account in Account.objects.all()} == {"first", "第二位", "helper"}
    assert Lesson.objects.get().text == LESSON
    assert Picture.objects.get().original.exists()
    assert Result.objects.count() == 2

    finish_running_games()
    assert Result.objects.filter(game__status="finished").count() == 4
    assert sum(Standing.objects.exclude(player__account=None).values_list("games", flat=True)) == 4
    assert list(Review.objects.values_list("state", flat=True)) == ["done", "done"]
    assert_game_pages_open(client)


@pytest.mark.parametrize("source", ["data_directory", "backup"])
def test_stored_site_opens_whole_and_its_games_finish(transactional_db, client, tmp_path, source):
    with zipfile.ZipFile(FIRST_RELEASE / "data-directory.zip") as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "moontable.sqlite3")) as database:
        stored_events = Counter(events for (events,) in database.execute("SELECT events FROM tables_step"))
    (backup,) = tmp_path.glob("backups/*.zip")
    if source == "data_directory":
        # Any command migrates the directory in place; the new backup carries the result into the test database.
        backup = tmp_path / "migrated.zip"
        environment = build_process_environment(
            MOONTABLE_DATA=str(tmp_path), DATABASE_URL="", MOONTABLE_SECRET_KEY="not stored"
        )
        subprocess.run([sys.executable, "-m", "moontable", "backup", backup], env=environment, check=True)
    call_command("restore", backup)

    assert Counter(Step.objects.values_list("events", flat=True)) == stored_events
    assert Counter(Game.objects.values_list("status", flat=True)) == {"finished": 4, "running": 4, "waiting": 1}
    assert Lesson.objects.filter(text=LESSON).exists() and Lesson.objects.count() == 2
    assert Remark.objects.get().text.startswith("Self-destructing on day one")
    assert set(Generation.objects.values_list("number", flat=True)) >= set(range(7))
    assert Picture.objects.exclude(status="queued").get().original.exists()
    assert Result.objects.count() == 3
    assert (Season.objects.get().name, LanguageModel.objects.get().name) == ("Spring", "stored")
    assert client.get(reverse("league-evolution", args=["open"])).status_code == 200

    finish_running_games()
    assert Counter(Game.objects.values_list("status", flat=True)) == {"finished": 8, "waiting": 1}
    assert Result.objects.count() == 6
    assert_game_pages_open(client)


def test_released_example_agent_plays_a_game(site, alice):
    environment = build_process_environment(MOONTABLE_TOKEN=create_token(alice))
    command = [sys.executable, FIRST_RELEASE / "agent.py", site.url]
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert Game.objects.get(pk=output.split()[-1]).status in ("finished", "aborted")


def test_released_manual_examples_run(tmp_path, capsys):
    records, claims, rules, player = re.findall(
        r"```python\n(.*?)```", (FIRST_RELEASE / "examples.md").read_text("utf-8"), re.DOTALL
    )
    namespace = {}
    for example in (claims, player, rules):
        exec(example, namespace)
    write_records(tmp_path / "games.jsonl", [to_record(namespace["game"], "example", "en")])
    with chdir(tmp_path):
        exec(records, {})

    rules_output, records_output = capsys.readouterr().out.splitlines()
    assert rules_output.startswith(namespace["game"].winner) and "'game_over'" in rules_output
    assert "'kind': 'role'" in records_output
