"""Routes ASGI connections to static files, Django, MCP and the WebSocket consumers."""

from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.urls import re_path
from servestatic import ServeStaticASGI

from bidding.routing import websocket_urlpatterns as bidding_sockets
from moontable.mcp import authentication
from moontable.short_path.application import ShortPath
from moontable.short_path.mcp import McpProtocol
from moontable.short_path.rest import RestProtocol
from werewolf.web.routing import websocket_urlpatterns as werewolf_sockets

REST_PREFIX = "/api/v1/"

websocket_urlpatterns = [*werewolf_sockets, *bidding_sockets]


class UnknownSocketConsumer(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()


def build_router(django_application: Any) -> Any:
    # File names have no content hash, because ES modules import each other by name; browsers revalidate by ETag.
    pages = ServeStaticASGI(django_application, root=settings.STATIC_ROOT, prefix=settings.STATIC_URL, max_age=60)
    sockets = URLRouter([*websocket_urlpatterns, re_path("", UnknownSocketConsumer.as_asgi())])
    rest = ShortPath(RestProtocol(), django_application)
    mcp = ShortPath(McpProtocol(), authentication.AuthenticatedMcpApplication())

    async def route_http(scope: dict[str, Any], receive: Any, send: Any) -> None:
        path = scope["path"]
        application = mcp if path in authentication.PATHS else rest if path.startswith(REST_PREFIX) else pages
        await application(scope, receive, send)

    return ProtocolTypeRouter({"http": route_http, "websocket": sockets})
