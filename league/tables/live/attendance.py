"""Which human seats the substitute plays, and which of them count as abandoned."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Attendance:
    """Derived from the step log. Every collection is keyed by the number of a human's seat.

    Only some roles have a turn inside a window. Windows are therefore counted separately and never affect public
    turns: otherwise the time at which the substitute took a seat would reveal its role.
    """

    consecutive_timeouts: Counter[int] = field(default_factory=Counter)
    consecutive_missed_windows: Counter[int] = field(default_factory=Counter)
    reclaim_counts: Counter[int] = field(default_factory=Counter)
    # The substitute plays every turn of these seats.
    substituted_seats: set[int] = field(default_factory=set)
    # It plays only the turns inside windows of these.
    window_substituted_seats: set[int] = field(default_factory=set)
    unreclaimable_seats: set[int] = field(default_factory=set)
    _own_move_counts: Counter[int] = field(default_factory=Counter)
    _substitute_move_counts: Counter[int] = field(default_factory=Counter)
    # The substitute has moved for these seats since their owners were last present.
    _absent_seats: set[int] = field(default_factory=set)
    _seats_moved_in_window: set[int] = field(default_factory=set)

    def get_away_seats(self) -> set[int]:
        return self.substituted_seats | self.window_substituted_seats

    def is_away(self, seat: int) -> bool:
        return seat in self.substituted_seats or seat in self.window_substituted_seats

    def is_substituted(self, seat: int, *, in_window: bool) -> bool:
        return self.is_away(seat) if in_window else seat in self.substituted_seats

    def is_abandoned(self, seat: int) -> bool:
        """Whether the substitute made most of the seat's moves, or its owner never resumed play."""
        own_move_count = self._own_move_counts[seat]
        return (
            seat in self._absent_seats
            or self._substitute_move_counts[seat] > own_move_count
            or (not own_move_count and self.reclaim_counts[seat] > 0)
        )

    def record_move(self, seat: int, *, in_window: bool) -> None:
        is_substituted = self.is_substituted(seat, in_window=in_window)
        # A window counts as one move, or repeated picks could outnumber the substitute's moves.
        if seat not in self._seats_moved_in_window:
            (self._substitute_move_counts if is_substituted else self._own_move_counts)[seat] += 1
        if in_window:
            self._seats_moved_in_window.add(seat)
        if seat in self.substituted_seats:
            self._absent_seats.add(seat)
        elif not is_substituted:
            self.consecutive_missed_windows[seat] = 0
            if not in_window:
                self.consecutive_timeouts[seat] = 0

    def record_window_end(self, seats_on_turn: set[int], max_missed_windows: int) -> None:
        for seat in seats_on_turn - self._seats_moved_in_window:
            self.consecutive_missed_windows[seat] += 1
            if 0 < max_missed_windows <= self.consecutive_missed_windows[seat]:
                self.window_substituted_seats.add(seat)
        self._seats_moved_in_window.clear()

    def record_return(self, seat: int) -> None:
        if seat in self.substituted_seats:
            self.consecutive_timeouts[seat] = 0
            self.reclaim_counts[seat] += 1
        self.consecutive_missed_windows[seat] = 0
        for seats in (self.substituted_seats, self.window_substituted_seats, self._absent_seats):
            seats.discard(seat)
