import json

import pytest
from django.core.management import CommandError, call_command

from tests.tables import ROLES, create_finished_game, get_view, open_table, set_league_settings
from werewolf.records import read_records, replay
from werewolf.rules import Viewer


def test_exported_league_games_replay_to_their_public_events(alice, tmp_path, capsys):
    set_league_settings(lineup="textbook")
    games = [
        create_finished_game(alice, language="zh"),
        create_finished_game(alice, rules={"last_words": True}, pace="normal"),
    ]
    open_table(alice)  # Still running, so its roles are secret.
    path = tmp_path / "open.jsonl"

    call_command("records", "export", "open", str(path), "--json")

    assert json.loads(capsys.readouterr().out)["games"] == 2
    for game, record in zip(games, read_records(path), strict=True):
        assert (record["id"], record["language"]) == (str(game.pk), game.language)
        assert list(record["roles"].values()) == ROLES
        assert Viewer(replay(record), 0).news() == get_view(game)["events"]
    assert "alice" not in path.read_text(encoding="utf-8")


def test_unknown_league_raises_and_creates_no_file(db, tmp_path):
    with pytest.raises(CommandError, match="no league 'lost'"):
        call_command("records", "export", "lost", str(tmp_path / "lost.jsonl"))
    assert not list(tmp_path.iterdir())


def test_empty_export_reports_the_reason(db, tmp_path, capsys):
    call_command("records", "export", "open", str(tmp_path / "open.jsonl"))
    assert "Training stores none" in capsys.readouterr().out
