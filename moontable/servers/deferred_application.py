"""Lets the server listen, and run the games' clocks, while a thread imports the views."""

import asyncio
import gc
import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from django.urls import get_resolver

from moontable.health import HEALTH_PATH, healthz
lazy from moontable.http import PooledHandler
lazy from moontable.routing import build_router

logger = logging.getLogger(__name__)


class DeferredApplication:
    """An ASGI application. Until it has loaded, it answers health checks and holds every other connection."""

    def __init__(self) -> None:
        self._application: Any = None
        self._loaded: Future[None] = Future()

    def start_loading(self, on_loaded: Callable[[], None]) -> None:
        threading.Thread(target=self._load, args=[on_loaded], name="application-loader", daemon=True).start()

    def _load(self, on_loaded: Callable[[], None]) -> None:
        try:
            application = build_router(PooledHandler())
            get_resolver().check()  # Imports every view, so that no request or move waits for an import.
        except Exception:
            logger.exception("The application could not be loaded")
            os._exit(1)
        gc.freeze()  # Imported modules are never garbage.
        self._application = application
        self._loaded.set_result(None)
        on_loaded()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if self._application is None:
            if scope["type"] == "http" and scope["path"] == HEALTH_PATH:
                await _send_health_response(send)
                return
            await asyncio.shield(asyncio.wrap_future(self._loaded))  # A disconnect must not cancel the shared future.
        await self._application(scope, receive, send)


async def _send_health_response(send: Any) -> None:
    response = healthz()
    headers = [(name.encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
