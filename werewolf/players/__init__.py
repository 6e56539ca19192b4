"""Programs that can take a seat. Each is built for one seat of one game, and answers `act(view)` with a move."""

from werewolf.players.base import Player, PlayerFactory
from werewolf.players.names import get_player_factory, make_player, register_source

__all__ = ["Player", "PlayerFactory", "get_player_factory", "make_player", "register_source"]
