"""uvicorn, with the same connection limits as Daphne."""

import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import uvicorn
from django.conf import settings
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.protocol import State

from league.tables.direct_sender import DIRECT_SENDER_EXTENSION
from moontable.servers.common import (
    BACKLOG,
    MAX_BUFFERED_BYTES,
    MAX_MESSAGE_BYTES,
    FrameRateLimiter,
    create_application,
)


class BoundedWebSocketProtocol(WebSocketsSansIOProtocol):
    """uvicorn applies backpressure to messages, but not to pings, pongs or continuation frames. A `DirectSender`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._rate_limiter = FrameRateLimiter()

    async def run_asgi(self) -> None:
        self.scope["extensions"][DIRECT_SENDER_EXTENSION] = self  # type: ignore[assignment]
        await super().run_asgi()

    def can_send_directly(self) -> bool:
        is_open = self.conn.state is State.OPEN and not self.transport.is_closing()
        return is_open and not self.transport.get_write_buffer_size()

    def send_text_directly(self, payload: bytes) -> None:
        self.conn.send_text(payload)
        self.transport.writelines(self.conn.data_to_send())

    def handle_events(self) -> None:
        is_within_rate = all(self._rate_limiter.allow_frame() for _event in self.conn.events)
        if is_within_rate and self.transport.get_write_buffer_size() <= MAX_BUFFERED_BYTES:
            super().handle_events()
        else:
            self.transport.abort()


def run_uvicorn(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    application = create_application()
    config = uvicorn.Config(
        application,
        lifespan="off",
        log_config=None,
        access_log=False,
        backlog=BACKLOG,
        ws=BoundedWebSocketProtocol,
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        proxy_headers=settings.BEHIND_TLS,
        forwarded_allow_ips="*",
        timeout_graceful_shutdown=2,
    )
    # uvicorn re-raises the signal after shutting down; treat SIGTERM as a normal exit.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        application.start_loading(on_ready)
        uvicorn.Server(config).run([listener])
