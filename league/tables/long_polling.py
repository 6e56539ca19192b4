"""Long polling: delaying a response until its viewer has an update."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import NamedTuple, Self

from django.conf import settings
from django.http import QueryDict
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.response import Response

from league.callers import Caller
from league.errors import TooManyRequests
from league.tables.live.command_processor import command_processor
from league.tables.live.subscriptions import Subscription, subscriptions

MAX_WAIT_SECONDS = 60

_open_poll_counts: Counter[Caller] = Counter()
# The event loop holds only weak references to tasks.
_disconnect_tasks: set[asyncio.Task[None]] = set()


def register_subscription(subscription: Subscription) -> None:
    """Add `subscription` to the registry, then catch up with any commit made since its snapshot was read."""
    subscriptions.add(subscription)
    if latest := command_processor.get_cached_snapshot(subscription.snapshot.game_id):
        subscription.update_snapshot(latest)


def can_open_poll(caller: Caller) -> bool:
    return _open_poll_counts[caller] < settings.LONG_POLLS_PER_ACCOUNT


async def wait_for_update(subscription: Subscription, after: int, timeout_seconds: float) -> None:
    """Return when the view has an event past `after`, a turn or a final status, or after `timeout_seconds`."""
    caller = subscription.caller
    if not can_open_poll(caller):
        detail = _("You already have %(count)d long polls open.") % {"count": settings.LONG_POLLS_PER_ACCOUNT}
        raise TooManyRequests("too_many_polls", detail)
    register_subscription(subscription)
    _open_poll_counts[caller] += 1
    try:
        async with asyncio.timeout(min(timeout_seconds, MAX_WAIT_SECONDS)):
            while not subscription.is_revoked and not subscription.snapshot.has_update(subscription.viewer, after):
                await subscription.wakeup.wait()
    except TimeoutError:
        pass
    finally:
        subscriptions.remove(subscription)
        _open_poll_counts[caller] -= 1
        if not _open_poll_counts[caller]:
            del _open_poll_counts[caller]


def end_poll_on_disconnect(subscription: Subscription, receive: Callable[[], Awaitable[object]]) -> None:
    """`receive` is ASGI's. After the request body it returns only a disconnect, at the latest after the response."""

    async def wait_for_disconnect() -> None:
        await receive()
        subscription.is_revoked = True
        subscription.wakeup.set()

    task = asyncio.create_task(wait_for_disconnect())
    _disconnect_tasks.add(task)
    task.add_done_callback(_disconnect_tasks.discard)


class LongPollQuerySerializer(serializers.Serializer):
    after = serializers.IntegerField(min_value=0, default=0, help_text="Leave out the events up to this `n`.")
    wait = serializers.FloatField(
        min_value=0, default=0, help_text=f"Seconds to hold the reply for news; at most {MAX_WAIT_SECONDS} count."
    )


class LongPollQuery(NamedTuple):
    after: int
    wait: float

    @classmethod
    def from_query_parameters(cls, parameters: QueryDict) -> Self:
        serializer = LongPollQuerySerializer(data=parameters)
        serializer.is_valid(raise_exception=True)
        return cls(**serializer.validated_data)

    def must_wait(self, subscription: Subscription) -> bool:
        return self.wait > 0 and not subscription.snapshot.has_update(subscription.viewer, self.after)

    async def wait_for_view(self, subscription: Subscription) -> bytes:
        if self.must_wait(subscription):
            await wait_for_update(subscription, self.after, self.wait)
        return subscription.snapshot.encode_view(subscription.viewer, self.after)


class LongPollResponse(Response):
    """The ASGI handler awaits `wait_for_content` before sending this, so a waiting request occupies no thread."""

    def __init__(self, subscription: Subscription, query: LongPollQuery) -> None:
        super().__init__(subscription.snapshot.get_view(subscription.viewer, query.after))
        self.subscription, self._query, self.must_wait = subscription, query, query.must_wait(subscription)

    async def wait_for_content(self) -> None:
        self.content = await self._query.wait_for_view(self.subscription)
        self["Content-Length"] = len(self.content)
