"""The closing handshake of a WebSocket that the server closes."""

import socket

import pytest
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from league.tables.consumers import CLOSE_RELOAD
from tests.tables import open_table


def test_server_waits_for_slow_client_to_acknowledge_close(site, alice):
    """A TCP reset can discard the close code and the last message before the client reads them."""
    client = ClientProtocol(parse_uri(f"ws://127.0.0.1:{site.port}/ws/werewolf/{open_table(alice).id}/?after=999"))
    client.send_request(client.connect())
    with socket.create_connection(("127.0.0.1", site.port), timeout=20) as connection:
        connection.sendall(b"".join(client.data_to_send()))
        while client.close_rcvd is None:
            received = connection.recv(4096)
            assert received
            client.receive_data(received)
        connection.settimeout(1.5)  # Longer than Daphne waits by default.
        with pytest.raises(TimeoutError):
            connection.recv(4096)
    assert client.close_rcvd.code == CLOSE_RELOAD
