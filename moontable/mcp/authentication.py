"""MCP requests bypass Django's middleware, so this checks their host, origin, token and rate limit."""

import asyncio
import gc
from contextvars import Context
from importlib import import_module
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.utils import translation
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotAuthenticated
from rest_framework.response import Response
from rest_framework.views import APIView

from league.accounts.authentication import BearerAuthentication
from league.callers import current_caller, identify_caller, remember_caller
from league.error_responses import handle_rest_exception
from league.errors import Forbidden
from league.json_codec import encode_json
from league.tables.request_pool import run_in_thread
from moontable.mcp.language import get_caller_language

PATHS = ("/mcp", "/mcp/")


class AuthenticatedMcpApplication:
    """An ASGI application. Importing the SDK takes a second and tens of megabytes, so the first request does it."""

    def __init__(self) -> None:
        self._startup_task: asyncio.Task[Any] | None = None

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        request = ASGIRequest(scope, BytesIO())
        current_caller.set(identify_caller(scope))
        try:
            with translation.override(get_caller_language(request)):
                await run_in_thread(_authenticate_request)(request)
        except Exception as error:
            with translation.override(get_caller_language(request)):
                response = handle_rest_exception(error, {})
            if response is None:
                raise
            await _send_error_response(response, send)
            return
        # The task outlives this request, so it must not inherit its context or its cancellation.
        self._startup_task = self._startup_task or asyncio.create_task(_start_server(), context=Context())
        server = await asyncio.shield(self._startup_task)
        await server.handle_request(request, receive, send)


async def _start_server() -> Any:
    server = (await asyncio.to_thread(import_module, "moontable.mcp.server")).ToolServer()
    await server.start()
    gc.freeze()  # The SDK has some 50,000 objects, which would lengthen every full collection.
    return server


def _authenticate_request(request: Any) -> None:
    """Set `request.user` from the bearer token. Session cookies are ignored."""
    try:
        host, origin = request.get_host(), request.headers.get("Origin")
        is_allowed = not origin or urlsplit(origin).netloc == host or origin in settings.CSRF_TRUSTED_ORIGINS
    except DisallowedHost, ValueError:
        is_allowed = False
    if not is_allowed:
        raise Forbidden("wrong_address", _("This host or origin is not one of the site's addresses (MOONTABLE_URL)."))
    credentials = BearerAuthentication().authenticate(request)
    if credentials is None:
        raise NotAuthenticated(_("Send an API token in the header `Authorization: Bearer TOKEN`."))
    request.user = credentials[0]
    remember_caller(request.scope, credentials[0].person_id)
    APIView().check_throttles(request)  # REST and MCP share one rate limit.


async def _send_error_response(response: Response, send: Any) -> None:
    response["Content-Type"] = "application/json"
    if response.status_code == NotAuthenticated.status_code:
        response["WWW-Authenticate"] = "Bearer"
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": encode_json(response.data)})
