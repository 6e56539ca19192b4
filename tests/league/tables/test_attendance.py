"""Missed windows lead to substitution without affecting public turns."""

from league.tables.live.attendance import Attendance


def test_missed_windows_substitute_only_inside_windows():
    attendance = Attendance()
    for _ in range(2):
        assert not attendance.is_away(1)
        attendance.record_window_end({1}, max_missed_windows=2)
    assert attendance.is_substituted(1, in_window=True)
    assert not attendance.is_substituted(1, in_window=False)
    assert not attendance.consecutive_timeouts[1]


def test_activity_in_window_does_not_reset_public_timeouts():
    attendance = Attendance()
    attendance.consecutive_timeouts[1] = 1
    attendance.record_window_end({1}, max_missed_windows=1)
    attendance.record_return(1)
    attendance.record_move(1, in_window=True)
    attendance.record_window_end({1}, max_missed_windows=1)
    assert (attendance.is_away(1), attendance.consecutive_timeouts[1]) == (False, 1)


def test_repeated_picks_count_as_one_move():
    attendance = Attendance()
    for _ in range(10):
        attendance.record_move(1, in_window=True)
    attendance.record_window_end(set(), max_missed_windows=2)
    attendance.substituted_seats.add(1)
    for _ in range(2):
        attendance.record_move(1, in_window=False)
    attendance.record_return(1)
    assert attendance.is_abandoned(1)
