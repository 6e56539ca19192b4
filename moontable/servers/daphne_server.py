"""Daphne on uvloop, with bounded memory for each connection."""

import asyncio
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from twisted.internet.error import ConnectionLost
from twisted.python.failure import Failure
lazy import uvloop
lazy from daphne import http_protocol
lazy from daphne.server import Server
lazy from twisted.internet import asyncioreactor, reactor

from league.tables.direct_sender import DIRECT_SENDER_EXTENSION
from moontable.lazy_imports import defer_imports, hide_module
from moontable.servers.common import MAX_MESSAGE_BYTES, create_application
lazy from moontable.servers.daphne_protocols import BoundedRequest
lazy from moontable.servers.daphne_websocket import BoundedWebSocketProtocol

# With Daphne's default of one second for the close handshake, its TCP reset can discard the last frames.
CLOSE_TIMEOUT_SECONDS = 10


def run_daphne(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    # A proxy terminates TLS, so Twisted needs no pyOpenSSL. Autobahn would use Click only to colour its log.
    with _use_uvloop(), hide_module("OpenSSL"), hide_module("click"), defer_imports():
        server_class = Server  # Importing Daphne's server creates the event loop and installs Twisted's reactor.
        http_protocol.WebRequest = BoundedRequest
    _detect_connection_resets(reactor)
    # The log context of each socket event costs as much as the read itself, and only prefixes Twisted's messages.
    asyncioreactor.callWithLogger = lambda _connection, function, *arguments: function(*arguments)

    def adopt_listener() -> None:
        server.ws_factory.protocol = BoundedWebSocketProtocol
        _offer_direct_sender(server)
        server.ws_factory.closeHandshakeTimeout = CLOSE_TIMEOUT_SECONDS
        server.http_factory.log = lambda _request: None  # Twisted formats an access log that Daphne discards.
        reactor.adoptStreamPort(listener.fileno(), listener.family, server.http_factory)
        application.start_loading(on_ready)

    application = create_application()
    server = server_class(
        application,
        endpoints=["placeholder"],
        ready_callable=adopt_listener,
        websocket_timeout=-1,
        websocket_max_message_size=MAX_MESSAGE_BYTES,
        websocket_max_frame_size=MAX_MESSAGE_BYTES,
        websocket_handshake_timeout=20,
        proxy_forwarded_address_header="X-Forwarded-For" if settings.BEHIND_TLS else None,
        server_name="moontable",
    )
    server.endpoints = []  # Daphne requires an endpoint, but has no syntax for an already open socket.
    server.run()


@contextmanager
def _use_uvloop() -> Iterator[None]:
    """Daphne calls `asyncio.new_event_loop` on import and takes no loop factory; loop policies are deprecated."""
    create_default_loop = asyncio.new_event_loop
    if sys.platform != "win32":
        asyncio.new_event_loop = uvloop.new_event_loop
    try:
        yield
    finally:
        asyncio.new_event_loop = create_default_loop


def _offer_direct_sender(server: Any) -> None:
    create_application = server.create_application

    def create_application_with_extension(protocol: Any, scope: dict[str, Any]) -> Any:
        if scope["type"] == "websocket":
            scope["extensions"] = {DIRECT_SENDER_EXTENSION: protocol}
        return create_application(protocol, scope)

    server.create_application = create_application_with_extension


def _detect_connection_resets(installed_reactor: Any) -> None:
    """Report a TCP reset to Twisted on the next write, at the latest the heartbeat.

    When a reset arrives together with data, uvloop stops watching the socket without notifying Twisted, which would
    keep the connection open indefinitely.
    """
    add_writer = installed_reactor.addWriter

    def add_writer_unless_reset(connection: Any) -> None:
        try:
            add_writer(connection)
        except RuntimeError:
            installed_reactor.callLater(0, connection.connectionLost, Failure(ConnectionLost()))

    installed_reactor.addWriter = add_writer_unless_reset
