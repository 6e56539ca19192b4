import json
import os

import pytest
from django.core.management import CommandError, call_command

from league.errors import ServiceError
from tests.werewolf.rules.tables import create_game, play_randomly
from werewolf.records import files, read_records, to_record, write_records
from werewolf.rules import PRESETS

RECORDS = [to_record(play_randomly(create_game(PRESETS["club"], seed), seed), f"第{seed}局", "zh") for seed in range(3)]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.jsonl"


def run_check(path, capsys):
    call_command("records", "check", str(path), "--json")
    return json.loads(capsys.readouterr().out)


def test_byte_order_mark_crlf_and_blank_lines_are_accepted(path, capsys):
    path.write_bytes(("\r\n \r\n".join(LINES)).encode("utf-8-sig"))
    assert run_check(path, capsys) == {"games": 3, "agree": 3, "disagreements": []}
    assert list(read_records(path)) == RECORDS


def test_empty_export_passes_the_check_and_invalid_json_fails(path, capsys, db):
    call_command("records", "export", "open", str(path))
    call_command("records", "check", str(path))
    assert capsys.readouterr().out.endswith("The file holds no games.\n")
    assert run_check(path, capsys) == {"games": 0, "agree": 0, "disagreements": []}
    path.write_text("junk")
    with pytest.raises(CommandError, match="1 of 1"):
        call_command("records", "check", str(path))


def test_invalid_lines_are_reported_and_later_lines_are_checked(path, capsys):
    truncated = json.dumps(RECORDS[1] | {"phases": RECORDS[1]["phases"][:1]})
    path.write_text("\n".join([LINES[0][:50], "[" * 100_000, "7", truncated, LINES[2]]), encoding="utf-8")
    result = run_check(path, capsys)
    assert (result["games"], result["agree"]) == (5, 1)
    assert [row["game"] for row in result["disagreements"]] == ["line 1", "line 2", "line 3", "第1局"]

    with pytest.raises(CommandError, match="4 of 5"):
        call_command("records", "check", str(path))
    assert "第1局, night 1 (line 4): the record ends here" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        (LINES[0].encode("gbk"), "not UTF-8"),
        (b" " * 50_001, "longer than"),
        (json.dumps(RECORDS).encode()[:1000], "one record a line"),
        (json.dumps(RECORDS[0], indent=2).encode(), "one record a line"),
    ],
    ids=["missing", "gbk", "too-long", "array", "indented"],
)
def test_unreadable_file_error_names_the_cause(path, content, cause, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_LENGTH", 50_000)
    if content:
        path.write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        call_command("records", "check", str(path))


def test_failed_export_keeps_the_existing_file(path):
    def generate_failing_records():
        yield RECORDS[1]
        raise RuntimeError

    assert write_records(path, RECORDS) == 3
    with pytest.raises(RuntimeError):
        write_records(path, generate_failing_records())
    assert (list(read_records(path)), list(path.parent.iterdir())) == (RECORDS, [path])
    with pytest.raises(ServiceError, match="Cannot write"):
        write_records(path.parent / "missing" / "games.jsonl", RECORDS)


@pytest.mark.skipif(os.name != "posix", reason="It needs links and named pipes.")
def test_export_follows_a_symbolic_link_and_rejects_a_pipe(path):
    link, pipe = path.with_name("latest"), path.with_name("pipe")
    link.symlink_to(path)
    write_records(link, RECORDS)
    assert (link.is_symlink(), list(read_records(path))) == (True, RECORDS)
    os.mkfifo(pipe)
    with pytest.raises(ServiceError, match="not a regular file"):
        write_records(pipe, RECORDS)
    assert pipe.is_fifo()
