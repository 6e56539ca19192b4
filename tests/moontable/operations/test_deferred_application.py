"""The server's application answers health checks before it has loaded, and holds other requests."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

from asgiref.testing import ApplicationCommunicator

from moontable.servers import deferred_application
from moontable.servers.deferred_application import DeferredApplication


async def respond_with_no_content(scope, receive, send):
    await send({"type": "http.response.start", "status": 204})


async def send_requests_around_loading(on_loaded):
    application = DeferredApplication()
    health, page, abandoned = (
        ApplicationCommunicator(application, {"type": "http", "path": path}) for path in ("/healthz", "/", "/")
    )
    assert (b"Content-Type", b"application/json") in (await health.receive_output(30))["headers"]
    assert await page.receive_nothing() and await abandoned.receive_nothing()
    abandoned.stop(exceptions=False)
    await asyncio.sleep(0)
    application.start_loading(on_loaded)
    assert (await page.receive_output(30))["status"] == 204


def test_request_waits_for_loading_and_health_check_does_not():
    is_loaded = threading.Event()
    with (
        patch.object(deferred_application, "build_router", return_value=respond_with_no_content),
        ThreadPoolExecutor(1) as pool,  # Playwright may keep an event loop in this thread.
    ):
        pool.submit(asyncio.run, send_requests_around_loading(is_loaded.set)).result()
    assert is_loaded.wait(30)
