"""Resolves a player's name to a factory."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from league.errors import ServiceError
from league.json_codec import decode_json, encode_json
from werewolf.players.base import Player, PlayerFactory
from werewolf.players.random_player import RandomPlayer
from werewolf.players.scripted.textbook import Textbook
from werewolf.rules import Move, View

# Only the learning players need NumPy.
lazy from werewolf.players.builtin import ModelParameters, make_builtin_factory

_SCRIPTED_PLAYERS: dict[str, PlayerFactory] = {"random": RandomPlayer, "textbook": Textbook}
_LEARNING_PLAYERS = ("blank", "builtin")
_sources: dict[str, Callable[[str], PlayerFactory]] = {}


def register_source(prefix: str, resolve: Callable[[str], PlayerFactory]) -> None:
    """Allow names such as `league:open`. `resolve` receives the text after the colon, and may raise `ServiceError`."""
    _sources[prefix.removesuffix(":")] = resolve


def find_builtin_parameters(name: str) -> ModelParameters | None:
    """Return the parameters of the player `builtin` or `blank`, or None for any other `name`."""
    if name not in _LEARNING_PLAYERS:
        return None
    return ModelParameters.blank() if name == "blank" else ModelParameters.shipped()


def get_player_factory(name: str) -> PlayerFactory:
    """Resolve `name` once for any number of seats. A `python:` name runs code, so never pass one from the web."""
    if name in _SCRIPTED_PLAYERS:
        return _SCRIPTED_PLAYERS[name]
    if parameters := find_builtin_parameters(name):
        return make_builtin_factory(parameters)
    prefix, colon, remainder = name.partition(":")
    if colon and prefix in _sources:
        return _sources[prefix](remainder)
    known_names = [*_SCRIPTED_PLAYERS, *_LEARNING_PLAYERS, *(f"{source}:…" for source in sorted(_sources))]
    detail = f"There is no player {name!r:.80}. The players are: {', '.join(known_names)}."
    raise ServiceError("unknown_player", detail)


def make_player(name: str, seed: int = 0, personality: str | None = None) -> Player:
    return get_player_factory(name)(seed, personality)


class _ExternalPlayer:
    """Wraps a user's class. It receives a copy of each view, because a view shares its lists with the game."""

    def __init__(self, path: str, seed: int, personality: str | None) -> None:
        player_class = _import_class(path)
        try:
            self._player = player_class(seed=seed)
        except Exception as error:
            detail = f"Cannot build {player_class!r} with (seed={seed}): {type(error).__name__}: {error}"
            raise ServiceError("bad_player", detail) from error

    def act(self, view: View) -> Move:
        return self._player.act(decode_json(encode_json(view)))


def _import_class(path: str) -> Callable[..., Player]:
    module_name, _, class_name = path.partition(":")
    if not module_name or not class_name:
        raise ServiceError("unknown_player", "A Python player is named python:module:Class.")
    try:
        return getattr(import_module(module_name), class_name)
    except Exception as error:
        raise ServiceError("unknown_player", f"Cannot load python:{path}: {type(error).__name__}: {error}") from error


def _resolve_python_player(path: str) -> PlayerFactory:
    _import_class(path)  # Reports a bad name before any game starts.
    return partial(_ExternalPlayer, path)


register_source("python", _resolve_python_player)
