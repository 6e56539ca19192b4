"""Request bodies and WebSocket floods, under both servers."""

import json
import socket
from http.client import parse_headers

import pytest
import requests
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from league.accounts.services import create_token
from tests.tables import open_table

# Far more than the kernel's socket buffers hold, so that a server which stops reading fails the test by timeout.
FLOOD_BYTES = 64 * 2**20


def send_flood(site, game, frames):
    """Send `frames` repeatedly without reading, until the server closes the connection or `FLOOD_BYTES` are sent."""
    handshake = ClientProtocol(parse_uri(f"ws://127.0.0.1:{site.port}/ws/werewolf/{game.id}/")).connect()
    batch = b"".join(frame.serialize(mask=True) for frame in frames)
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as client_socket:
        client_socket.sendall(handshake.serialize())
        assert b" 101 " in client_socket.recv(20, socket.MSG_WAITALL)
        for _ in range(FLOOD_BYTES // len(batch)):
            client_socket.sendall(batch)


def check_floods_are_disconnected(site, game):
    for opcode in (Opcode.PING, Opcode.PONG):
        with pytest.raises(ConnectionError):
            send_flood(site, game, [Frame(opcode, bytes(125))] * 500)
    with site.socket(f"/ws/werewolf/{game.id}/") as spectator:
        assert spectator.ping().wait(30)
        assert json.loads(spectator.recv(30))["status"] == "waiting"


def check_chunked_body_is_applied(site, account):
    body = json.dumps({"rated": False, "human_seat": 4, "language": "zh", "open_seats": 1}).encode()
    headers = {"Authorization": f"Bearer {create_token(account)}", "Content-Type": "application/json"}
    url = f"{site.url}/api/v1/werewolf/games/"

    response = requests.post(url, data=iter([body[:9], body[9:]]), headers=headers, timeout=30)
    assert response.request.headers["Transfer-Encoding"] == "chunked"
    assert [response.json()[name] for name in ("rated", "seat", "language")] == [False, 4, "zh"]
    assert requests.post(url, data=iter([body[:9]]), headers=headers, timeout=30).json()["code"] == "parse_error"


def test_daphne_disconnects_control_frame_floods(site, alice):
    check_floods_are_disconnected(site, open_table(alice, open_seats=1))


def test_daphne_applies_chunked_body(site, alice):
    check_chunked_body_is_applied(site, alice)


def test_daphne_answers_pipelined_requests_in_order(site):
    """Only the responses to GET in HTTP/1.1 can be written directly to the socket."""
    sequence = [("GET", "1.1"), ("HEAD", "1.1"), ("GET", "1.1"), ("GET", "1.0")]
    lines = [f"{method} /api/v1/werewolf/rules/ HTTP/{version}" for method, version in sequence]
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as client, client.makefile("rb") as stream:
        client.sendall("".join(f"{line}\r\nHost: localhost\r\n\r\n" for line in lines).encode())
        for line in lines:
            assert stream.readline().split()[1] == b"200"
            headers = parse_headers(stream)
            assert headers["Server"] == "moontable"
            assert line.startswith("HEAD") or json.loads(stream.read(int(headers["Content-Length"])))["text"]
        assert stream.read() == b""


def test_uvicorn_disconnects_floods_and_applies_chunked_body(start_site, alice):
    site = start_site("--server", "uvicorn")
    check_floods_are_disconnected(site, open_table(alice, open_seats=1))
    check_chunked_body_is_applied(site, alice)
    assert site.log() == ""
