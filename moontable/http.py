"""The ASGI handler for pages and REST calls."""

import asyncio
import os
from functools import partial
from io import BytesIO
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.utils.functional import SimpleLazyObject

from league.accounts.models import Account
from league.callers import identify_caller, remember_caller
from league.errors import TooManyRequests
from league.tables.request_pool import request_pool, sign_in_pool
from moontable.health import HEALTH_PATH, healthz
from moontable.oversized_uploads import convert_to_page_request
lazy from league.tables.long_polling import LongPollResponse, end_poll_on_disconnect

# A request that waits this long for a thread gets 503; otherwise a hung database would grow the queue without bound.
QUEUE_TIMEOUT_SECONDS = 20
# Larger than the largest upload, a photo from a phone.
MAX_BODY_BYTES = 32 * 2**20
# In its caller's queue, a request counts once more for each this many bytes of body, which bounds the memory held.
BODY_BYTES_PER_QUEUE_SLOT = 64 * 1024
JSON_PATH_PREFIXES = ("/api/", "/mcp")
SIGN_IN_PATHS = ("/accounts/sign-in/", "/accounts/sign-up/", "/admin/login/")

# The request is None if it could not be created.
type RequestAndResponse = tuple[HttpRequest | None, HttpResponseBase]


class BodyTooLarge(Exception):
    pass


class PooledHandler(ASGIHandler):
    """Runs each request, including its middleware, as one job in a thread pool.

    Django's handler starts a thread and a database connection for each request, and switches threads twice for each
    middleware, which costs more than most of our views.
    """

    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["path"] == HEALTH_PATH:  # Bypasses ALLOWED_HOSTS and the thread pool.
            await self.send_response(healthz(), send)
            return
        try:
            body = await self.read_body(_limit_body_size(receive))
        except RequestAborted:
            return
        except BodyTooLarge:
            if scope["path"].startswith(JSON_PATH_PREFIXES):
                error_body = {"code": "body_too_large", "detail": "A request's body may hold at most 32 MB."}
                await self.send_response(JsonResponse(error_body, status=413), send)
                return
            scope, body = convert_to_page_request(scope), BytesIO()
        request = None
        try:
            with body:
                request, response = await self._respond_in_pool(scope, body)
            if isinstance(response, LongPollResponse) and response.must_wait:
                end_poll_on_disconnect(response.subscription, receive)
                await response.wait_for_content()
        except TooManyRequests as error:
            error_body = {"code": error.code, "detail": str(error)}
            response = JsonResponse(error_body, status=error.status, headers={"Retry-After": "1"})
        await self.send_response(response, send)
        if request is not None:
            _break_reference_cycles(request, response)

    async def _respond_in_pool(self, scope: Any, body: IO[bytes]) -> RequestAndResponse:
        length = body.seek(0, os.SEEK_END)
        body.seek(0)
        respond = partial(self._respond, _set_content_length(scope, length), body)
        pool = sign_in_pool if scope["path"] in SIGN_IN_PATHS and scope["method"] == "POST" else request_pool
        job = pool.submit_for(identify_caller(scope), respond, cost=1 + length // BODY_BYTES_PER_QUEUE_SLOT)
        # Cancelling has no effect on a job that has started.
        queue_timer = asyncio.get_running_loop().call_later(QUEUE_TIMEOUT_SECONDS, job.cancel)
        try:
            return await asyncio.wrap_future(job)
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            error_body = {"code": "busy", "detail": "The server is not keeping up. Nothing was changed; try again."}
            return None, JsonResponse(error_body, status=503, headers={"Retry-After": "5"})
        finally:
            queue_timer.cancel()

    def _respond(self, scope: Any, body: IO[bytes]) -> RequestAndResponse:
        signals.request_started.send(sender=type(self), scope=scope)
        request, response = self.create_request(scope, body)
        if request is not None:
            response = self.get_response(request)
            _remember_request_caller(scope, request)
        assert response is not None
        response.close()  # It checks this thread's database connection.
        return request, response


def _break_reference_cycles(request: HttpRequest, response: HttpResponseBase) -> None:
    """Django's and REST framework's cycles would hold the response's data until the next full garbage collection."""
    vars(request).clear()
    if context := getattr(response, "renderer_context", None):
        vars(context["view"]).clear()
        vars(context["request"]).clear()
        context.clear()


def _remember_request_caller(scope: Any, request: HttpRequest) -> None:
    """Use only a user that the view has already loaded: `request.user` is lazy, and would run queries."""
    user = getattr(request, "user", None)
    if type(user) is SimpleLazyObject:
        user = getattr(request, "_cached_user", None)
    if user is not None:
        remember_caller(scope, user.person_id if isinstance(user, Account) else None)


def _set_content_length(scope: Any, length: int) -> Any:
    """Django and REST framework treat a request with no Content-Length, such as a chunked one, as having no body."""
    if not length:
        return scope
    headers = [header for header in scope["headers"] if header[0] not in (b"content-length", b"transfer-encoding")]
    return {**scope, "headers": [*headers, (b"content-length", b"%d" % length)]}


def _limit_body_size(receive: Any) -> Any:
    received_bytes = 0

    async def receive_limited() -> Any:
        nonlocal received_bytes
        message = await receive()
        received_bytes += len(message.get("body", b""))
        if received_bytes > MAX_BODY_BYTES:
            raise BodyTooLarge
        return message

    return receive_limited
