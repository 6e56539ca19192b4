"""The short path's MCP protocol. It serves `tools/call` for the tools that have a `plan_short_call`."""

from io import BytesIO
from typing import Any, Literal

import msgspec
from django.core.handlers.asgi import ASGIRequest

from league.json_codec import decode_json, encode_fields, encode_json
from league.tables.short_calls import TokenHolder
from moontable.mcp.language import get_caller_language
from moontable.mcp.registry import TOOLS
from moontable.short_path.wire_protocol import PlannedRequest, Scope

# From 2026-07-28, `_meta` has the client's revision and capabilities under this prefix. The SDK validates them.
PROTOCOL_META_PREFIX = "io.modelcontextprotocol/"
VARIABLE_RESULT_FIELDS = ("content", "structuredContent", "isError")
RESPONSE_FORMAT = (
    b'{"jsonrpc":"2.0","id":%b,"result":{%b"content":[{"type":"text","text":%b}],"structuredContent":%b,"isError":%b}}'
)


class ToolCallParams(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    arguments: dict[str, Any]
    meta: dict[str, Any] = msgspec.field(default_factory=dict, name="_meta")


class ToolCall(msgspec.Struct, forbid_unknown_fields=True):
    jsonrpc: Literal["2.0"]
    id: int | str
    method: Literal["tools/call"]
    params: ToolCallParams


class McpProtocol:
    def is_candidate(self, scope: Scope) -> bool:
        return scope["method"] == "POST"

    def plan_request(self, scope: Scope, body: bytes) -> PlannedRequest | None:
        message = msgspec.convert(decode_json(body), ToolCall)
        params = message.params
        tool = TOOLS.get(params.name)  # Empty until the ordinary path has loaded the tools.
        if tool is None or tool.plan_short_call is None:
            return None
        if (call := tool.plan_short_call(tool.arguments_model.parse(params.arguments))) is None:
            return None
        meta = {name: value for name, value in params.meta.items() if name.startswith(PROTOCOL_META_PREFIX)}
        return PlannedRequest(call, (params.name, encode_json(meta)), message.id)

    def extract_envelope(self, response_body: bytes) -> bytes | None:
        """Return the fields that the SDK adds to a result, which depend on the client's revision."""
        if (result := decode_json(response_body).get("result")) is None:
            return None
        return encode_fields({name: value for name, value in result.items() if name not in VARIABLE_RESULT_FIELDS})

    def get_language(self, scope: Scope, holder: TokenHolder) -> str:
        return get_caller_language(ASGIRequest(scope, BytesIO()), holder.language)

    def wrap_reply(self, request: PlannedRequest, envelope: bytes, reply: bytes, status: int) -> tuple[int, bytes]:
        request_id, text, is_error = map(encode_json, (request.request_id, reply.decode(), status != 200))
        return 200, RESPONSE_FORMAT % (request_id, envelope, text, reply, is_error)
