"""An optional ASGI extension that sends a WebSocket frame synchronously, which saves a task switch for each viewer."""

from typing import Protocol

# The key in `scope["extensions"]`.
DIRECT_SENDER_EXTENSION = "moontable.direct_sender"


class DirectSender(Protocol):
    def can_send_directly(self) -> bool:
        """Whether the socket is open and has no buffered output."""

    def send_text_directly(self, payload: bytes) -> None:
        """Send UTF-8 `payload` as a text frame. `can_send_directly` must be true."""
