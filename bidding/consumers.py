"""WebSocket consumers: views and moves for the match page, and the wire protocol for agents."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Any, cast

from bidding.game_type import BIDDING
from bidding.rules.board import GUEST, SIDE_BY_SEAT
from bidding.rules.match import convert_to_messages
from bidding.rules.messages import build_heartbeat_replies, validate_message
from bidding.rules.payloads import BiddingView, ForfeitMove, Message
from bidding.rules.referee import ForfeitReason, build_error_message, get_expected_step
from league.errors import Conflict, ServiceError, Unavailable
from league.tables.consumers import CLOSE_FORBIDDEN, CLOSE_RECONNECT, TableConsumer
from league.tables.models import Game
from league.tables.payloads import Move, Turn

CLOSE_FINISHED, CLOSE_STOPPED = 1000, 4410
# aigenora's asynchronous guest loses its result if the socket closes right after `end`.
LINGER_SECONDS = 2
# More than an agent sends in the longest match.
MAX_QUEUED_MESSAGES = 200
# The forfeit reason if a host's message differs from the one that the server generated, by action.
MISMATCH_REASONS = {"ready": ForfeitReason.BAD_READY, "round_result": ForfeitReason.FALSE_RESULT}


class MatchConsumer(TableConsumer):
    game_type_key = BIDDING.key


class WireConsumer(MatchConsumer):
    """The agent sends its own side's protocol messages, and the server sends the other side's.

    A seat's events correspond one-to-one to the messages, so `last_event_number` is the index of the next message.
    If an event already exists at that index, the agent's message must equal it.
    """

    pushes_views = False

    async def connect(self) -> None:
        self._queued_messages: deque[Message] = deque()
        self._exchange_lock = asyncio.Lock()
        self._has_ended = False
        await super().connect()

    async def handle_frame(self, frame: Any) -> None:
        if (replies := build_heartbeat_replies(frame)) is not None:
            for reply in replies:
                await self.send_json(reply)
            return
        message = validate_message(frame)
        if message["action"] == "error":
            await self._forfeit_match(ForfeitReason.RESIGNED)
        elif len(self._queued_messages) == MAX_QUEUED_MESSAGES:
            await self._forfeit_match(ForfeitReason.WRONG_MESSAGE)
        else:
            self._queued_messages.append(message)
        await self.send_view()

    async def send_error(self, error: ServiceError, frame: Any) -> None:
        await self._forfeit_match(ForfeitReason.MALFORMED)
        await self.send_view()

    async def send_view(self, **extras: Any) -> None:
        if not self.subscription.viewer:
            await self.close_connection(CLOSE_FORBIDDEN)
            return
        async with self._exchange_lock:
            while not self._has_ended and await self._exchange_message():
                pass

    async def _exchange_message(self) -> bool:
        """Send or process the next message. Return False if it is not available yet."""
        seat = self.require_seat()
        side = SIDE_BY_SEAT[seat]
        view: BiddingView = self.subscription.snapshot.get_view(seat, self.last_event_number)
        step = get_expected_step(self.last_event_number, view["total_rounds"])
        recorded = next((message for _sender, message in convert_to_messages(view["events"][:1])), None)
        if step is None:
            self._has_ended = True
            self.cleanup_callbacks.append(asyncio.create_task(self._close_after_delay()).cancel)
        elif view["forfeit"] or view["status"] == Game.Status.ABORTED:
            self._has_ended = True
            if side == GUEST:  # The protocol sends `error` only to a guest. A host gets only the close code.
                reason = ForfeitReason(view["forfeit"]["reason"]) if view["forfeit"] else ForfeitReason.WALKED_AWAY
                await self.send_json(build_error_message(reason, view["round"]))
            await self.close_connection(CLOSE_STOPPED)
        elif step[0] != side and recorded:
            await self.send_json(recorded)
            self.last_event_number += 1
        elif step[0] == side and self._queued_messages and view["status"] != Game.Status.WAITING:
            await self._process_message(self._queued_messages.popleft(), step[1], recorded, view["turn"])
            self.last_event_number += 1
        else:
            return False
        return True

    async def _process_message(
        self, message: Message, expected_action: str, recorded: Message | None, turn: Turn[Any] | None
    ) -> None:
        if message["action"] != expected_action:
            await self._forfeit_match(ForfeitReason.WRONG_MESSAGE)
        elif recorded is None:
            if turn:  # Without a turn, `message` repeats a guest commit that `Match` has already buffered.
                await self._submit_move({**message, "turn": turn["id"]})
        elif message != recorded and expected_action != "join":  # A league match ignores the sizes in `join`.
            await self._forfeit_match(MISMATCH_REASONS.get(expected_action, ForfeitReason.WRONG_MESSAGE))

    async def _forfeit_match(self, reason: ForfeitReason) -> None:
        if self.subscription.viewer and self.subscription.snapshot.header["status"] == Game.Status.WAITING:
            await self.close_connection(CLOSE_STOPPED)  # An offer cannot be forfeited.
        elif self.subscription.viewer:
            await self._submit_move({"action": "forfeit", "reason": reason.value})

    async def _submit_move(self, move: dict[str, object] | ForfeitMove) -> None:
        try:
            with suppress(Conflict):  # A timeout or the opponent's move ended the match first.
                await self.commit_move(cast(Move, move))
        except Unavailable:  # The move was not stored, so the agent must reconnect and resend it.
            self._has_ended = True
            await self.close_connection(CLOSE_RECONNECT)

    async def _close_after_delay(self) -> None:
        await asyncio.sleep(LINGER_SECONDS)
        await self.close_connection(CLOSE_FINISHED)
