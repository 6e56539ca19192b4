"""`knowledge import` and `knowledge export`."""

import json
from random import Random

import pytest
from django.core.management import CommandError
from django.db import connection

from league.leagues.services import create_league
from tests.shared_data import SHARED_DATA_DIRECTORY, needs_shared_data
from tests.werewolf.knowledge.commands import run_command
from werewolf.knowledge.models import Lesson
from werewolf.knowledge.services import import_export, lessons

VALID_ENTRY = {
    "partition": "witch",
    "text": "毒药留给对跳的女巫。别的时候不要乱用。",
    "uses": 3,
    "createdAt": 1767225600123,
}


@pytest.fixture
def knowledge_file(db, tmp_path):
    create_league("club")
    return tmp_path / "knowledge.json"


def encode_entries(*entries):
    return json.dumps({"entries": entries}).encode()


@needs_shared_data
def test_second_import_of_example_file_merges_all_entries(knowledge_file):
    sample = SHARED_DATA_DIRECTORY / "knowledge" / "knowledge.example.json"
    assert run_command("knowledge", "import", "club", sample) == {"added": 8, "merged": 0, "waiting": 0}
    assert run_command("knowledge", "import", "club", sample) == {"added": 0, "merged": 8, "waiting": 0}


def test_round_trip_with_bom_crlf_and_missing_title(knowledge_file):
    knowledge_file.write_text(
        json.dumps({"entries": [VALID_ENTRY]}, ensure_ascii=False, indent=1), "utf-8-sig", newline="\r\n"
    )
    run_command("knowledge", "import", "club", knowledge_file)
    run_command("knowledge", "export", "club", knowledge_file)
    (entry,) = json.loads(knowledge_file.read_text("utf-8"))["entries"]
    assert entry == {**VALID_ENTRY, "id": entry["id"], "title": "毒药留给对跳的女巫", "lastUsed": 0}
    assert run_command("knowledge", "import", "club", knowledge_file)["added"] == 0


def test_entries_over_cap_are_queued_and_exported(knowledge_file):
    knowledge_file.write_bytes(
        encode_entries(*({"partition": "seer", "text": f"Check seat {number}."} for number in range(13)))
    )
    assert run_command("knowledge", "import", "club", knowledge_file) == {"added": 13, "merged": 0, "waiting": 3}
    assert run_command("knowledge", "import", "club", knowledge_file)["added"] == 0
    run_command("knowledge", "export", "club", knowledge_file)
    assert len(json.loads(knowledge_file.read_text("utf-8"))["entries"]) == 10
    create_league("other")
    assert run_command("knowledge", "import", "other", knowledge_file)["added"] == 13


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (encode_entries(VALID_ENTRY)[:-3], "not valid JSON"),
        (b"", "not valid JSON"),
        (b'{"notes": ' + b"[" * 1_000_000, "nested too deeply"),
        (b'{"lessons": []}', '"entries"'),
        (json.dumps({"entries": [VALID_ENTRY]}, ensure_ascii=False).encode("gbk"), "UTF-8"),
        (encode_entries(VALID_ENTRY, "text"), "entry 2: Expected `object`"),
        (encode_entries(VALID_ENTRY, {"partition": "seer"}), "entry 2: .*required field `text`"),
        (encode_entries(VALID_ENTRY, {**VALID_ENTRY, "partition": "jester"}), "entry 2: The partition"),
        (encode_entries(VALID_ENTRY, {**VALID_ENTRY, "text": "a\0"}), "entry 2: .*NUL"),
        (encode_entries(VALID_ENTRY, {**VALID_ENTRY, "text": "\ud800"}), "not valid JSON"),
        (encode_entries(VALID_ENTRY, {**VALID_ENTRY, "createdAt": 1e30}), 'entry 2: "createdAt"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_file_reports_error_and_imports_nothing(knowledge_file, content, expected_message):
    knowledge_file.write_bytes(content)
    with pytest.raises(CommandError, match=expected_message):
        run_command("knowledge", "import", "club", knowledge_file)
    assert not Lesson.objects.exists()


@needs_shared_data
def test_opposite_lessons_are_all_added(knowledge_file):
    sample = SHARED_DATA_DIRECTORY / "knowledge" / "opposite-lessons.json"
    assert run_command("knowledge", "import", "club", sample) == {"added": 8, "merged": 0, "waiting": 0}
    assert run_command("knowledge", "import", "club", sample)["merged"] == 8


def test_export_of_several_imports_is_imported_whole(knowledge_file):
    rng = Random(1)
    for _file in range(3):
        texts = [" ".join("".join(rng.choices("bcdfghk", k=6)) for _word in range(8)) for _lesson in range(700)]
        knowledge_file.write_bytes(encode_entries(*({"partition": "wolf_king", "text": text} for text in texts)))
        assert run_command("knowledge", "import", "club", knowledge_file)["added"] == 700
    run_command("knowledge", "export", "club", knowledge_file)
    other_league = create_league("other")
    assert run_command("knowledge", "import", "other", knowledge_file) == {"added": 2100, "merged": 0, "waiting": 2090}
    assert set(other_league.lessons.values_list("text")) == set(Lesson.objects.values_list("text"))


@pytest.mark.parametrize(("limit_name", "limit"), [("MAX_LEAGUE_LESSONS", 3), ("MAX_LEAGUE_CHARACTERS", 90)])
def test_import_beyond_league_limit_adds_nothing(knowledge_file, monkeypatch, limit_name, limit):
    monkeypatch.setattr(import_export, limit_name, limit)
    entries = [{"partition": "seer", "text": f"Check seat {number}."} for number in range(4)]
    knowledge_file.write_bytes(encode_entries(*entries[:2]))
    run_command("knowledge", "import", "club", knowledge_file)
    knowledge_file.write_bytes(encode_entries(*entries))
    with pytest.raises(CommandError, match=f"limit of {limit} "):
        run_command("knowledge", "import", "club", knowledge_file)
    assert Lesson.objects.count() == 2


def test_texts_are_compared_outside_transactions(knowledge_file, monkeypatch):
    league, outer_depth, depths = create_league("other"), len(connection.atomic_blocks), []

    def record_depth(text, compute_fingerprint=lessons.compute_fingerprint):
        depths.append(len(connection.atomic_blocks) - outer_depth)
        return compute_fingerprint(text)

    for module in (import_export, lessons):
        monkeypatch.setattr(module, "compute_fingerprint", record_depth)
    knowledge_file.write_bytes(encode_entries(*({"partition": "seer", "text": f"Check {seat}."} for seat in range(9))))
    run_command("knowledge", "import", "other", knowledge_file)
    lessons.propose_lesson(league, "seer", "Check quiet seats.", source="model")
    assert depths == [0] * 19


def test_unknown_league_or_missing_file_reports_error(knowledge_file):
    with pytest.raises(CommandError, match="no league 'clbu'"):
        run_command("knowledge", "export", "clbu", knowledge_file)
    with pytest.raises(CommandError, match="Cannot read"):
        run_command("knowledge", "import", "club", knowledge_file)
