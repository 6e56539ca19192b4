"""The in-memory state of a running game, built by replaying its step log."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from random import Random
from typing import Any, cast

from league.callers import Caller
from league.tables import step_log
from league.tables.clock import PauseClock, TableClock, TurnClock
from league.tables.game_types import Bot, BotCache, Match, get_game_type
from league.tables.live.attendance import Attendance
from league.tables.models import Game
from league.tables.payloads import BotView, Event, JsonObject, Move, Turn
from league.tables.snapshot import EventFeeds, Snapshot, build_header, index_human_seats, number_events
from league.tables.step_log import StepAction, StepRecord


@lru_cache(maxsize=8192)
def format_timestamp(unix_seconds: float) -> str:
    return datetime.fromtimestamp(unix_seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def apply_step_to_match(match: Match, action: StepAction, seat: int, data: Any) -> None:
    """Only these actions are inputs to the rules. The others affect only the session."""
    if action in ("move", "forced"):
        match.move(seat, data)
    elif action == "timeout":
        match.timeout(seat)
    elif action == "resume":
        match.resume()


class GameSession:
    """Modify it only while holding the game's lock. After a failed commit it must be discarded."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.game_type = get_game_type(game)
        self.seats = {seat.number: seat for seat in game.seats.order_by("number")}
        self.human_seats = {number for number, seat in self.seats.items() if not seat.bot}
        self._seats_by_player = index_human_seats(self.seats.values())
        self.match: Match[Event, Move] = self.game_type.create_match(game)
        self.clock = TableClock(self.game_type.get_clock_settings(game), len(self.human_seats))
        self.feeds = EventFeeds(game, len(self.seats))
        self.header = build_header(game)
        # Set by `update_snapshot`. Other threads read it.
        self.snapshot: Snapshot | None = None

        self.attendance = Attendance()
        self.substitute_turns: set[tuple[int, int]] = set()  # The seat and id of each turn that the substitute played.
        # These three make a resent move idempotent. The turn id of an out-of-turn move is None.
        self.moves_by_turn: dict[tuple[int, int | None], Move] = {}
        self.turn_optional_moves: defaultdict[int, list[Move]] = defaultdict(list)
        self.latest_moves_in_pause: dict[int, Move] = {}
        self.is_fast_forwarding = False
        self.pause_clock: PauseClock | None = None
        # The host's pause, as opposed to the pauses of the rules. While it is set, every clock is shifted to this time.
        self.suspended_until: float | None = None
        self.suspension_count = 0
        self._is_windowed = self.game_type.is_windowed(game)
        self._pause: tuple[int, str] | None = None

        self.unsaved_steps: list[StepRecord] = []
        # While `game.step_count` equals this, this process was the last to serve the game, and so schedules it.
        self.last_served_step = 0
        self.last_step_at = 0.0
        self.last_used_at = time.monotonic()
        # While this is set, another thread uses the fast bots.
        self.has_fast_bot_task = False
        self._bots: dict[int, Bot[BotView, Move]] = {}
        self._bot_cache: BotCache = {}
        self._bot_event_counts: Counter[int] = Counter()
        self._replay_steps(after=0)

    @cached_property
    def bot_caller(self) -> Caller:
        """The people for whom the bots work. A shared table is not queued behind one member's other tables."""
        person_ids = frozenset(seat.owner_id for seat in self.seats.values() if seat.owner_id)
        person_ids = person_ids or frozenset([self.game.host.person_id] if self.game.host else [])
        return next(iter(person_ids)) if len(person_ids) == 1 else person_ids

    @property
    def pause_ends_at(self) -> float | None:
        return self.pause_clock.deadline if self.pause_clock else None

    @property
    def is_in_window(self) -> bool:
        return self._is_windowed and self.pause_clock is not None

    def load_new_steps(self, game: Game) -> None:
        """Apply the steps that another process has appended. `game` is a newer copy of `self.game`."""
        after, self.game = self.game.step_count, game
        self._replay_steps(after)

    def apply_step(self, action: StepAction, now: float, seat: int = 0, data: Any = None) -> None:
        """Apply one input and add it to `unsaved_steps`. An illegal move raises `ServiceError` and changes nothing."""
        first_event_index = self.feeds.event_count
        data = self._update_state(action, now, seat, data)
        self.game.step_count += 1
        events = self.match.events[first_event_index:]
        self.unsaved_steps.append(StepRecord(self.game.step_count, now, action, seat, data, events))

    def is_played_by_bot(self, seat: int) -> bool:
        return seat not in self.human_seats or self.attendance.is_substituted(seat, in_window=self.is_in_window)

    def get_or_create_bot(self, seat: int) -> Bot[BotView, Move]:
        if seat not in self._bots:
            seed = self._create_rng(f"bot {seat}").getrandbits(128)
            self._bots[seat] = self.game_type.create_bot(self.game, self.seats[seat], seed, self._bot_cache)
        return self._bots[seat]

    def discard_bot(self, seat: int) -> None:
        self._bots.pop(seat, None)
        self._bot_event_counts[seat] = 0

    def build_bot_view(self, seat: int) -> BotView:
        """Each call returns only the events that the previous call for `seat` did not."""
        feed, turn = self.feeds.by_viewer[seat], self.match.turns[seat]
        after, self._bot_event_counts[seat] = self._bot_event_counts[seat], len(feed)
        view = {
            **self.header,
            **self.match.get_summary(seat),
            "seat": seat,
            "turn": {"id": turn.id, "deadline": None, "actions": turn.actions},
            "events": number_events(feed, after, len(feed)),
        }
        return cast("BotView", view)

    def update_snapshot(self) -> Snapshot:
        """Call only after `unsaved_steps` have been committed."""
        summary, away_seats = self.match.get_public_summary(), self.attendance.get_away_seats()
        window_end = format_timestamp(self.pause_clock.deadline) if self.pause_clock and self._is_windowed else None
        deadline = window_end or self._format_public_deadline(summary.get("waiting_for", ()))
        public_state = {**summary, "deadline": deadline, "window_ends_at": window_end}
        if self.suspended_until:
            public_state["paused_until"] = format_timestamp(self.suspended_until)
        turns = {seat: self._build_turn(seat, clock, window_end) for seat, clock in self.clock.turns.items()}
        private_states = [*map(self.match.get_private_summary, range(len(self.seats) + 1))]
        for viewer, state in enumerate(private_states):
            state["seat"], state["turn"], state["away"] = viewer or None, turns.get(viewer), viewer in away_seats
            if window_end and viewer:
                state["sequence"] = len(self.turn_optional_moves[viewer]) + 1
        self.snapshot = Snapshot.from_game(
            self.game,
            self.header,
            public_state,
            private_states,
            turns,
            self.feeds,
            self._seats_by_player,
            self.snapshot,
        )
        return self.snapshot

    def _format_public_deadline(self, public_seats: Iterable[int]) -> str | None:
        """Closed turns count too, or a change of the deadline would show who has made a sealed choice."""
        clocks = self.clock.latest_turns
        deadlines = [clocks[seat].deadline for seat in public_seats if seat in clocks]
        return format_timestamp(max(deadlines)) if deadlines and not self.clock.is_solo else None

    def _build_turn(self, seat: int, clock: TurnClock, window_end: str | None) -> Turn:
        settings, has_own_deadline = self.clock.settings, not (window_end or self.clock.is_solo)
        reminder_at = clock.deadline - max(0, settings.timeout_seconds - settings.reminder_seconds)
        return {
            "id": clock.turn_id,
            "deadline": format_timestamp(clock.deadline) if has_own_deadline else window_end,
            "nudge": format_timestamp(reminder_at) if has_own_deadline else None,
            "actions": self.match.turns[seat].actions,
        }

    def _create_rng(self, purpose: str) -> Random:
        return Random(f"{self.game.deal['seed']} {purpose}")

    def _replay_steps(self, after: int) -> None:
        for step in step_log.read_steps(self.game, after) if self.game.step_count > after else ():
            self._update_state(step.action, step.at, step.seat, step.data)

    def _update_state(self, action: StepAction, step_time: float, seat: int, data: Any) -> Any:
        """Return `data` in the form that the step log stores."""
        attendance = self.attendance
        if action in ("move", "forced"):
            data = self._play_move(seat, data, is_forced=action == "forced")
        else:
            apply_step_to_match(self.match, action, seat, data)
        match action:
            case "timeout" if not self.is_in_window:
                attendance.consecutive_timeouts[seat] += 1
            case "resume" if self.is_in_window:
                seats_on_turn = self.human_seats & self.clock.turns.keys()
                attendance.record_window_end(seats_on_turn, self.clock.settings.max_consecutive_timeouts)
            case "alive":
                self.clock.extend_deadline(seat, step_time)
            case "lease":
                self.clock.extend_deadline(seat, step_time)
                self.clock.turns[seat].lease_expires_at = data
            case "away":
                attendance.substituted_seats.add(seat)
            case "bar":
                attendance.substituted_seats.add(seat)
                attendance.unreclaimable_seats.add(seat)
            case "back":
                attendance.record_return(seat)
                self.clock.extend_deadline(seat, step_time)
            case "suspend":
                self._shift_clocks(data - step_time)
                self.suspended_until = data
                self.suspension_count += 1
            case "continue" if self.suspended_until:
                self._shift_clocks(min(0, step_time - self.suspended_until))
                self.suspended_until = None
            case "restart":
                self.suspended_until = None
                self.clock.restart_turns(step_time)
                if self.pause_clock:
                    self.pause_clock = PauseClock(step_time, self.pause_clock.seconds, is_restarted=True)
            case "hurry":
                self.is_fast_forwarding = True
        self.last_step_at = step_time
        # A bot's move that was being computed when the host paused opens turns, whose clocks must not run yet.
        self._sync_with_match(self.suspended_until or step_time)
        return data

    def _shift_clocks(self, seconds: float) -> None:
        self.clock.shift_turns(seconds)
        if self.pause_clock:
            self.pause_clock.opened_at += seconds

    def _play_move(self, seat: int, move: Move, *, is_forced: bool) -> Move:
        """The rules validate `move` as it was sent. Return its reduced form."""
        game_type, match, action = self.game_type, self.match, move["action"]
        is_out_of_turn = game_type.is_out_of_turn(match, action)
        is_turn_optional = game_type.is_turn_optional(match, action)
        first_event_index = len(match.events)
        match.move(seat, move)
        if seat in self.human_seats and not is_forced and self.is_played_by_bot(seat):
            self._mark_substitute_move(seat, first_event_index)
        move = game_type.reduce_move(match, move)
        if is_out_of_turn:
            self.moves_by_turn[seat, None] = move
        elif clock := self.clock.turns.get(seat):
            self.moves_by_turn[seat, clock.turn_id] = move
        if is_turn_optional:
            self.turn_optional_moves[seat].append(move)
            self.latest_moves_in_pause[seat] = move
        if seat in self.human_seats and not is_forced:
            self.attendance.record_move(seat, in_window=self.is_in_window)
        return move

    def _mark_substitute_move(self, seat: int, first_event_index: int) -> None:
        if clock := self.clock.turns.get(seat):
            self.substitute_turns.add((seat, clock.turn_id))
        for _audience, event in self.match.events[first_event_index:]:
            if self.game_type.is_speech(event):
                cast("JsonObject", event)["substitute"] = True

    def _sync_with_match(self, step_time: float) -> None:
        self.feeds.add_events(self.match.events[self.feeds.event_count :])
        self.clock.sync_turns(self.match.turns, step_time)
        pause = self.match.pause
        if pause != self._pause:
            self._pause = pause
            self.pause_clock = None
            self.latest_moves_in_pause.clear()
            if pause:
                serial_number, name = pause
                rng = self._create_rng(f"pause {serial_number}")
                self.pause_clock = PauseClock(step_time, self.game_type.get_pause_seconds(self.game, name, rng))
