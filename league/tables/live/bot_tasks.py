"""Bots' turns. Their moves are computed off the writer thread, outside any transaction, and applied by a command."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID

from league.errors import ServiceError
from league.tables.live.commands import strip_move_ids
from league.tables.live.game_session import GameSession
from league.tables.live.outages import is_outage
from league.tables.payloads import BotView, Move

logger = logging.getLogger(__name__)

# By seat. None if the bot raised an exception.
type BotMoves = Mapping[int, Move | None]


@dataclass(frozen=True, eq=False)
class BotTask:
    """One turn of a slow bot, or concurrent turns of fast bots."""

    session: GameSession
    # By seat.
    views: Mapping[int, BotView]
    is_slow: bool = False

    @property
    def key(self) -> tuple[UUID, int]:
        """The game's id and the first seat."""
        return self.session.game.id, next(iter(self.views))

    def is_for_turn(self, seat: int, turn_id: int) -> bool:
        return self.views[seat]["turn"]["id"] == turn_id

    def compute_moves(self) -> BotMoves:
        """Raise only in an outage, after which the scheduler retries the turns."""
        try:
            return {seat: self._compute_move(seat, view) for seat, view in self.views.items()}
        except Exception:
            # An exit of the bot process loses every fast bot, and each would need its own retry to find out.
            for seat in self.views if self.is_slow else self.session.seats:
                self.session.discard_bot(seat)
            self._mark_finished()
            raise

    def apply_moves(self, session: GameSession, now: float, *, moves: BotMoves) -> None:
        """Apply `moves` to the current `session`, except where the turn has closed or the seat was reclaimed."""
        self._mark_finished()
        for seat, move in moves.items():
            clock = session.clock.turns.get(seat)
            if clock and self.is_for_turn(seat, clock.turn_id) and session.is_played_by_bot(seat):
                _apply_bot_move(session, now, seat, move)
            elif not self.is_slow:
                self.session.discard_bot(seat)  # Its state assumes that the move was played.

    def _mark_finished(self) -> None:
        if not self.is_slow:
            self.session.has_fast_bot_task = False

    def _compute_move(self, seat: int, view: BotView) -> Move | None:
        game_type = self.session.game_type
        try:
            move = strip_move_ids(self.session.get_or_create_bot(seat).act(view))
            return game_type.prepare_move(view, move) if game_type.needs_preparation(move) else move
        except Exception as error:
            if is_outage(error):  # A bot may query the database.
                raise
            # The seat number and the traceback could reveal a role in a running game.
            logger.error("A bot failed in %s: %s", self.session.game, type(error).__name__)
            logger.debug("Traceback of the bot's exception", exc_info=True)
            return None


def _apply_bot_move(session: GameSession, now: float, seat: int, move: Move | None) -> None:
    """Apply `move`, or a timeout if `move` is None or illegal."""
    if move is not None and "action" in move:
        try:
            return session.apply_step("move", now, seat, move)
        except ServiceError:
            logger.error("A bot made an illegal move in %s", session.game)
    return session.apply_step("timeout", now, seat)
