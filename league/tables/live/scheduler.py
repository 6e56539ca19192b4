"""Time-driven steps: the starts of bots' turns, the ends of pauses, and turn timeouts."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from uuid import UUID

from league.tables.clock import LEASE_SECONDS, PauseClock, TurnClock
from league.tables.live.bot_tasks import BotTask
from league.tables.live.game_session import GameSession

# How long a human sees a turn that offers no choice.
FORCED_MOVE_DELAY_SECONDS = 2
# If a process stops while it computes fast bots' moves, their game is due again after this long.
FAST_BOT_RETRY_SECONDS = 2
# A deadline that is processed later than this indicates server downtime, so the turn restarts.
MAX_DEADLINE_LAG_SECONDS = 10
# After start-up or an outage, players have this long to reconnect before an earlier turn can time out.
RECONNECT_GRACE_SECONDS = 30
# The largest expected difference between the clocks of two server processes.
MAX_CLOCK_SKEW_SECONDS = 5


@dataclass
class SchedulerPass:
    """Applies the steps that are due in one batch."""

    now: float
    # When this server started, or last recovered from an outage or a clock change. 0 if the process is not a server.
    up_since: float = 0
    running_slow_tasks: Mapping[tuple[UUID, int], BotTask] = frozendict()
    # Set if the caller's own transaction is open, so that computing after the commit would release no lock.
    runs_fast_bots_inline: bool = False
    # To be run after the commit.
    new_tasks: list[BotTask] = field(default_factory=list)

    def restart_future_clocks(self, session: GameSession) -> None:
        """Restart the clocks of a game whose last step is in the future, because the system clock was set back."""
        if self.up_since and session.last_step_at > self.now + MAX_CLOCK_SKEW_SECONDS:
            session.apply_step("restart", self.now)

    def apply_due_steps(self, session: GameSession) -> None:
        while not session.match.over and self._apply_next_step(session):
            pass

    def _apply_next_step(self, session: GameSession) -> bool:
        """Return whether a step was applied."""
        if session.suspended_until:
            if is_due := session.suspended_until <= self.now:
                session.apply_step("continue", self.now)
            return is_due
        fast_bot_seats = []
        for seat, clock in session.clock.turns.items():
            if _compute_turn_due_time(session, seat, clock) > self.now:
                continue
            if not session.is_played_by_bot(seat):
                self._process_human_turn(session, seat, clock)
                return True
            if _is_fast_bot(session, seat):
                fast_bot_seats.append(seat)
            elif self._process_slow_bot_turn(session, seat, clock):
                return True
        return self._start_fast_bots(session, fast_bot_seats) or self._end_due_pause(session)

    def _end_due_pause(self, session: GameSession) -> bool:
        pause = session.pause_clock
        if pause is None or _compute_pause_due_time(session, pause) > self.now:
            return False
        is_interrupted = session.is_in_window and not session.is_fast_forwarding and self._spans_downtime(pause)
        session.apply_step("restart" if is_interrupted else "resume", self.now)
        return True

    def _spans_downtime(self, clock: TurnClock | PauseClock) -> bool:
        """Whether an expired `clock` ran while no server did, and so must restart.

        Downtime that ended long before the deadline counts only once, or daily restarts could postpone it for ever.
        """
        if clock.deadline < self.now - MAX_DEADLINE_LAG_SECONDS:
            return True
        is_recent = clock.deadline < self.up_since + RECONNECT_GRACE_SECONDS
        return clock.opened_at < self.up_since and (is_recent or not clock.is_restarted)

    def _process_human_turn(self, session: GameSession, seat: int, clock: TurnClock) -> None:
        if move := session.game_type.get_forced_move(session.match, seat):
            session.apply_step("forced", self.now, seat, move)
        elif self._spans_downtime(clock):
            session.apply_step("restart", self.now)
        elif session.clock.is_solo:
            session.apply_step("away", self.now, seat)
        else:
            session.apply_step("timeout", self.now, seat)
            max_timeouts = session.clock.settings.max_consecutive_timeouts
            if 0 < max_timeouts <= session.attendance.consecutive_timeouts[seat] and not session.match.over:
                session.apply_step("away", self.now, seat)

    def _start_fast_bots(self, session: GameSession, seats: list[int]) -> bool:
        """Return whether a step was applied."""
        if not seats or session.has_fast_bot_task:
            return False
        # Concurrent turns are sealed, except in a window, where each bot must see the previous one's move.
        seats = seats[:1] if session.is_in_window else seats
        task = BotTask(session, {seat: session.build_bot_view(seat) for seat in seats})
        if self.runs_fast_bots_inline:
            task.apply_moves(session, self.now, moves=task.compute_moves())
            return True
        session.has_fast_bot_task = True
        self.new_tasks.append(task)
        return False

    def _process_slow_bot_turn(self, session: GameSession, seat: int, clock: TurnClock) -> bool:
        """Acquire or renew the turn's lease, or time the turn out. Return whether a step was applied."""
        task = self.running_slow_tasks.get((session.game.id, seat))
        is_running_here = task is not None and task.is_for_turn(seat, clock.turn_id)
        is_overdue = self.now > clock.opened_at + session.clock.settings.max_turn_seconds and not session.is_in_window
        if is_running_here and is_overdue:
            is_interrupted = clock.opened_at < self.up_since and not clock.is_restarted
            session.apply_step("restart" if is_interrupted else "timeout", self.now, seat)
            return True
        if not is_running_here and self.now < clock.lease_expires_at:
            return False  # Another process holds the lease.
        session.apply_step("lease", self.now, seat, self.now + LEASE_SECONDS)
        if not is_running_here:
            if task:
                session.discard_bot(seat)  # The old instance is still computing a closed turn.
            self.new_tasks.append(BotTask(session, {seat: session.build_bot_view(seat)}, is_slow=True))
        return True


def compute_next_due_time(session: GameSession, now: float) -> float | None:
    if session.suspended_until:
        return session.suspended_until
    due_times = [
        now + FAST_BOT_RETRY_SECONDS
        if session.has_fast_bot_task and _is_fast_bot(session, seat)
        else _compute_turn_due_time(session, seat, clock)
        for seat, clock in session.clock.turns.items()
    ]
    if session.pause_clock:
        due_times.append(_compute_pause_due_time(session, session.pause_clock))
    return min(due_times, default=None)


def _is_fast_bot(session: GameSession, seat: int) -> bool:
    return session.is_played_by_bot(seat) and not session.game_type.is_slow_bot(session.seats[seat])


def _compute_pause_due_time(session: GameSession, pause: PauseClock) -> float:
    # Ending a window early would time out its open turns.
    is_skipped = session.is_fast_forwarding and not (session.is_in_window and session.clock.turns)
    return pause.opened_at if is_skipped else pause.deadline


def _compute_turn_due_time(session: GameSession, seat: int, clock: TurnClock) -> float:
    if not session.is_played_by_bot(seat):
        if session.game_type.get_forced_move(session.match, seat):
            return clock.opened_at + FORCED_MOVE_DELAY_SECONDS
        return math.inf if session.is_in_window else clock.deadline
    if clock.lease_expires_at:
        return clock.lease_expires_at - LEASE_SECONDS / 2
    delay_seconds = session.clock.settings.bot_delay_seconds
    if not delay_seconds or session.is_fast_forwarding or not _is_fast_bot(session, seat):
        return clock.opened_at
    # Secret turns get no delay: the sum of the delays would tell the next seat how many seats had acted.
    is_public_turn = seat in session.match.get_public_summary().get("waiting_for", ())
    return clock.opened_at + delay_seconds if is_public_turn else clock.opened_at
