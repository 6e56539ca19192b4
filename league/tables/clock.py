"""Turn deadlines. They are computed from the timestamps in the step log, so all processes agree on them."""

from collections.abc import Mapping
from dataclasses import dataclass

from league.tables.payloads import OpenTurn

# One process leases a slow bot's turn for this long, and renews the lease after half of it.
LEASE_SECONDS = 12


@dataclass(frozen=True)
class ClockSettings:
    timeout_seconds: float = 180
    # The time into a turn at which the client reminds the player.
    reminder_seconds: float = 60
    # The limit on a turn's duration, extensions included.
    max_turn_seconds: float = 600
    # After this many, the substitute takes the seat. 0 disables the substitute.
    max_consecutive_timeouts: int = 2
    # Replaces `timeout_seconds` in a game with exactly one human. 0 disables it.
    solo_timeout_seconds: float = 86_400
    # The artificial delay before a bot's public move.
    bot_delay_seconds: float = 0

    @classmethod
    def from_options(cls, options: Mapping[str, float]) -> ClockSettings:
        """Build the settings from the keys stored in `Game.options["clocks"]`."""
        return cls(
            timeout_seconds=options["timeout"],
            reminder_seconds=options["nudge"],
            max_turn_seconds=options["cap"],
            max_consecutive_timeouts=int(options["strikes"]),
            solo_timeout_seconds=options["solo"],
            bot_delay_seconds=options["bot_delay"],
        )


@dataclass(slots=True)
class TurnClock:
    """Times are Unix seconds."""

    turn_id: int
    opened_at: float
    deadline: float
    # When the lease of the process that runs this turn's slow bot expires. 0 if there has been no lease.
    lease_expires_at: float = 0
    is_restarted: bool = False


@dataclass(slots=True)
class PauseClock:
    opened_at: float
    seconds: float
    is_restarted: bool = False

    @property
    def deadline(self) -> float:
        return self.opened_at + self.seconds


class TableClock:
    def __init__(self, settings: ClockSettings, human_count: int) -> None:
        self.settings = settings
        self.is_solo = human_count == 1 and settings.solo_timeout_seconds > 0
        self.turns: dict[int, TurnClock] = {}
        # Each seat's latest clock, even if its turn has closed.
        self.latest_turns: dict[int, TurnClock] = {}
        self._timeout_seconds = settings.solo_timeout_seconds if self.is_solo else settings.timeout_seconds

    def sync_turns(self, open_turns: Mapping[int, OpenTurn], now: float) -> None:
        """Start a clock for each new turn in `open_turns`, and drop the clocks of closed turns."""
        previous_clocks = self.turns
        self.turns = {
            seat: clock
            if (clock := previous_clocks.get(seat)) and clock.turn_id == turn.id
            else TurnClock(turn.id, now, now + self._timeout_seconds)
            for seat, turn in open_turns.items()
        }
        self.latest_turns |= self.turns

    def restart_turns(self, now: float) -> None:
        for clock in self.turns.values():
            clock.opened_at, clock.deadline, clock.is_restarted = now, now + self._timeout_seconds, True
            clock.lease_expires_at = min(clock.lease_expires_at, now + LEASE_SECONDS)

    def shift_turns(self, seconds: float) -> None:
        for clock in self.latest_turns.values():
            clock.opened_at += seconds
            clock.deadline += seconds

    def extend_deadline(self, seat: int, now: float) -> None:
        """Extend the open turn of `seat`, if it has one, for activity at `now`."""
        if clock := self.turns.get(seat):
            clock.deadline = self._compute_extended_deadline(clock, now)

    def should_extend_deadline(self, seat: int, now: float) -> bool:
        """Rate-limit extensions: each is a row in the step log, and clients report activity as the player types."""
        clock = self.turns.get(seat)
        if clock is None:
            return False
        added_seconds = self._compute_extended_deadline(clock, now) - clock.deadline
        is_half_elapsed = clock.deadline - now < self._timeout_seconds / 2
        return added_seconds >= self._timeout_seconds / 20 or (added_seconds > 0 and is_half_elapsed)

    def is_expired(self, seat: int, now: float) -> bool:
        """Whether `seat` has an open turn that is past its deadline and cannot be extended."""
        clock = self.turns.get(seat)
        return clock is not None and self._compute_extended_deadline(clock, now) <= now

    def _compute_extended_deadline(self, clock: TurnClock, now: float) -> float:
        latest_deadline = clock.opened_at + self.settings.max_turn_seconds
        return max(clock.deadline, min(now + self._timeout_seconds, latest_deadline))
