"""Resolves `llm:NAME` for in-memory games, such as those of `moontable duel`."""

from functools import partial

from werewolf.llm.catalogue import get_enabled_model
from werewolf.players import PlayerFactory

# These load NumPy and requests, which most commands do not need.
lazy from werewolf.llm.player import ModelPlayer
lazy from werewolf.players.builtin import ModelParameters


def create_player_factory(name: str) -> PlayerFactory:
    """An in-memory game has no league, so the hints and the fallback player use the shipped parameters."""
    model = get_enabled_model(name)
    return partial(ModelPlayer, model.endpoint, ModelParameters.shipped(), phrases_only=model.phrases_only)
