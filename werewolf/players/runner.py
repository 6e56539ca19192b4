"""Plays whole games in memory, as fast as the players allow."""

from collections.abc import Mapping
from typing import NamedTuple

from league.errors import ServiceError
from werewolf.players.base import Player
from werewolf.rules import Game, Viewer


class Fallback(NamedTuple):
    """A move that was illegal or raised an exception, and was replaced by the turn's default."""

    seat: int
    reason: str


def play(
    game: Game, players: Mapping[int, Player], language: str = "en", names: Mapping[int, str] | None = None
) -> list[Fallback]:
    """Play `game` to its end with a player for each seat. A pause is resumed as soon as no turn is open.

    Players are called on their own turns only; they may answer with an action from the view's `out_of_turn`.
    """
    viewers = {seat: Viewer(game, seat, language, "local", names) for seat in players}
    fallbacks = []
    turns = game.turns
    while not game.over:
        for seat in turns:  # noqa: B007 (the fastest way to read the first key)
            break
        else:
            game.resume()
            continue
        try:
            move = players[seat].act(viewers[seat].view())
        except Exception as error:
            reason = f"{type(error).__name__}: {error}"
        else:
            try:
                game.move(seat, move)
                continue
            except ServiceError as error:
                reason = f"{error.code}: {error.detail}"
        fallbacks.append(Fallback(seat, reason))
        game.timeout(seat)
    # A language-model player replaces its own failed moves, and lists the reasons in its `fallbacks` attribute.
    for seat, player in players.items():
        for reason in getattr(player, "fallbacks", ()):
            fallbacks.append(Fallback(seat, reason))
    return fallbacks
