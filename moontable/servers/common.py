"""The listening socket, application loading and connection limits that both servers share."""

import socket
import sys
import time

from league.cpu_budget import IDLE_SWITCH_INTERVAL_SECONDS
from league.garbage_collection import configure_garbage_collection
lazy from league.tables.live.bot_process import bot_process
lazy from league.tables.live.command_processor import command_processor
lazy from moontable.servers.deferred_application import DeferredApplication

BACKLOG = 2048
# Consumers reject much smaller messages, and lower message rates, with an error that the client can read. These
# limits also cover control frames, which never reach a consumer; a connection that exceeds one is aborted.
MAX_MESSAGE_BYTES = 256 * 1024
MAX_FRAMES_PER_WINDOW = 3000
WINDOW_SECONDS = 10
MAX_BUFFERED_BYTES = 2 * 2**20


class FrameRateLimiter:
    """Counts one connection's incoming frames of every opcode, in a fixed window."""

    __slots__ = ("_frame_count", "_window_end")

    def __init__(self) -> None:
        self._frame_count, self._window_end = 0, 0.0

    def allow_frame(self) -> bool:
        now = time.monotonic()
        if now >= self._window_end:
            self._frame_count, self._window_end = 0, now + WINDOW_SECONDS
        self._frame_count += 1
        return self._frame_count <= MAX_FRAMES_PER_WINDOW


def create_listener(host: str, port: int) -> socket.socket:
    """Raises OSError if the address cannot be bound."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    # Inherited by accepted sockets. With Nagle's algorithm, a frame that closely follows another can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setblocking(False)
    return listener


def create_application() -> DeferredApplication:
    """Start the command processor. The server calls `start_loading` on the result once it is listening."""
    bot_process.is_enabled = True
    command_processor.start()
    configure_garbage_collection()
    sys.setswitchinterval(IDLE_SWITCH_INTERVAL_SECONDS)
    return DeferredApplication()
