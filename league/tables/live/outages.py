"""Distinguishes infrastructure outages from game faults, so that an outage causes no fault and no turn timeout."""

import logging
import math
import time
import traceback

from django import db

from league.tables.live.bot_process import BotProcessUnavailable

logger = logging.getLogger(__name__)

# A gap of this length between writer loop iterations counts as downtime: no moves were accepted during it.
STALL_SECONDS = 3
# A change this large in the system clock's offset from the monotonic clock counts as downtime too.
MIN_CLOCK_STEP_SECONDS = 2
OUTAGE_ERRORS = (db.Error, MemoryError, BotProcessUnavailable)


def is_outage(error: BaseException) -> bool:
    """Whether `error` is independent of the game that was being processed.

    An unreachable, full, read-only or corrupt database raises many exception types. Only `IntegrityError` and
    `DataError` are caused by the rows that a game wrote.
    """
    return isinstance(error, OUTAGE_ERRORS) and not isinstance(error, db.IntegrityError | db.DataError)


def format_error_location(error: BaseException) -> str:
    """Return the exception's type, function and line. Its message is omitted because it may contain secrets."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {frame.name}, line {frame.lineno}"


class UptimeTracker:
    """The health of the writer loop. `up_since` is in Unix seconds; the other times are monotonic."""

    def __init__(self) -> None:
        # The start of the current period with no stall, failure or clock step.
        self.up_since = 0.0
        # The start of the last successful scheduler iteration.
        self.healthy_at = -math.inf
        self._failed_at = -math.inf
        self._clock_offset: float | None = None
        self._last_error_message = ""

    def observe_clocks(self, now: float, monotonic_now: float) -> float:
        """Detect downtime. Return the seconds by which the system clock has stepped since the last call, or 0."""
        previous_offset, self._clock_offset = self._clock_offset, now - monotonic_now
        step_seconds = 0 if previous_offset is None else self._clock_offset - previous_offset
        has_stepped = abs(step_seconds) >= MIN_CLOCK_STEP_SECONDS
        if has_stepped:
            logger.warning("The system clock stepped by %+.0f seconds", step_seconds)
        if has_stepped or monotonic_now - self.healthy_at > STALL_SECONDS:
            self.up_since = now
        return step_seconds if has_stepped else 0

    def record_iteration(self, started_at: float) -> None:
        if self._failed_at < started_at:
            self.healthy_at = started_at
        if self._last_error_message and started_at - self._failed_at > STALL_SECONDS:
            logger.info("The database has recovered")
            self._last_error_message = ""

    def record_failure(self, error: BaseException) -> None:
        """A repeated error is logged only once, because the cause may be a full disk."""
        self.up_since, self._failed_at = time.time(), time.monotonic()
        message = str(error).partition("\n")[0] if is_outage(error) else format_error_location(error)
        if message != self._last_error_message:
            logger.error("Moves cannot be stored: %s", message or type(error).__name__)
        self._last_error_message = message
