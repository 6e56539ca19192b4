"""The request rate limit, shared by REST and MCP."""

import time
from collections import Counter
from threading import Lock
from typing import Any

from django.conf import settings
from rest_framework.throttling import BaseThrottle

from league.callers import get_network

WINDOW_SECONDS = 60


class MinuteThrottle(BaseThrottle):
    """Counts requests by account, or by IP address if anonymous, in a fixed one-minute window for each process.

    REST framework's throttle pickles a list of timestamps on each request, in a cache limited to 300 callers.
    """

    _lock = Lock()
    _counts: Counter[int | str] = Counter()
    _window_end = 0.0

    def allow_request(self, request: Any, view: Any) -> bool:
        return self.count_request(request.user.pk or get_network(self.get_ident(request) or ""))

    @classmethod
    def count_request(cls, account_id_or_network: int | str) -> bool:
        """Return whether the request is within the limit."""
        now = time.monotonic()
        with cls._lock:
            if now >= cls._window_end:
                cls._window_end = now + WINDOW_SECONDS
                cls._counts.clear()
            cls._counts[account_id_or_network] += 1
            return cls._counts[account_id_or_network] <= settings.REQUESTS_PER_MINUTE

    def wait(self) -> float:
        return max(1, self._window_end - time.monotonic())
