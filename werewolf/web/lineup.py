"""Assigns AI players to seats, and maps each to its `Player` row on the leaderboard."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle
from random import SystemRandom
from typing import cast

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.accounts.models import Player
from league.accounts.services import get_or_create_ai_player
from league.errors import ServiceError
from league.leagues.models import League
from league.tables.game_types import Bot, BotCache
from league.tables.live.bot_process import bot_process
from league.tables.models import Game, Seat
from werewolf.knowledge.services.players import load_parameters_by_name
from werewolf.llm.catalogue import get_enabled_model, list_enabled_models
from werewolf.llm.models import PLAYER_NAME_PREFIX
from werewolf.players import PlayerFactory, get_player_factory
from werewolf.players.names import find_builtin_parameters
from werewolf.regulars.selectors import load_table_regulars
from werewolf.rules import roles
from werewolf.rules.text import PERSONALITIES
from werewolf.web.nicknames import FIXED_PLAYER_NAMES
from werewolf.web.table_rules import get_board

# These import NumPy and the prompts, which most commands do not need.
lazy from werewolf.llm.seats import create_model_player
lazy from werewolf.players.builtin.player import PublicMemory
lazy from werewolf.players.regulars.player import RememberingPlayer

LEAGUE_AI = "league"
LEAGUE_BOT_PREFIX = "league:"
# A win against these says nothing about a player's strength.
WEAK_PLAYER_NAMES = frozenset({"blank", "textbook", "random"})


def is_model_name(name: str) -> bool:
    return name.startswith(PLAYER_NAME_PREFIX)


def list_unavailable_models(lineup: Sequence[str]) -> list[str]:
    """Return the models in `lineup` that are disabled or deleted. The league's AI replaces them."""
    model_names = set(filter(is_model_name, lineup))
    return sorted(model_names - list_enabled_models().keys()) if model_names else []


def can_rate_lineup(seats: Sequence[Seat]) -> bool:
    """Whether `seats` has a seat for an account, and no weak bot."""
    bot_names = {seat.bot for seat in seats}
    return "" in bot_names and WEAK_PLAYER_NAMES.isdisjoint(bot_names)


def validate_bot_name(name: str) -> None:
    """Raise `ServiceError` unless `name` can be seated. `python:` players execute code, so they are rejected."""
    if is_model_name(name):
        get_enabled_model(name.removeprefix(PLAYER_NAME_PREFIX))
    elif name != LEAGUE_AI and name not in FIXED_PLAYER_NAMES:
        available_names = ", ".join([LEAGUE_AI, *FIXED_PLAYER_NAMES, *list_enabled_models()])
        detail = _("There is no AI player called %(name)s. These can be seated: %(known)s.")
        raise ServiceError("unknown_player", detail % {"name": ascii(name[:40]), "known": available_names})


def assign_bots(
    league: League, generation: int, seats: Sequence[Seat], lineup: Sequence[str], used_personalities: set[str]
) -> None:
    """Set each seat's `player`, `bot` and an unused `personality`. A seat with no `bot` takes the next in `lineup`."""
    rng = SystemRandom()
    personalities = rng.sample([name for name in PERSONALITIES if name not in used_personalities], len(seats))
    unavailable_models = list_unavailable_models(lineup)
    lineup = [LEAGUE_AI if name in unavailable_models else name for name in lineup]
    names, players = cycle(lineup), {}
    for seat, personality in zip(rng.sample(seats, len(seats)), personalities, strict=True):
        name = seat.bot or next(names)
        if name not in players:
            validate_bot_name(name)
            players[name] = _get_or_create_player(name, league, generation)
        seat.player, seat.personality = players[name], personality
        seat.bot = _format_league_bot_name(league, generation) if name == LEAGUE_AI else name


def create_bot(game: Game, seat: Seat, seed: int, cache: BotCache) -> Bot:
    """Create the seat's bot. For a human's seat, this is the league's AI as the substitute."""
    if is_model_name(seat.bot):
        return create_model_player(game, seat, seed)
    name = seat.bot or _format_league_bot_name(game.league, game.options["generation"])
    if name not in cache:
        cache[name] = _create_bot_factory(game, name)
    return cast("Bot", cache[name](seed, seat.personality or None))


def _create_bot_factory(game: Game, name: str) -> PlayerFactory:
    """The factory's players must all sit at the table of `game`."""
    if name.startswith(LEAGUE_BOT_PREFIX):
        parameters, regulars = load_parameters_by_name(name.removeprefix(LEAGUE_BOT_PREFIX)), load_table_regulars(game)
    elif builtin_parameters := find_builtin_parameters(name):
        parameters, regulars = builtin_parameters, {}
    else:
        return get_player_factory(name)
    factory = partial(RememberingPlayer, parameters, regulars, shared=PublicMemory())
    # The bot process has only the built-in roles.
    has_plug_in = any(not type(role).__module__.startswith(roles.__name__) for role in get_board(game).roles.values())
    return factory if has_plug_in else bot_process.offload_factory(factory)


def _format_league_bot_name(league: League, generation: int) -> str:
    return f"{LEAGUE_BOT_PREFIX}{league.slug}@{generation}"


def _get_or_create_player(name: str, league: League, generation: int) -> Player:
    if is_model_name(name):
        model = get_enabled_model(name.removeprefix(PLAYER_NAME_PREFIX))
        return get_or_create_ai_player(f"{name}:{model.player_name}", model.player_name, Player.Kind.MODEL)
    if name != LEAGUE_AI:
        return get_or_create_ai_player(name, FIXED_PLAYER_NAMES[name])
    # Nearly every game adds a generation, so generations share a rating by range, starting at 0, 10, 30, 100, 300…
    range_start = max(start for power in range(1, 10) for start in (0, 10**power, 3 * 10**power) if start <= generation)
    return get_or_create_ai_player(f"league:{league.pk}:{range_start}", gettext_noop("League AI %s+") % range_start)
