"""Signals that other apps receive."""

from collections.abc import Sequence
from typing import NamedTuple

from django.dispatch import Signal

from league.tables.models import Game, Seat


class GameWithSeats(NamedTuple):
    game: Game
    seats: Sequence[Seat]


# Sent with `finished_games`, a list of `GameWithSeats`, inside the transaction that finishes them. None is aborted.
games_finished = Signal()
# Sent with `account` and `game` if the league's own rules deny access. A receiver returns True to let it view and play.
game_access_requested = Signal()
# Sent with the locked `game`, after a moderator added an index to `game.hidden` and before it is saved.
speech_hidden = Signal()
