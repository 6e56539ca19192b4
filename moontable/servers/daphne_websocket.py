"""Daphne's WebSocket protocol, with bounded buffers and a short path for small text frames.

Daphne applies no backpressure. Autobahn and Twisted spend more CPU time on a frame than a game does on a move, so the
common cases are handled here, and all others are left to them. Review this on each upgrade of the three.
"""

from contextlib import suppress
from typing import Any

from daphne.ws_protocol import WebSocketProtocol

from moontable.servers.common import MAX_BUFFERED_BYTES, FrameRateLimiter
from moontable.servers.daphne_protocols import has_unsent_data, send_directly

# The approximate size of a queued ASGI message, apart from its payload.
MESSAGE_OVERHEAD_BYTES = 256
# RFC 6455, section 5.2.
FINAL_TEXT_FRAME = 0x81
MASK_BIT, MASK_BYTES = 0x80, 4
LENGTH_16_BIT = 126
MAX_SHORT_PAYLOAD_BYTES = 2**16 - 1
_LONG_HEADER = bytes([FINAL_TEXT_FRAME, LENGTH_16_BIT])


def unmask_text_frame(data: bytes) -> bytes | None:
    """Return the payload if `data` is exactly one final, masked text frame with a minimal length of up to 16 bits."""
    if len(data) <= 2 + MASK_BYTES or data[0] != FINAL_TEXT_FRAME or not 0 <= data[1] - MASK_BIT <= LENGTH_16_BIT:
        return None
    length, mask_index = data[1] - MASK_BIT, 2
    if length == LENGTH_16_BIT:
        length, mask_index = int.from_bytes(data[2:4]), 4
        if length < LENGTH_16_BIT:
            return None
    payload_index = mask_index + MASK_BYTES
    if len(data) != payload_index + length:
        return None
    mask = (data[mask_index:payload_index] * (length // MASK_BYTES + 1))[:length]
    return (int.from_bytes(data[payload_index:]) ^ int.from_bytes(mask)).to_bytes(length)


class BoundedWebSocketProtocol(WebSocketProtocol):
    """Aborts a connection whose client floods it, outruns the consumer, or does not read. It is a `DirectSender`."""

    def __init__(self) -> None:
        super().__init__()
        self._rate_limiter = FrameRateLimiter()
        self._queued_bytes = 0
        self._unsent_bytes = 0

    def can_send_directly(self) -> bool:
        return self.state == self.STATE_OPEN and not has_unsent_data(self.transport)

    def send_text_directly(self, payload: bytes) -> None:
        length = len(payload)
        if not LENGTH_16_BIT <= length <= MAX_SHORT_PAYLOAD_BYTES:
            self.sendMessage(payload)
            return
        frame = b"".join((_LONG_HEADER, length.to_bytes(2), payload))
        if unsent := send_directly(self.transport, frame):
            self.sendData(unsent)

    def dataReceived(self, data: bytes) -> None:
        is_idle = self.state == self.STATE_OPEN and not (self.data or self.current_frame or self.inside_message)
        if is_idle and (payload := unmask_text_frame(data)):
            with suppress(UnicodeDecodeError):  # Autobahn closes the connection with the right code.
                if self._count_frame():
                    self.onMessage(payload, isBinary=False)
                return
        super().dataReceived(data)

    def connectionLost(self, *arguments: Any) -> None:
        super().connectionLost(*arguments)
        self.is_closed.addCallback(lambda _protocol: None)  # Its result is this object, which is a reference cycle.

    def onFrameBegin(self) -> None:
        super().onFrameBegin()
        self._count_frame()

    def _count_frame(self) -> bool:
        """Abort the connection and return False if it exceeds the rate limit."""
        if not (is_allowed := self._rate_limiter.allow_frame()):
            self.dropConnection(abort=True)
        return is_allowed

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.empty():
            self._queued_bytes = 0
        self._queued_bytes += len(payload) + MESSAGE_OVERHEAD_BYTES
        if self._queued_bytes > MAX_BUFFERED_BYTES:
            self.dropConnection(abort=True)
        else:
            super().onMessage(payload, isBinary)

    def serverSend(self, content: str | bytes, binary: bool = False) -> None:
        # The consumer may reply to queued frames before it learns of a disconnect. Autobahn would raise.
        if self.state not in (self.STATE_CLOSING, self.STATE_CLOSED):
            super().serverSend(content, binary)

    def sendData(self, data: bytes, *args: Any, **kwargs: Any) -> None:
        # Only writes to an already full buffer count, so one large view on a slow connection is not a violation.
        self._unsent_bytes = self._unsent_bytes + len(data) if self.transport._isSendBufferFull() else 0
        if self._unsent_bytes > MAX_BUFFERED_BYTES:
            self.dropConnection(abort=True)
        else:
            super().sendData(data, *args, **kwargs)
