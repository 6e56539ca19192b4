"""Read-only queries on Werewolf games."""

from typing import cast
from uuid import UUID

from django.urls import reverse

from league.leagues.selectors import Visitor
from league.tables.models import Game, Seat
from league.tables.selectors import get_visible_game, replay_match
from werewolf import rules
from werewolf.web.game_type import WEREWOLF
from werewolf.web.nicknames import get_nicknames
from werewolf.web.payloads import RosterEntry


def get_visible_table(visitor: Visitor, game_id: UUID) -> Game:
    return get_visible_game(visitor, game_id, WEREWOLF.key)


def replay_table(game: Game) -> rules.Game:
    """Rebuild the rules engine's state from the step log. The result contains every secret."""
    return cast(rules.Game, replay_match(game))


def get_roster(game: Game) -> list[RosterEntry]:
    """Return each seat's player. This is public: it is independent of the deal."""
    seats = list(game.seats.select_related("player").order_by("number"))
    nicknames = get_nicknames(game, seats)
    return [
        {
            "number": seat.number,
            "name": str(seat.player) if seat.player else None,
            "nickname": nicknames.get(seat.number),
            "kind": seat.player.kind if seat.player else None,
            "personality": seat.personality or None,
            "picture": _get_picture_url(seat),
        }
        for seat in seats
    ]


def _get_picture_url(seat: Seat) -> str | None:
    if seat.personality:
        return reverse("picture", args=["personality", seat.personality, 96])
    return reverse("picture", args=["player", seat.player_id, 96]) if seat.player_id else None
