"""The MCP server, built on the official SDK. It is stateless, so any process can handle any request."""

import asyncio
from collections.abc import Mapping
from typing import Any

from django.core.handlers.asgi import ASGIRequest
from django.utils import translation
from django.utils.translation import gettext as _
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import RequestBodyLimitMiddleware

from league.error_responses import describe_error, to_service_error
from league.json_codec import decode_json, encode_json
from league.rest import MAX_JSON_BODY_BYTES
from moontable.mcp.guides import INSTRUCTIONS
from moontable.mcp.language import get_caller_language
from moontable.mcp.tools import TOOLS

MAX_OPERATOR_BODY_BYTES = 16 * 2**20  # Fits a phone's photograph in base64.
REQUEST_SCOPE_KEY = "moontable.request"


class ToolServer:
    def __init__(self) -> None:
        server = Server(
            "moontable",
            title="Moontable",
            instructions=INSTRUCTIONS,
            get_tool_input_schema=lambda name: TOOLS[name].schema if name in TOOLS else None,
            on_list_tools=_list_tools,
            on_call_tool=_call_tool,
        )
        self._manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=MAX_OPERATOR_BODY_BYTES
        )

    async def start(self) -> None:
        """Run the SDK's session manager in a task, because Daphne does not implement the ASGI lifespan protocol."""
        ready = asyncio.Event()

        async def run_manager() -> None:
            async with self._manager.run():
                ready.set()
                await asyncio.Future()

        self._manager_task = asyncio.create_task(run_manager())
        await ready.wait()

    async def handle_request(self, request: ASGIRequest, receive: Any, send: Any) -> None:
        handle: Any = self._manager.handle_request
        if not request.user.is_staff:
            handle = RequestBodyLimitMiddleware(handle, MAX_JSON_BODY_BYTES)
        await handle({**request.scope, REQUEST_SCOPE_KEY: request}, receive, send)


async def _list_tools(context: ServerRequestContext, params: Any) -> types.ListToolsResult:
    return types.ListToolsResult(
        tools=[
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=tool.schema,
                annotations=types.ToolAnnotations(read_only_hint=tool.read_only, destructive_hint=tool.destructive),
            )
            for name, tool in TOOLS.items()
        ]
    )


async def _call_tool(context: ServerRequestContext, params: types.CallToolRequestParams) -> types.CallToolResult:
    assert context.request is not None
    request = context.request.scope[REQUEST_SCOPE_KEY]
    with translation.override(get_caller_language(request)):
        if params.name not in TOOLS:
            detail = _("There is no tool %(name).60r. There are: %(tools)s.")
            raise MCPError(types.INVALID_PARAMS, detail % {"name": params.name, "tools": ", ".join(TOOLS)})
        try:
            return _build_tool_result(await TOOLS[params.name].call(request, params.arguments or {}))
        except Exception as error:
            if service_error := to_service_error(error):
                return _build_tool_result(describe_error(service_error), is_error=True)
            raise


def _build_tool_result(reply: Mapping[str, Any], is_error: bool = False) -> types.CallToolResult:
    """Return `reply` both as text, for models, and as structured content, for programs."""
    text = encode_json(reply).decode()
    return types.CallToolResult(
        content=[types.TextContent(text=text)], structured_content=decode_json(text), is_error=is_error
    )
