"""The short path's REST protocol. It serves the views that have a `short_endpoint`."""

from functools import lru_cache
from io import BytesIO
from uuid import UUID

from django.core.handlers.asgi import ASGIRequest
from django.urls import Resolver404, resolve
from django.utils import translation

from league.tables.short_calls import MoveEndpoint, PollEndpoint, TokenHolder
from moontable.short_path.wire_protocol import PlannedRequest, Scope

MAX_CACHED_PATHS = 4096
MAX_PATH_LENGTH = 100


class RestProtocol:
    def is_candidate(self, scope: Scope) -> bool:
        match = _resolve_endpoint(scope["path"]) if len(scope["path"]) <= MAX_PATH_LENGTH else None
        return match is not None and match[0].method == scope["method"]

    def plan_request(self, scope: Scope, body: bytes) -> PlannedRequest | None:
        match = _resolve_endpoint(scope["path"])
        assert match is not None
        endpoint, game_id = match
        call = endpoint.plan_call(game_id, scope["query_string"], body)
        return PlannedRequest(call, endpoint) if call else None

    def extract_envelope(self, response_body: bytes) -> bytes:
        return b""

    def get_language(self, scope: Scope, holder: TokenHolder) -> str:
        return translation.get_language_from_request(ASGIRequest(scope, BytesIO()))

    def wrap_reply(self, request: PlannedRequest, envelope: bytes, reply: bytes, status: int) -> tuple[int, bytes]:
        return status, reply


@lru_cache(maxsize=MAX_CACHED_PATHS)
def _resolve_endpoint(path: str) -> tuple[PollEndpoint | MoveEndpoint, UUID] | None:
    try:
        match = resolve(path)
    except Resolver404:
        return None
    endpoint = getattr(getattr(match.func, "view_class", None), "short_endpoint", None)
    return (endpoint, match.kwargs["game_id"]) if endpoint else None
