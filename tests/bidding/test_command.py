"""The `moontable bid` command and transcript verification."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from bidding.protocol.transcripts import build_transcript, verify_transcript
from tests.bidding.helpers import VIOLATIONS, build_example_messages, get_message_index
from tests.shared_data import SHARED_DATA_DIRECTORY, needs_shared_data

EXAMPLE_RESULT = {"game_winner": "guest", "host_score": 75, "guest_score": 125, "forfeit": None}


def run_bid_command(*arguments):
    output = StringIO()
    call_command("bid", *map(str, arguments), "--json", stdout=output, stderr=StringIO())
    return json.loads(output.getvalue())


@needs_shared_data
def test_reference_transcripts_verify_with_equal_results():
    path = SHARED_DATA_DIRECTORY / "bidding" / "transcripts.jsonl"
    expected_results = [json.loads(line)["messages"][-2]["message"] for line in path.read_text().splitlines()]
    actual_results = run_bid_command("verify", path)["results"]
    assert len(actual_results) == 40
    for name in ("game_winner", "host_score", "guest_score"):
        assert [result[name] for result in actual_results] == [result[name] for result in expected_results]


def test_host_and_join_play_example_match(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with ThreadPoolExecutor(1) as executor:
        options = ("--options", '{"profile": "standard"}', "--transcript", tmp_path / "match.json")
        host = executor.submit(run_bid_command, "host", "--port", port, "--strategy", "sequence", *options)
        guest = run_bid_command("join", f"127.0.0.1:{port}", "--strategy", "sequence:20,40,15,20")
    assert host.result() == guest and guest.items() >= EXAMPLE_RESULT.items()
    assert run_bid_command("verify", tmp_path / "match.json")["results"] == [{"line": 1, "ok": True, **EXAMPLE_RESULT}]


def test_exploit_and_odds_return_exact_values():
    small_options = ("--options", '{"total_points": 20, "total_rounds": 3}')
    assert run_bid_command("exploit", "--strategy", "even", *small_options) == {"exploitability": 1}
    assert run_bid_command("odds", "--strategy", "even", "--against", "even", *small_options) == {
        "won": 0,
        "drawn": 1,
        "lost": 0,
    }


def test_selftest_succeeds():
    assert run_bid_command("selftest").items() >= {"ok": True, "game_winner": "host"}.items()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("selftest", "--strategy", "fixed:x"), "not a strategy"),
        (("selftest", "--options", "{"), "not JSON"),
        (("selftest", "--options", '{"total_rounds": 51}'), "total_rounds"),
        (("join", "nowhere"), "HOST:PORT"),
        (("verify", "no-such-file"), "Cannot read"),
    ],
)
def test_invalid_argument_error_names_cause(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run_bid_command(*arguments)


@pytest.mark.parametrize(
    "serialize",
    [
        lambda transcript: f"\ufeff{json.dumps(transcript)}\r\n\r\n{json.dumps(transcript)}\r\n",
        lambda transcript: json.dumps(transcript, indent=2) * 2,
        lambda transcript: json.dumps([transcript, transcript], indent=2),
    ],
)
def test_verify_accepts_each_file_layout(serialize, tmp_path):
    (tmp_path / "saved").write_text(serialize(build_transcript(build_example_messages(), EXAMPLE_RESULT)), newline="")
    assert run_bid_command("verify", tmp_path / "saved")["verified"] == 2


@pytest.mark.parametrize(("side", "reason"), VIOLATIONS)
def test_transcript_with_violation_fails_verification(side, reason):
    valid_messages = build_example_messages()
    tampered = VIOLATIONS[side, reason](list(valid_messages))
    verification = verify_transcript(build_transcript([*tampered, *valid_messages[len(tampered) :]], EXAMPLE_RESULT))
    assert verification == {
        "ok": False,
        "problem": f"Message {len(tampered)} forfeits the match for the {side}: {reason}.",
    }


def test_wrong_result_fails_command(tmp_path):
    (tmp_path / "wrong-result").write_text(
        json.dumps(build_transcript(build_example_messages(), EXAMPLE_RESULT | {"game_winner": "host"}))
    )
    with pytest.raises(CommandError, match="1 of 1"):
        run_bid_command("verify", tmp_path / "wrong-result")


def test_failure_in_list_reports_item_number(tmp_path):
    transcript, output = build_transcript(build_example_messages(), EXAMPLE_RESULT), StringIO()
    (tmp_path / "list").write_text(json.dumps([transcript, {}, transcript], indent=2))
    with pytest.raises(CommandError, match="1 of 3"):
        call_command("bid", "verify", tmp_path / "list", stdout=output)
    assert "item 2: A transcript must be" in output.getvalue()


def test_incomplete_transcript_requires_consistent_forfeit():
    def build_timeout_transcript(side, winner):
        result = {"game_winner": winner, "host_score": 0, "guest_score": 0}
        return build_transcript(partial_messages, result | {"forfeit": {"side": side, "reason": "timeout"}})

    partial_messages = build_example_messages()[: get_message_index(0, 1)]
    assert verify_transcript(build_timeout_transcript("guest", "host"))["ok"]
    assert not verify_transcript(build_timeout_transcript("host", "guest"))["ok"]
    assert not verify_transcript(build_transcript(partial_messages, None))["ok"]


@pytest.mark.parametrize(
    "record", [5, {}, {"messages": [3]}, {"messages": [{"from": []}]}, {"messages": [{"from": "host"}]}]
)
def test_non_transcript_value_fails_verification(record):
    assert not verify_transcript(record)["ok"]
