"""Server processes: two at once, a full disk, oversized requests, resets and signals."""

import json
import resource
import signal
import socket
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import requests
from django.db import connection
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from benchmarks.faults.stores import suspend_processes
from bidding.rules.messages import seal_bid
from bidding.services import accept_match, create_match
from league.accounts.services import create_token
from league.tables.models import Step
from tests.server_process import wait_until

NONCE = "ab" * 16


def get_health_status(site):
    return requests.get(f"{site.url}/healthz", headers={"Host": "10.1.2.3"}, timeout=30).status_code


def start_match(host, guest, **clocks):
    game = create_match(host, {"min_think_seconds": 0, **clocks})
    accept_match(guest, game)
    return game, f"bidding/games/{game.id}/"


@contextmanager
def simulate_full_disk(site):
    """Limit the server's file size on SQLite; make PostgreSQL read-only, as hosted databases do when full."""
    if connection.vendor == "sqlite":
        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
        yield
        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        return

    def set_read_only(setting):
        with connection.cursor() as cursor:
            name = connection.ops.quote_name(connection.settings_dict["NAME"])
            cursor.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = {setting}")
            cursor.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )

    set_read_only("on")
    try:
        yield
    finally:
        set_read_only("off")


@pytest.mark.slow
def test_full_disk_rejects_move_without_forfeiting_match(start_site, alice, bob):
    site = start_site()
    host, commit = site.client(create_token(alice)), {**seal_bid(0, 10, NONCE)[0], "turn": 1}
    wait_until(lambda: get_health_status(site) == 200)
    game, path = start_match(alice, bob, max_think_seconds=8)
    with simulate_full_disk(site):
        response = host.post(path + "actions/", commit)
        assert (response.status_code, response.json()["code"]) == (503, "not_stored")
        assert "disk may be full" in response.json()["detail"]
        assert not Step.objects.filter(action="move").exists()
        wait_until(lambda: get_health_status(site) == 503, 60)  # By then the host's time has run out.
    wait_until(lambda: get_health_status(site) == 200)
    assert wait_until(lambda: host.post(path + "actions/", commit)).json()["status"] == "running"
    assert list(game.steps.order_by("number").values_list("action", flat=True)) == ["start", "restart", "move"]
    assert "Traceback" not in site.log()
    if connection.vendor == "sqlite":
        assert connection.cursor().execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_match_continues_on_second_server_after_first_is_killed(start_site, alice, bob):
    one, other = start_site(), start_site("--server", "uvicorn")
    game, path = start_match(alice, bob)
    host_token, commit = create_token(alice), {**seal_bid(0, 10, NONCE)[0], "turn": 1}
    with other.socket(f"/ws/bidding/{game.id}/", create_token(bob)) as guest:
        assert json.loads(guest.recv(30))["turn"] is None
        assert one.client(host_token).post(path + "actions/", commit).ok
        one.kill()
        wait_until(lambda: json.loads(guest.recv(30))["turn"])
        assert other.client(host_token).post(path + "actions/", commit).ok  # A retry is recognised.
        guest.send(json.dumps({**seal_bid(0, 20, NONCE)[0], "turn": 1}))
        wait_until(lambda: "ack" in json.loads(guest.recv(30)))
    assert list(game.steps.filter(action="move").order_by("number").values_list("seat", flat=True)) == [1, 2]


def test_oversized_body_is_rejected_without_being_buffered_whole(start_site):
    site = start_site()
    server = psutil.Process(site.process.pid)
    written = server.io_counters().write_chars
    assert requests.post(f"{site.url}/accounts/sign-in/", data=(bytes(2**20) for _ in range(80))).status_code == 413
    assert server.io_counters().write_chars - written < 70 * 2**20  # Daphne's copy and Django's, of 32 MB each.


def test_socket_reset_during_move_releases_connection(start_site, alice, bob):
    site = start_site()
    game, _ = start_match(alice, bob)
    server = psutil.Process(site.process.pid)

    protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{site.port}/ws/bidding/{game.id}/"))
    handshake = protocol.connect()
    handshake.headers["Authorization"] = f"Bearer {create_token(alice)}"
    with socket.create_connection(("127.0.0.1", site.port)) as client_socket:
        client_socket.sendall(handshake.serialize())
        assert b" 101 " in client_socket.recv(20, socket.MSG_WAITALL)  # Unread data makes `close` send a reset.
        (fd,) = (
            server_connection.fd
            for server_connection in server.net_connections()
            if server_connection.raddr == client_socket.getsockname()
        )
        descriptor_path = Path(f"/proc/{server.pid}/fd/{fd}")
        accepted = descriptor_path.resolve()  # The descriptor number may be reused for a database connection.
        move = json.dumps({**seal_bid(0, 10, NONCE)[0], "turn": 1}).encode()
        with suspend_processes([server]):  # The server then reads the move and the reset together.
            client_socket.sendall(Frame(Opcode.TEXT, move).serialize(mask=True))
            client_socket.close()
    wait_until(lambda: descriptor_path.resolve() != accepted)
    assert "UVPoll" not in site.log()


@pytest.mark.parametrize(("server", "stop_signal"), [("daphne", signal.SIGTERM), ("uvicorn", signal.SIGINT)])
def test_signal_stops_server_and_worker(start_site, alice, bob, server, stop_signal):
    site = start_site("--server", server, worker=True)
    game, _ = start_match(alice, bob)
    children = wait_until(psutil.Process(site.process.pid).children)
    with site.socket(f"/ws/bidding/{game.id}/", create_token(bob)) as guest:
        guest.recv(30)
        site.process.send_signal(stop_signal)
        assert site.process.wait(30) == 0
    wait_until(lambda: all(not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in children), 60)
    assert site.log() == ""
