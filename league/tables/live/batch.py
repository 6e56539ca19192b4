"""One group commit: lock the games, refresh their sessions, run the commands and save the new steps."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from league.errors import Conflict, ServiceError
from league.tables import step_log
from league.tables.errors import GameNotFound
from league.tables.live.game_session import GameSession
from league.tables.live.persistence import save_sessions
from league.tables.live.scheduler import SchedulerPass
from league.tables.models import Game
from league.tables.snapshot import Snapshot, load_stored_snapshot

# Called with the session and the current Unix time.
type Command = Callable[[GameSession, float], None]


@dataclass(slots=True)
class QueuedCommand:
    game_id: UUID
    # None only reads the game's snapshot.
    command: Command | None = None
    # None if no caller waits for the result.
    future: Future[Snapshot] | asyncio.Future[Snapshot] | None = None
    error: ServiceError | None = None
    # Set if the command has not run, because another transaction holds its game's lock.
    is_deferred: bool = False


def trigger_scheduler(session: GameSession, now: float) -> None:
    """A no-op command. `commit_batch` runs the scheduler on every game that has a command."""


def commit_batch(
    batch: Sequence[QueuedCommand],
    sessions: dict[UUID, GameSession],
    scheduler: SchedulerPass,
    *,
    skip_locked: bool = False,
) -> dict[UUID, Snapshot]:
    """Return the games' snapshots, and set `error` on each rejected command.

    With `skip_locked` it never waits for a game's lock, so it cannot deadlock with a request that locks two games.
    If this function raises, the caller must remove the batch's games from `sessions`.
    """
    game_ids, now = {queued.game_id for queued in batch}, scheduler.now
    with transaction.atomic():
        versions = {game_id: sessions[game_id].game.version if game_id in sessions else -1 for game_id in game_ids}
        stale_ids, skipped_ids = step_log.lock_games(versions, skip_locked=skip_locked)
        game_ids -= skipped_ids
        inactive_games = _refresh_sessions(stale_ids, sessions)
        snapshots, served_sessions = {}, {}
        for queued in batch:
            queued.error, queued.is_deferred = None, queued.game_id in skipped_ids
            if queued.is_deferred:
                continue
            if session := sessions.get(queued.game_id):
                if queued.command or queued.future:
                    session.last_used_at = time.monotonic()
                if queued.command:
                    served_sessions[queued.game_id] = session
                    scheduler.restart_future_clocks(session)
                    queued.error = _run_command(queued.command, session, now)
            elif (game := inactive_games.get(queued.game_id)) is None:
                queued.error = GameNotFound()
            elif queued.command and queued.future:
                queued.error = _create_inactive_game_error(game)
            elif game.id not in snapshots:
                # Read before the commit: an exception after it would be misreported as a failed commit.
                snapshots[game.id] = load_stored_snapshot(game)
        for session in served_sessions.values():
            scheduler.apply_due_steps(session)
        # A game that was due needs a new `due_at` even if it has no new step.
        save_sessions(
            [
                session
                for session in served_sessions.values()
                if session.unsaved_steps or (session.game.due_at or 0) <= now
            ],
            now,
        )
    for session in served_sessions.values():
        session.last_served_step = session.game.step_count

    for game_id in game_ids & sessions.keys():
        session = sessions[game_id]
        snapshots[game_id] = session.update_snapshot()
        if session.game.over:
            del sessions[game_id]
    return snapshots


def _run_command(command: Command, session: GameSession, now: float) -> ServiceError | None:
    try:
        command(session, now)
    except ServiceError as error:
        return error
    return None


def _refresh_sessions(stale_ids: set[UUID], sessions: dict[UUID, GameSession]) -> dict[UUID, Game]:
    """Load or update the session of each game that is in play, and return the other games."""
    if not stale_ids:
        return {}
    stale_sessions = {game_id: sessions.pop(game_id, None) for game_id in stale_ids}
    inactive_games = {}
    for game in Game.objects.filter(pk__in=stale_ids):
        session = stale_sessions[game.id]
        if game.status != Game.Status.RUNNING or game.fault:
            inactive_games[game.id] = game
        elif session and session.game.revision == game.revision and session.game.step_count < game.step_count:
            session.load_new_steps(game)
            sessions[game.id] = session
        else:
            sessions[game.id] = GameSession(game)
    return inactive_games


def _create_inactive_game_error(game: Game) -> Conflict:
    if game.over:
        return Conflict("game_over", _("This game is over."))
    if game.fault:
        return Conflict("set_aside", _("This game met a fault and is waiting for an operator."))
    return Conflict("not_started", _("This game has not started yet."))
