"""Daphne's buffer limits and short frame paths, on a transport that never drains. Kernel buffers would hide them."""

import asyncio
import socket
from random import Random

import pytest
from autobahn.websocket.protocol import TrafficStats
from twisted.internet.abstract import FileDescriptor
from twisted.internet.testing import MemoryReactor
from websockets.frames import Frame, Opcode

from moontable.servers.common import MAX_BUFFERED_BYTES
from moontable.servers.daphne_websocket import BoundedWebSocketProtocol, unmask_text_frame

MESSAGE = b"x" * 100_000
MESSAGES_WITHIN_LIMIT = MAX_BUFFERED_BYTES // len(MESSAGE)


class BlockedTransport(FileDescriptor):
    connected = True
    is_aborted = False

    def abortConnection(self):
        self.is_aborted = True


@pytest.fixture
def protocol():
    protocol = BoundedWebSocketProtocol()
    protocol.transport, protocol.application_queue = BlockedTransport(MemoryReactor()), asyncio.Queue()
    protocol.dropConnection = lambda abort: protocol.transport.abortConnection()
    # The state that Autobahn and Daphne set during a handshake.
    protocol.state, protocol.send_queue, protocol.logOctets = protocol.STATE_CLOSING, [], False
    protocol.peer = protocol.client_addr = "test"
    return protocol


def test_client_that_does_not_read_is_disconnected(protocol):
    protocol.sendData(MESSAGE * 30)  # One large frame is allowed.
    for _ in range(MESSAGES_WITHIN_LIMIT):
        protocol.sendData(MESSAGE)
    assert not protocol.transport.is_aborted
    protocol.sendData(MESSAGE)
    assert protocol.transport.is_aborted


def test_client_that_outruns_the_consumer_is_disconnected(protocol):
    for _ in range(2 * MESSAGES_WITHIN_LIMIT):
        protocol.onMessage(MESSAGE, True)
        protocol.application_queue.get_nowait()
    for _ in range(MESSAGES_WITHIN_LIMIT):
        protocol.onMessage(MESSAGE, True)
    assert not protocol.transport.is_aborted
    protocol.onMessage(MESSAGE, True)
    assert protocol.transport.is_aborted
    assert protocol.application_queue.qsize() == MESSAGES_WITHIN_LIMIT


def test_reply_after_disconnect_is_dropped(protocol):
    protocol.state = protocol.STATE_CLOSED
    protocol.serverSend("{}")
    assert not protocol.transport._tempDataBuffer


@pytest.mark.parametrize("length", [1, 3, 4, 125, 126, 127, 1000, 2**16 - 1])
def test_single_text_frame_is_unmasked(length):
    payload = Random(length).randbytes(length)
    frame = Frame(Opcode.TEXT, payload).serialize(mask=True)
    assert unmask_text_frame(frame) == payload
    assert unmask_text_frame(frame[:-1]) is None
    assert unmask_text_frame(frame + frame) is None


@pytest.mark.parametrize(
    "data",
    [
        Frame(Opcode.TEXT, b"no mask on it").serialize(mask=False),
        Frame(Opcode.TEXT, b"fragment", fin=False).serialize(mask=True),
        Frame(Opcode.BINARY, b"binary").serialize(mask=True),
        Frame(Opcode.PING, b"ping").serialize(mask=True),
        Frame(Opcode.TEXT, bytes(2**16)).serialize(mask=True),
        b"\x81\xfe\x00\x02" + bytes(6),  # The length is not in its shortest form.
        b"\xc1\x82" + bytes(6),  # A reserved bit is set.
    ],
    ids=range(7),
)
def test_other_frames_are_left_to_autobahn(data):
    assert unmask_text_frame(data) is None


def test_direct_send_queues_what_the_kernel_does_not_take(protocol):
    server_socket, client_socket = socket.socketpair()
    with server_socket, client_socket:
        server_socket.setblocking(False)
        protocol.transport.socket, protocol.state = server_socket, protocol.STATE_OPEN
        protocol.trafficStats = TrafficStats()
        expected = b""
        while protocol.can_send_directly():
            payload = Random(len(expected)).randbytes(30_000).hex().encode()
            protocol.send_text_directly(payload)
            expected += Frame(Opcode.TEXT, payload).serialize(mask=False)
        server_socket.shutdown(socket.SHUT_WR)
        with client_socket.makefile("rb") as stream:
            assert stream.read() + b"".join(protocol.transport._tempDataBuffer) == expected
