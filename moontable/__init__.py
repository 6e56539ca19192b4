"""Moontable's wiring, and the Python entry points for programs outside the site: `player` and `simulate_game`."""

import os

# Lazy, because every command and the settings module import this package.
lazy import django
lazy from django.apps import apps as app_registry  # Importing the submodule `apps` rebinds that name.

lazy from league.database_setup import prepare_database
lazy from werewolf.players import Player, make_player
lazy from werewolf.players.simulate import simulate_game

__all__ = ["player", "simulate_game"]
__version__ = "0.2.0"


def player(name: str, seed: int = 0) -> Player:
    """Return a player for one seat of one game; call its `act(view)` on each turn."""
    if name.startswith(("league:", "llm:")):
        _set_up_django()
    return make_player(name, seed)


def _set_up_django() -> None:
    if not app_registry.ready:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moontable.settings")
        django.setup()
        prepare_database()
