"""Daphne's HTTP request, with a bounded buffer and a short path for small responses.

Review this on each upgrade of Daphne or Twisted.
"""

import asyncio
from typing import Any

from daphne.http_protocol import WebRequest

from moontable.http import MAX_BODY_BYTES

MAX_DIRECT_BODY_BYTES = 64 * 1024


class BoundedRequest(WebRequest):
    # The `http.response.start` message. Like Twisted, this class sends no header before the first part of the body.
    _response_start: dict[str, Any] | None = None

    def __init__(self, channel: Any, *_arguments: Any) -> None:
        super().__init__(channel, parsePOSTFormSubmission=False)  # Django parses forms, and not on the event loop.

    def handleContentChunk(self, data: bytes) -> None:
        """Daphne buffers a whole body before the application sees it; stop just past `MAX_BODY_BYTES`."""
        if self.content.tell() <= MAX_BODY_BYTES:
            super().handleContentChunk(data)

    def process(self) -> None:
        transport, channel = self.transport, self.channel
        super().process()
        if self.transport is None:  # After a WebSocket upgrade, release the 6 KB of HTTP request state.
            transport.unregisterProducer()
            channel.requests.clear()

    def handle_reply(self, message: dict[str, Any]) -> None:
        start, self._response_start = self._response_start, None
        if start is None and message.get("status") == 200 and not self._response_started:
            self._response_start = message
        elif start is None:
            super().handle_reply(message)
        elif not self._try_send_directly(start, message):
            super().handle_reply(start)
            super().handle_reply(message)

    def _try_send_directly(self, start: dict[str, Any], message: dict[str, Any]) -> bool:
        """Write a complete 200 response with one system call, instead of on the reactor's next iteration."""
        body, transport, headers = message.get("body", b""), self.transport, start.get("headers", ())
        is_complete = message["type"] == "http.response.body" and not message.get("more_body")
        is_idle = self.channel is not None and self.channel.persistent and not has_unsent_data(transport)
        if not (is_complete and is_idle and self.method != b"HEAD" and len(body) <= MAX_DIRECT_BODY_BYTES):
            return False
        lines = b"".join([b"%b: %b\r\n" % (name, value) for name, value in headers])
        # Twisted replaces a line break in a header, and uses chunks if there is no length.
        if (
            not lines.count(b"\r") == lines.count(b"\n") == len(headers)
            or b"\ncontent-length:" not in b"\n" + lines.lower()
        ):
            return False
        response = b"HTTP/1.1 200 OK\r\nServer: %b\r\n%b\r\n%b" % (self.server.server_name.encode(), lines, body)
        transport.write(send_directly(transport, response))
        self._response_started = self.startedWriting = True
        self.finish()
        self.server.connections[self]["application_instance"].add_done_callback(self._release_request)
        return True

    def _release_request(self, task: asyncio.Task[None]) -> None:
        """Daphne would keep a finished request for up to a second, long enough for the garbage collector to scan it."""
        if not task.cancelled() and task.exception() is None:
            self.server.connections.pop(self, None)


def has_unsent_data(transport: Any) -> bool:
    return bool(transport.dataBuffer or transport._tempDataLen)


def send_directly(transport: Any, data: bytes) -> bytes:
    """Write to the socket of `transport`, which must have no unsent data. Return what must be left to Twisted."""
    try:
        return data[transport.socket.send(data) :]
    except OSError:  # Twisted meets the error again, and either waits or reports the lost connection.
        return data
