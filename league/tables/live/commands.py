"""Commands on a `GameSession` for players and operators. Each runs while the game's lock is held."""

from collections.abc import Mapping
from typing import cast

from django.utils.translation import gettext_lazy as _

from league.errors import Conflict, Forbidden, ServiceError
from league.tables.live.game_session import GameSession
from league.tables.payloads import Move

# Leaving and reclaiming a seat each add a step, so this limit bounds the size of the log.
MAX_SEAT_RECLAIMS = 100
# By `Game.rated`: the number of the host's pauses in one game, and the seconds of each.
SUSPENSION_LIMITS = {True: (3, 300), False: (20, 900)}


class UnpreparedMove(ServiceError):
    """The move's turn is open, but the caller must resubmit it after `GameType.prepare_move`."""

    def __init__(self) -> None:
        super().__init__("unprepared_move", "The move has not been prepared.")


def strip_move_ids[MoveT: Mapping[str, object]](move: MoveT) -> MoveT:
    return cast("MoveT", {name: value for name, value in move.items() if name not in ("turn", "sequence")})


def is_duplicate_move(session: GameSession, seat: int, move: Move) -> bool:
    """Whether `move` repeats one that was accepted."""
    turn_id, sequence = move.get("turn"), move.get("sequence")
    if session.game_type.is_out_of_turn(session.match, move["action"]):
        accepted_move = session.moves_by_turn.get((seat, None))
    elif turn_id is not None:
        accepted_move = session.moves_by_turn.get((seat, turn_id))
    elif sequence is not None:
        accepted_moves = session.turn_optional_moves[seat]
        accepted_move = accepted_moves[sequence - 1] if 0 < sequence <= len(accepted_moves) else None
    else:
        accepted_move = session.latest_moves_in_pause.get(seat)
    return accepted_move is not None and session.game_type.is_same_move(
        session.match, accepted_move, strip_move_ids(move)
    )


def apply_move(session: GameSession, now: float, *, seat: int, move: Move, is_prepared: bool = False) -> None:
    """Apply a human's move. A duplicate of an accepted move succeeds with no effect."""
    action = move["action"]
    if action == "alive":
        _record_activity(session, now, seat)
        return
    if is_duplicate_move(session, seat, move):
        return
    if session.suspended_until:
        raise Conflict("paused", _("The host has paused the game."))
    _reclaim_seat(session, now, seat)
    _require_current_move(session, seat, move)
    turn = session.match.turns.get(seat)
    if not is_prepared and turn and action in turn.actions and session.game_type.needs_preparation(move):
        raise UnpreparedMove
    session.apply_step("move", now, seat, strip_move_ids(move))


def assign_substitute(session: GameSession, now: float, *, seat: int, permanently: bool = False) -> None:
    """Give a human's seat to the substitute. Unless `permanently` is set, the human's next move reclaims it."""
    if seat not in session.human_seats:
        raise ServiceError("no_person", _("The AI already plays that seat."))
    if not session.clock.settings.max_consecutive_timeouts:
        raise ServiceError("no_stand_in", _("In this game nobody can take over a seat."))
    attendance = session.attendance
    if seat not in (attendance.unreclaimable_seats if permanently else attendance.substituted_seats):
        session.apply_step("bar" if permanently else "away", now, seat)


def suspend_game(session: GameSession, now: float) -> None:
    """Stop every clock and reject every move. The outcome depends on no secret, so it is allowed in any phase."""
    if session.suspended_until:
        return
    max_count, seconds = SUSPENSION_LIMITS[session.game.rated]
    if session.suspension_count >= max_count:
        raise Conflict("too_many_pauses", _("This game has used all of its pauses."))
    session.apply_step("suspend", now, data=now + seconds)


def continue_game(session: GameSession, now: float) -> None:
    if session.suspended_until:
        session.apply_step("continue", now)


def time_out_open_turns(session: GameSession, now: float) -> None:
    for seat, clock in list(session.clock.turns.items()):
        if session.clock.turns.get(seat) is clock:  # An earlier timeout may have closed or replaced this turn.
            session.apply_step("timeout", now, seat)


def _require_current_move(session: GameSession, seat: int, move: Move) -> None:
    game_type, action, turn_id = session.game_type, move["action"], move.get("turn")
    if game_type.is_out_of_turn(session.match, action):
        return
    if turn_id is not None:
        clock = session.clock.turns.get(seat)
        is_current = clock is not None and clock.turn_id == turn_id
    elif game_type.is_turn_optional(session.match, action):
        is_current = move.get("sequence") in (None, len(session.turn_optional_moves[seat]) + 1)
    else:
        raise ServiceError("no_turn", _("A move needs `turn`, the id of the turn that it answers."))
    if not is_current:
        raise Conflict("stale_turn", _("That turn is not open. Read the game again to see where it stands."))


def _record_activity(session: GameSession, now: float, seat: int) -> None:
    is_expired = not session.is_in_window and session.clock.is_expired(seat, now)
    # The substitute keeps an expired turn, or repeated `alive` moves could prevent it from ever being played.
    if not is_expired or seat in session.attendance.unreclaimable_seats:
        _reclaim_seat(session, now, seat)
    if not session.is_in_window and session.clock.should_extend_deadline(seat, now):
        session.apply_step("alive", now, seat)


def _reclaim_seat(session: GameSession, now: float, seat: int) -> None:
    attendance = session.attendance
    if not attendance.is_away(seat):
        return
    if seat in attendance.unreclaimable_seats or attendance.reclaim_counts[seat] >= MAX_SEAT_RECLAIMS:
        raise Forbidden("seat_taken_over", _("The AI has taken this seat for the rest of the game."))
    session.apply_step("back", now, seat)
