"""The TCP transport over loopback sockets, against scripted messages and the reference engine."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random

import pytest

from bidding.protocol import tcp
from bidding.protocol.peer import Peer
from bidding.rules.board import OPPOSITE_SIDE
from bidding.strategies.strategy import Strategy
from tests.bidding.helpers import (
    STANDARD_SIZES,
    ReferenceChannel,
    build_example_messages,
    get_message_index,
    run_reference_engine,
)


@contextmanager
def run_peer(side, strategy="master", **options):
    """Run a `Peer` for `side` on a thread. Yield it with a channel and a socket for the remote end."""
    peer = Peer(side, Strategy.parse(strategy).create_bidder(Random(1)), STANDARD_SIZES | options)
    with socket.create_server(("127.0.0.1", 0)) as server_socket, ThreadPoolExecutor(1) as executor:
        with (
            socket.create_connection(server_socket.getsockname(), 20) as remote_socket,
            remote_socket.makefile("rw", newline="\n") as lines,
        ):
            future = executor.submit(tcp.play_match, peer, server_socket.accept()[0])
            yield (
                peer,
                ReferenceChannel(lambda text: print(text, file=lines, flush=True), lines.readline),
                remote_socket,
            )
        future.result()


@pytest.mark.parametrize("mode", [None, "random"])
@pytest.mark.parametrize("sizes", [STANDARD_SIZES, {"total_points": 10, "total_rounds": 12}])
@pytest.mark.parametrize("side", ["host", "guest"])
def test_reference_engine_completes_match(side, sizes, mode, tmp_path):
    with run_peer(OPPOSITE_SIDE[side], **sizes) as (peer, channel, _):
        outcome = run_reference_engine(side, channel, tmp_path, mode, sizes)
    result = peer.referee.get_result()
    assert outcome["completed"] and result["forfeit"] is None
    assert outcome["outcome"] == result["game_winner"]
    assert channel.results[-1]["host_score"] == result["host_score"]
    if sizes == STANDARD_SIZES:
        assert ([bids[side] for bids in peer.referee.board.bids] == [20] * 5) == (mode is None)


def play_until(channel, side, stop_index):
    for sender, message in build_example_messages()[:stop_index]:
        channel.send(message) if sender == side else channel.recv()


@pytest.mark.parametrize(
    ("side", "stop_index"),
    [("guest", get_message_index(1, step)) for step in (1, 3)]
    + [("host", get_message_index(1, step)) for step in (0, 2, 4)],
)
def test_disconnect_during_round_forfeits(side, stop_index):
    peer_strategy = "sequence:30,10" if side == "guest" else "sequence:20,40"
    with run_peer(OPPOSITE_SIDE[side], peer_strategy) as (peer, channel, _):
        play_until(channel, side, stop_index)
    assert peer.referee.forfeit == (side, "walked_away")
    assert len(peer.referee.messages) == stop_index


def test_disconnect_before_end_message_keeps_result():
    with run_peer("guest", "sequence:20,40,15,20") as (peer, channel, _):
        play_until(channel, "host", -1)
    assert peer.referee.get_result() == {"game_winner": "guest", "host_score": 75, "guest_score": 125, "forfeit": None}


def test_timeout_is_not_reset_by_ping_or_partial_line():
    with run_peer("host", max_think_seconds=1) as (peer, channel, remote_socket):
        play_until(channel, "guest", get_message_index(0, 1))
        remote_socket.sendall(b'\r\n{"_sys":"ping"}\r\n{"action":')
        assert channel.recv() == {"action": "error", "round": 0, "reason": "timeout"}
    assert peer.referee.forfeit == ("guest", "timeout")


def test_oversized_line_forfeits_as_malformed():
    with run_peer("host") as (peer, channel, remote_socket):
        remote_socket.sendall(b"x" * 20_000)
        assert channel.recv()["reason"] == "invalid_choice"
    assert peer.referee.forfeit == ("guest", "malformed")


@pytest.mark.parametrize("side", ["host", "guest"])
def test_peer_sleeps_min_think_seconds_before_each_commit(side, monkeypatch, tmp_path):
    sleep_durations = []
    monkeypatch.setattr(tcp.time, "sleep", sleep_durations.append)
    with run_peer(side, min_think_seconds=7) as (peer, channel, _):
        run_reference_engine(OPPOSITE_SIDE[side], channel, tmp_path)
    assert sleep_durations.count(7) == 5 and not peer.referee.forfeit


def test_host_ignores_connection_without_message():
    with socket.create_server(("127.0.0.1", 0)) as server_socket:
        socket.create_connection(server_socket.getsockname()).close()
        with socket.create_connection(server_socket.getsockname()) as guest:
            guest.sendall(b'{"action":"join"}\n')
            guest.shutdown(socket.SHUT_WR)
            host = tcp.host_match(server_socket, lambda: Peer("host", lambda board, side: 1, {}), print)
    assert host.referee.messages[0] == ("guest", {"action": "join"})
