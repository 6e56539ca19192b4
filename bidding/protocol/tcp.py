"""The TCP transport: one JSON frame per line."""

import socket
import time
from collections.abc import Callable
from contextlib import suppress

from bidding.protocol.peer import Peer
from bidding.rules.board import GUEST, HOST
from bidding.rules.messages import MAX_FRAME_BYTES
from bidding.rules.payloads import RoundResultMessage
from bidding.rules.referee import ForfeitReason

# aigenora's asynchronous guest loses its result if the host closes right after `end`, so the host waits this long.
LINGER_SECONDS = 2
CONNECT_RETRY_SECONDS = 3
CONNECT_TIMEOUT_SECONDS = 10

type RoundCallback = Callable[[RoundResultMessage], None]


class LineStream:
    """Line framing with an absolute deadline, which a peer cannot extend by sending one byte at a time."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.buffer = b""

    def read_line(self, deadline: float) -> bytes:
        """Return the next line, or a prefix over `MAX_FRAME_BYTES`. Raise `TimeoutError` or `ConnectionError`."""
        while b"\n" not in self.buffer and len(self.buffer) <= MAX_FRAME_BYTES:
            if (remaining_seconds := deadline - time.monotonic()) <= 0:
                raise TimeoutError
            self.connection.settimeout(remaining_seconds)
            if not (chunk := self.connection.recv(MAX_FRAME_BYTES)):
                raise ConnectionError
            self.buffer += chunk
        line, _, self.buffer = self.buffer.partition(b"\n")
        return line

    def write_frames(self, frames: list[bytes]) -> None:
        # A disconnect is detected by a later read, after the frames that the peer sent before it closed.
        with suppress(OSError):
            self.connection.sendall(b"".join(frame + b"\n" for frame in frames))


def host_match(server_socket: socket.socket, create_peer: Callable[[], Peer], on_round: RoundCallback) -> Peer:
    """Play the first guest that connects. Skip a connection that closes without a message, such as a port probe."""
    while True:
        peer = create_peer()
        play_match(peer, server_socket.accept()[0], on_round)
        if peer.referee.messages or peer.referee.forfeit != (GUEST, ForfeitReason.WALKED_AWAY):
            return peer


def connect_to_host(address: str, port: int) -> socket.socket:
    """Retry a refused connection for `CONNECT_RETRY_SECONDS`, so that a script can start both peers concurrently."""
    deadline = time.monotonic() + CONNECT_RETRY_SECONDS
    while True:
        try:
            return socket.create_connection((address, port), CONNECT_TIMEOUT_SECONDS)
        except ConnectionRefusedError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def play_match(peer: Peer, connection: socket.socket, on_round: RoundCallback = lambda result: None) -> None:
    """Play until the match ends, and close `connection`. The result is in `peer.referee`."""
    referee, stream, options = peer.referee, LineStream(connection), peer.options
    with connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        stream.write_frames(peer.start_match())
        last_message_time = time.monotonic()
        while referee.expected_step:
            message_count, round_index = len(referee.messages), referee.board.round
            frames = _receive_frame(peer, stream, last_message_time + options.max_think_seconds)
            has_progressed = len(referee.messages) > message_count
            if has_progressed and referee.messages[-1][1]["action"] == "commit" and referee.expected_step:
                # The last frame is this peer's commit, and `min_think_seconds` delays only that frame.
                stream.write_frames(frames[:-1])
                frames = frames[-1:]
                time.sleep(options.min_think_seconds)
            stream.write_frames(frames)
            if has_progressed:
                last_message_time = time.monotonic()
            if referee.board.round > round_index:
                on_round(referee.round_result)
        if peer.side == HOST:
            deadline = time.monotonic() + LINGER_SECONDS
            with suppress(OSError):
                while True:
                    stream.read_line(deadline)


def _receive_frame(peer: Peer, stream: LineStream, deadline: float) -> list[bytes]:
    """Pass the next line to `peer`, and return the frames to send."""
    try:
        line = stream.read_line(deadline)
    except TimeoutError:
        return peer.forfeit_opponent(ForfeitReason.TIMEOUT)
    except OSError:
        return peer.forfeit_opponent(ForfeitReason.WALKED_AWAY)
    return peer.receive_frame(line) if line.strip() else []
