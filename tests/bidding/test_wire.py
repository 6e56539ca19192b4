"""The wire protocol over the WebSocket of a server process."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed

from bidding.rules.board import OPPOSITE_SIDE
from bidding.services import accept_match, create_match
from league.accounts.services import create_token
from tests.bidding.helpers import (
    VIOLATIONS,
    ReferenceChannel,
    build_example_messages,
    get_message_index,
    run_reference_engine,
)
from tests.server_process import ROOT, wait_until
from tests.tables import get_view


@pytest.fixture
def connect_wire():
    """Return a function that opens a `ReferenceChannel` to a match. Its `socket` attribute is the WebSocket."""
    with ExitStack() as sockets:

        def connect(site, game, account, after=0):
            path = f"/ws/bidding/{game.id}/wire/?after={after}"
            socket = sockets.enter_context(site.socket(path, account and create_token(account)))
            channel = ReferenceChannel(socket.send, lambda: socket.recv(20))
            channel.socket = socket
            return channel

        yield connect


def exchange_messages(channels, messages):
    for side, message in messages:
        channels[side].send(message)
        assert channels[OPPOSITE_SIDE[side]].recv() == message


def wait_for_close_code(channel):
    with pytest.raises(ConnectionClosed) as exception_info:
        while True:
            channel.socket.recv(20)
    return exception_info.value.rcvd.code


@pytest.mark.parametrize("mode", [None, "random"])
def test_reference_engine_plays_master(site, connect_wire, alice, mode, tmp_path):
    game = create_match(alice, {"bot": "master"})
    outcome = run_reference_engine("guest", connect_wire(site, game, alice), tmp_path, mode, options={})
    view = get_view(game)
    assert outcome["completed"] and view["forfeit"] is None and view["rated"]
    assert outcome["outcome"] == view["winner"]


def test_documented_example_agent_plays_match(site, alice, monkeypatch, capsys):
    example = (ROOT / "docs" / "weak-wins-all.md").read_text(encoding="utf-8").split("```")[1].removeprefix("python")
    monkeypatch.setenv("TOKEN", create_token(alice))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    exec(example.replace("8000", str(site.port)), {})
    assert capsys.readouterr().out == "host\n"


def test_two_reference_engines_play_through_offer(site, connect_wire, alice, bob, tmp_path):
    game = create_match(alice, {"profile": "quick"})
    with ThreadPoolExecutor(1) as executor:
        host = executor.submit(run_reference_engine, "host", connect_wire(site, game, alice), tmp_path, "random")
        accept_match(bob, game)
        guest = run_reference_engine("guest", connect_wire(site, game, bob), tmp_path)
    assert host.result()["outcome"] == guest["outcome"] == get_view(game)["winner"]
    assert get_view(game)["forfeit"] is None


@pytest.mark.parametrize(("side", "reason"), VIOLATIONS)
def test_each_violation_forfeits(site, connect_wire, start_match, alice, bob, side, reason):
    game = start_match()
    channels = {"host": connect_wire(site, game, alice), "guest": connect_wire(site, game, bob)}
    *valid_messages, (_, violation) = VIOLATIONS[side, reason](build_example_messages())
    exchange_messages(channels, valid_messages)
    channels[side].send(violation)
    assert wait_for_close_code(channels["host"]) == 4410
    assert get_view(game)["forfeit"] == {"side": side, "reason": reason}
    # The server generates `ready` and `round_result` itself, so valid messages may precede the error.
    while (message := channels["guest"].recv())["action"] != "error":
        assert message != violation
    assert message["reason"] == ("commit_mismatch" if reason == "commit_mismatch" else "invalid_choice")


@pytest.mark.parametrize("frame", ["{", "[]", b"\xff", '{"action":"join","extra":1}', "x" * 70_000], ids=range(5))
def test_malformed_frame_forfeits(site, connect_wire, alice, frame):
    game = create_match(alice, {"bot": "even"})
    guest = connect_wire(site, game, alice)
    guest.socket.send(frame)
    assert guest.recv() == {"action": "error", "round": 0, "reason": "invalid_choice"}
    assert get_view(game)["forfeit"] == {"side": "guest", "reason": "malformed"}


def test_ping_is_answered_and_spectator_is_rejected(site, connect_wire, alice, bob):
    game = create_match(alice, {"bot": "even"})
    guest = connect_wire(site, game, alice)
    guest.socket.send('{"_sys":"ping","probe_id":"p"}')
    assert json.loads(guest.socket.recv(20)) == {"_sys": "pong", "probe_id": "p"}
    assert (
        wait_for_close_code(connect_wire(site, game, bob))
        == wait_for_close_code(connect_wire(site, game, None))
        == 4403
    )


def test_guest_disconnect_after_host_reveal_forfeits(site, connect_wire, start_match, alice, bob):
    game = start_match(max_think_seconds=3)
    channels = {"host": connect_wire(site, game, alice), "guest": connect_wire(site, game, bob)}
    exchange_messages(channels, build_example_messages()[: get_message_index(0, 3)])
    channels["guest"].socket.close()
    assert wait_until(lambda: get_view(game)["forfeit"]) == {"side": "guest", "reason": "walked_away"}


def test_match_resumes_after_server_is_killed_during_round(start_site, connect_wire, start_match, alice, bob):
    site, game, messages, stop_index = start_site(), start_match(), build_example_messages(), get_message_index(2, 2)
    exchange_messages(
        {"host": connect_wire(site, game, alice), "guest": connect_wire(site, game, bob)}, messages[:stop_index]
    )
    site.kill()
    site.start()
    # Each side resumes after the last message that it received.
    channels = {
        "host": connect_wire(site, game, alice, stop_index),
        "guest": connect_wire(site, game, bob, stop_index - 1),
    }
    channels["guest"].send(messages[stop_index - 1][1])
    exchange_messages(channels, messages[stop_index:])
    assert wait_for_close_code(channels["guest"]) == 1000
    assert (get_view(game)["host_score"], get_view(game)["guest_score"]) == (75, 125)
