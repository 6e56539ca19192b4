"""What the short path needs to know about REST or MCP."""

from collections.abc import Hashable, MutableMapping
from typing import Any, NamedTuple, Protocol

from league.tables.short_calls import ShortCall, TokenHolder

type Scope = MutableMapping[str, Any]


class PlannedRequest(NamedTuple):
    call: ShortCall
    # Requests with equal values, and equal relevant headers, share a response template.
    template_key: Hashable
    # JSON-RPC's `id`.
    request_id: int | str | None = None


class WireProtocol(Protocol):
    def is_candidate(self, scope: Scope) -> bool:
        """Whether the method and path may be those of a `ShortCall`."""

    def plan_request(self, scope: Scope, body: bytes) -> PlannedRequest | None:
        """Return None, or raise `ValueError` or `ServiceError`, to leave the request to the ordinary path."""

    def extract_envelope(self, response_body: bytes) -> bytes | None:
        """Return the constant part of the body of a 200 response, or None if it reports a rejected request."""

    def get_language(self, scope: Scope, holder: TokenHolder) -> str: ...

    def wrap_reply(self, request: PlannedRequest, envelope: bytes, reply: bytes, status: int) -> tuple[int, bytes]:
        """Return the HTTP status and body for `reply`, whose `status` in REST is given."""
