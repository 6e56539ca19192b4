"""The ASGI application that tries the short path before the ordinary one."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from django.db import Error
from django.utils import translation

from league.callers import current_caller, identify_caller, remember_caller
from league.cpu_budget import cpu_budget
from league.error_responses import describe_error, to_service_error
from league.errors import ServiceError
from league.json_codec import encode_json
from league.tables.live.subscriptions import Subscription
from league.tables.long_polling import can_open_poll, end_poll_on_disconnect
from league.tables.request_pool import wait_for_cpu_slice
from league.tables.short_calls import ShortCall, TokenHolder, find_subscription, find_token_holder
from moontable.short_path.wire_protocol import PlannedRequest, Scope, WireProtocol
from moontable.throttle import MinuteThrottle

type Message = dict[str, Any]
type Receive = Callable[[], Awaitable[Message]]
type Send = Callable[[Message], Awaitable[None]]

MAX_BODY_BYTES = 32 * 1024
MAX_TEMPLATES = 256
# For one request. It is not measured, because requests interleave on the event loop.
ESTIMATED_CPU_SECONDS = 0.0005
# Every request header that the middleware, REST framework or the MCP SDK reads, apart from the credentials.
RELEVANT_HEADERS = (
    b"host",
    b"origin",
    b"accept",
    b"accept-language",
    b"content-type",
    b"x-forwarded-proto",
    b"mcp-protocol-version",
    b"mcp-method",
    b"mcp-name",
)


class ResponseTemplate(NamedTuple):
    """The constant parts of the ordinary path's response."""

    headers: list[tuple[bytes, bytes]]
    envelope: bytes


class ShortPath:
    def __init__(self, protocol: WireProtocol, ordinary_path: Callable[[Any, Any, Any], Awaitable[None]]) -> None:
        self._protocol, self._ordinary_path = protocol, ordinary_path
        # Least recently used first.
        self._templates: OrderedDict[Hashable, ResponseTemplate] = OrderedDict()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        is_plain = len(headers) == len(scope["headers"]) and b"cookie" not in headers
        if not (is_plain and self._protocol.is_candidate(scope)):
            return await self._ordinary_path(scope, receive, send)
        # The body comes before the token, or a client could complete a move after its token has been revoked.
        messages = await _receive_body_start(receive)
        if (holder := await _authenticate_token(scope, headers)) and (request := self._plan_request(scope, messages)):
            key = request.template_key, scope["scheme"], *map(headers.get, RELEVANT_HEADERS)
            if (template := self._templates.get(key)) is None:
                send = self._record_template(key, send)
            else:
                self._templates.move_to_end(key)
                if subscription := await _authorize_call(holder, request.call):
                    return await self._respond(scope, receive, send, request, template, holder, subscription)
        return await self._ordinary_path(scope, _replay_messages(messages, receive), send)

    def _plan_request(self, scope: Scope, messages: list[Message]) -> PlannedRequest | None:
        if messages[-1]["type"] == "http.request" and not messages[-1].get("more_body"):
            body = b"".join([message.get("body", b"") for message in messages])
            with suppress(ValueError, ServiceError):
                return self._protocol.plan_request(scope, body) if len(body) <= MAX_BODY_BYTES else None
        return None

    def _record_template(self, key: Hashable, send: Send) -> Send:
        """Return a `send` that also stores the template of a successful response."""
        messages: list[Message] = []

        async def send_and_record(message: Message) -> None:
            messages.append(message)
            if message["type"] == "http.response.body" and not message.get("more_body"):
                self._store_template(key, *messages)
            await send(message)

        return send_and_record

    def _store_template(self, key: Hashable, start: Message, *chunks: Message) -> None:
        headers = {name.lower(): (name, value) for name, value in start["headers"]}
        if start["status"] != 200 or b"set-cookie" in headers or headers.pop(b"content-length", None) is None:
            return
        envelope = self._protocol.extract_envelope(b"".join(chunk.get("body", b"") for chunk in chunks))
        if envelope is not None:
            self._templates[key] = ResponseTemplate(list(headers.values()), envelope)
            if len(self._templates) > MAX_TEMPLATES:
                self._templates.popitem(last=False)

    async def _respond(
        self,
        scope: Scope,
        receive: Receive,
        send: Send,
        request: PlannedRequest,
        template: ResponseTemplate,
        holder: TokenHolder,
        subscription: Subscription,
    ) -> None:
        if not request.call.is_move:
            end_poll_on_disconnect(subscription, receive)
        reply: Mapping[str, Any] | bytes
        try:
            status, reply = 200, await request.call.run(subscription)
        except Exception as error:
            if (service_error := to_service_error(error)) is None:
                raise
            with translation.override(self._protocol.get_language(scope, holder)):
                status, reply = service_error.status, describe_error(service_error)
        encoded_reply = reply if isinstance(reply, bytes) else encode_json(reply)
        status, body = self._protocol.wrap_reply(request, template.envelope, encoded_reply, status)
        headers = [*template.headers, (b"Content-Length", b"%d" % len(body))]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})


async def _authenticate_token(scope: Scope, headers: Mapping[bytes, bytes]) -> TokenHolder | None:
    """Return None if the ordinary path must decide. Otherwise also set `current_caller`."""
    scheme, _space, token = headers.get(b"authorization", b"").partition(b" ")
    if scheme != b"Bearer":
        return None
    current_caller.set(caller := identify_caller(scope))
    with suppress(Error, ServiceError):
        await wait_for_cpu_slice()
        if holder := await find_token_holder(token.decode("latin-1")):
            if caller != holder.person_id:
                remember_caller(scope, holder.person_id)
                current_caller.set(holder.person_id)
            cpu_budget.charge_caller(holder.person_id, ESTIMATED_CPU_SECONDS)
            return holder
    return None


async def _authorize_call(holder: TokenHolder, call: ShortCall) -> Subscription | None:
    """Return None if the ordinary path must decide. That path counts the request too, so the rate limit comes last."""
    with suppress(Error, ServiceError):
        subscription = await find_subscription(holder, call)
        if subscription and (subscription.viewer if call.is_move else can_open_poll(subscription.caller)):
            return subscription if MinuteThrottle.count_request(holder.account_id) else None
    return None


async def _receive_body_start(receive: Receive) -> list[Message]:
    """Receive until the body ends or exceeds `MAX_BODY_BYTES`."""
    messages, byte_count = [await receive()], 0
    while messages[-1].get("more_body") and (byte_count := byte_count + len(messages[-1]["body"])) <= MAX_BODY_BYTES:
        messages.append(await receive())
    return messages


def _replay_messages(messages: list[Message], receive: Receive) -> Receive:
    async def receive_again() -> Message:
        return messages.pop(0) if messages else await receive()

    return receive_again
