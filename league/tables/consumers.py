"""A table's WebSocket consumer: it sends views and receives moves."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, TypedDict

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import DatabaseError
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from league.callers import current_caller, get_network, identify_caller, remember_caller
from league.errors import ServiceError, Unavailable
from league.fair_scheduling import QueueFull
from league.json_codec import decode_json, encode_fields, encode_json
from league.tables.direct_sender import DIRECT_SENDER_EXTENSION, DirectSender
from league.tables.errors import NotSeated
from league.tables.live.game_session import format_timestamp
from league.tables.live.subscriptions import Subscription, subscriptions
from league.tables.long_polling import register_subscription
from league.tables.payloads import Move
from league.tables.request_pool import run_in_thread, wait_for_cpu_slice
from league.tables.selectors import create_subscription
from league.tables.services import parse_move, submit_move_async
from league.tables.sockets import HandshakeRejected, authenticate_handshake, build_handshake_request

HEARTBEAT_SECONDS = 15
MAX_FRAME_BYTES = 64 * 1024
MAX_FRAMES_PER_WINDOW = 1000
RATE_LIMIT_WINDOW_SECONDS = 10
MAX_ECHOED_ACTION_LENGTH = 40
VIEW_TYPE_FIELD = encode_fields({"type": "view"})

CLOSE_RECONNECT = 4401
CLOSE_FORBIDDEN = 4403
# The client's events are invalid, so it must reconnect with `after=0`.
CLOSE_RELOAD = 4409
CLOSE_RATE_LIMITED = 4429

# Keyed by account id, or by IP address for anonymous clients.
_open_socket_counts: Counter[int | str] = Counter()


class MoveReference(TypedDict):
    """Identifies the move that an acknowledgement or an error refers to."""

    turn: int | None
    action: str | None


class TableConsumer(AsyncWebsocketConsumer):
    """Its route takes a `game_id`. For another wire format, override `handle_frame`, `send_view` and `send_error`."""

    game_type_key: str
    subscription: Subscription
    # The `n` of the last event that the client has.
    last_event_number: int
    # A subclass that overrides `send_view` must clear this.
    pushes_views = True
    _is_ack_pending = False
    # The ASGI sends that are waiting for the client to read. No direct send may overtake them.
    _blocked_send_count = 0
    _direct_sender: DirectSender | None
    _language: str
    _socket_count_key: int | str

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        """Replaces Channels' loop, which costs a task and a thread switch per message for its unused channel layer."""
        self.scope, self.base_send = scope, send
        # An `ExitStack` would add a tenth to the memory of each socket.
        self.cleanup_callbacks: list[Callable[[], object]] = []
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                if message["type"] == "websocket.connect":
                    await self.connect()
                else:
                    await self.receive(message.get("text"), message.get("bytes"))
        finally:
            for callback in self.cleanup_callbacks:
                callback()
            self.cleanup_callbacks.clear()  # They form a reference cycle, which would retain the game's events.

    async def connect(self) -> None:
        self._is_open = False
        current_caller.set(identify_caller(self.scope))
        try:
            # Without a separate task, this one would retain the thread's context until the socket closes.
            await asyncio.create_task(run_in_thread(self._authorize_connection)())
        except HandshakeRejected:
            return await self.close()
        except Unavailable, DatabaseError:
            return await self._reject_connection(CLOSE_RECONNECT)
        except QueueFull:
            return await self._reject_connection(CLOSE_RATE_LIMITED)
        except ServiceError:
            return await self._reject_connection(CLOSE_FORBIDDEN)
        if _open_socket_counts[self._socket_count_key] >= settings.SOCKETS_PER_ACCOUNT:
            return await self._reject_connection(CLOSE_RATE_LIMITED)
        _open_socket_counts[self._socket_count_key] += 1
        subscription = self.subscription
        current_caller.set(subscription.caller)
        register_subscription(subscription)
        self.cleanup_callbacks.append(self._unregister_socket)
        if self.last_event_number > subscription.snapshot.event_counts[subscription.viewer]:
            return await self._reject_connection(CLOSE_RELOAD)
        await self.accept()
        self._is_open = True
        self._last_sent_snapshot = subscription.snapshot
        self._initial_hidden_count = subscription.snapshot.hidden_count
        self._direct_sender = self.scope.get("extensions", {}).get(DIRECT_SENDER_EXTENSION)
        if self.pushes_views:
            subscription.try_push = self._try_push_view
        self._window_ends_at, self._window_frame_count = 0.0, 0
        self._trigger_heartbeat()
        self.cleanup_callbacks.append(lambda: self._heartbeat_timer.cancel())
        self.cleanup_callbacks.append(asyncio.create_task(self._run_send_loop()).cancel)
        return None

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self._is_open:
            return
        if self._count_frame() > MAX_FRAMES_PER_WINDOW:
            await self.close_connection(CLOSE_RATE_LIMITED)
            return
        frame = None
        try:
            await wait_for_cpu_slice()
            frame = _parse_frame(text_data or bytes_data or "")
            await self.handle_frame(frame)
        except ServiceError as error:
            await self.send_error(error, frame)
            self.subscription.wakeup.set()  # No acknowledgement will carry the updates that waited for one.

    async def handle_frame(self, frame: Any) -> None:
        """Process one decoded JSON frame, or raise `ServiceError`."""
        move = parse_move(frame)
        self._is_ack_pending = True
        try:
            await self.commit_move(move)
        finally:
            self._is_ack_pending = False
        await self.send_view(ack=_build_move_reference(move))

    async def commit_move(self, move: Move) -> None:
        """Return when `move` is committed and `subscription.snapshot` includes it."""
        subscription = self.subscription
        subscription.update_snapshot(await submit_move_async(subscription.snapshot, self.require_seat(), move))

    def require_seat(self) -> int:
        if not self.subscription.viewer or self.subscription.is_revoked:
            raise NotSeated
        return self.subscription.viewer

    async def send_view(self, **extra_fields: Any) -> None:
        await self._send_text(self.encode_next_view(VIEW_TYPE_FIELD + encode_fields(extra_fields)))

    def _try_push_view(self) -> bool:
        """Send the view with no task switch. Return False if the send loop must handle the update instead."""
        if self.subscription.is_revoked or self.subscription.snapshot.hidden_count != self._initial_hidden_count:
            return False
        if self._is_ack_pending:
            return True  # The acknowledgement will carry the update.
        if sender := self._get_ready_sender():
            sender.send_text_directly(self.encode_next_view())
        return sender is not None

    def _get_ready_sender(self) -> DirectSender | None:
        sender = self._direct_sender
        is_ready = self._is_open and sender and not self._blocked_send_count and sender.can_send_directly()
        return sender if is_ready else None

    def encode_next_view(self, encoded_fields: bytes = VIEW_TYPE_FIELD) -> bytes:
        """Return the view with the events after `last_event_number`, and mark them as sent."""
        snapshot, viewer = self.subscription.snapshot, self.subscription.viewer
        payload = snapshot.encode_view(viewer, self.last_event_number, encoded_fields)
        self._last_sent_snapshot, self.last_event_number = snapshot, snapshot.event_counts[viewer]
        return payload

    async def send_error(self, error: ServiceError, frame: Any) -> None:
        with translation.override(self._language):
            detail = translation.gettext(str(error))
        move = _build_move_reference(frame)
        await self.send_json({"type": "error", "code": error.code, "detail": detail, "move": move})

    async def send_json(self, frame: Mapping[str, Any]) -> None:
        await self._send_text(encode_json(frame))

    async def _send_text(self, payload: bytes) -> None:
        if sender := self._get_ready_sender():
            sender.send_text_directly(payload)
        elif self._is_open:
            self._blocked_send_count += 1
            try:
                await self.base_send({"type": "websocket.send", "text": payload.decode()})
            finally:
                self._blocked_send_count -= 1

    async def close_connection(self, code: int) -> None:
        if self._is_open:
            self._is_open = False
            await self.close(code)

    def _authorize_connection(self) -> None:
        request = build_handshake_request(self.scope)
        after = request.GET.get("after", "0")
        if not (after.isascii() and after.isdigit() and len(after) < 10):
            raise HandshakeRejected
        self.last_event_number = int(after)
        account = authenticate_handshake(request)
        remember_caller(self.scope, account.person_id if account else None)
        game_id = self.scope["url_route"]["kwargs"]["game_id"]
        self.subscription = create_subscription(account, game_id, self.game_type_key)
        self._socket_count_key = account.pk if account else get_network(request.META.get("REMOTE_ADDR", ""))
        self._language = (account and account.language) or translation.get_language_from_request(request)

    async def _reject_connection(self, code: int) -> None:
        await self.accept()  # Browsers expose the close code only if the handshake completed.
        await self.close(code)

    def _unregister_socket(self) -> None:
        subscriptions.remove(self.subscription)
        self.subscription.try_push = None  # Breaks the reference cycle.
        _open_socket_counts[self._socket_count_key] -= 1
        if not _open_socket_counts[self._socket_count_key]:
            del _open_socket_counts[self._socket_count_key]

    def _trigger_heartbeat(self) -> None:
        """Other frames do not reset the timer, so the timing of heartbeats is independent of the game."""
        self._is_heartbeat_due = True
        self.subscription.wakeup.set()
        self._heartbeat_timer = asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, self._trigger_heartbeat)

    async def _run_send_loop(self) -> None:
        subscription = self.subscription
        while True:
            await subscription.wakeup.wait()
            if subscription.is_revoked:
                return await self.close_connection(CLOSE_RECONNECT)
            if subscription.snapshot.hidden_count != self._initial_hidden_count:
                return await self.close_connection(CLOSE_RELOAD)
            if self._is_heartbeat_due:
                self._is_heartbeat_due = False
                await self.send_view(now=format_timestamp(time.time()))
            elif subscription.snapshot.differs_from(self._last_sent_snapshot, subscription.viewer):
                await self.send_view()

    def _count_frame(self) -> int:
        """Count a received frame, and return the total for the current rate-limit window."""
        now = time.monotonic()
        if now > self._window_ends_at:
            self._window_ends_at, self._window_frame_count = now + RATE_LIMIT_WINDOW_SECONDS, 0
        self._window_frame_count += 1
        return self._window_frame_count


def _parse_frame(frame: str | bytes) -> Any:
    if len(frame) > MAX_FRAME_BYTES:
        raise ServiceError("frame_too_large", _("A frame may hold at most 64 KB."))
    try:
        return decode_json(frame)
    except ValueError as error:
        raise ServiceError("bad_json", _("The frame is not valid JSON: %(cause)s") % {"cause": error}) from None


def _build_move_reference(frame: Any) -> MoveReference:
    move = frame if isinstance(frame, dict) else {}
    turn, action = move.get("turn"), move.get("action")
    return {
        "turn": turn if type(turn) is int else None,
        "action": action[:MAX_ECHOED_ACTION_LENGTH] if isinstance(action, str) else None,
    }
