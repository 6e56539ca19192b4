"""Saves sessions' new steps and results, inside the transaction that holds their games' locks."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext_noop

from league.bulk_writes import save_instances, update_instance
from league.tables import step_log
from league.tables.game_types import GameType
from league.tables.live.game_session import GameSession
from league.tables.live.scheduler import compute_next_due_time
from league.tables.models import Game
from league.tables.payloads import SPECTATOR, AddressedEvent
from league.tables.signals import GameWithSeats, games_finished
from league.tables.snapshot import build_header


def save_sessions(sessions: Sequence[GameSession], now: float) -> None:
    events_by_type: defaultdict[GameType, list[tuple[Game, Sequence[AddressedEvent]]]] = defaultdict(list)
    for session in sessions:
        game, is_over = session.game, session.match.over
        if is_over:
            summaries = [*map(session.match.get_summary, range(len(session.seats) + 1))]
            session.apply_step("end", now, data=summaries)
        if events := [event for step in session.unsaved_steps for event in step.events]:
            events_by_type[session.game_type].append((game, events))
        if game.moved_at is None or any(audience >> SPECTATOR & 1 for audience, _event in events):
            game.moved_at = now
        game.phase = session.match.get_summary(SPECTATOR).get("phase", "")
        game.due_at = None if is_over else compute_next_due_time(session, now)
    step_log.append_steps([(session.game, session.unsaved_steps) for session in sessions])
    for game_type, events_by_game in events_by_type.items():
        game_type.store_events(events_by_game)
    for session in sessions:
        session.unsaved_steps = []
    if ended_sessions := [session for session in sessions if session.match.over]:
        _save_results(ended_sessions)


def _save_results(sessions: Sequence[GameSession]) -> None:
    ended_at = timezone.now()
    for session in sessions:
        _save_status(session, ended_at)
    finished_games = [_assign_outcomes(session) for session in sessions if session.match.winner]
    seats = [seat for finished_game in finished_games for seat in finished_game.seats]
    save_instances(seats, update_fields=("role", "side", "result", "stats", "abandoned"))
    games_finished.send(Game, finished_games=finished_games)


def _save_status(session: GameSession, ended_at: datetime) -> None:
    game, winner = session.game, session.match.winner
    game.status = Game.Status.FINISHED if winner else Game.Status.ABORTED
    game.winner, game.ended_at = winner or "", ended_at
    game.revision += 1
    if not winner:
        game.abort_reason = gettext_noop("The game had come to a standstill.")
    update_instance(game, ("status", "winner", "ended_at", "revision", "abort_reason"))
    session.header = build_header(game, running_header=session.header)


def _assign_outcomes(session: GameSession) -> GameWithSeats:
    for number, outcome in session.game_type.compute_outcomes(session.match).items():
        seat = session.seats[number]
        seat.role, seat.side, seat.result, seat.stats = outcome.role, outcome.side, outcome.result, outcome.stats
        seat.abandoned = session.attendance.is_abandoned(number)
    return GameWithSeats(session.game, list(session.seats.values()))
