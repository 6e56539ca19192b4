"""The players named `league:SLUG` and `league:SLUG@GENERATION`."""

import re
from functools import lru_cache

from league.errors import NotFound
from league.leagues.models import League
from werewolf.knowledge.models import Generation
from werewolf.knowledge.services.generations import get_or_create_knowledge_base
from werewolf.players import PlayerFactory
from werewolf.regulars.selectors import load_regulars
lazy from werewolf.players.builtin import ModelParameters
lazy from werewolf.players.regulars.player import make_remembering_factory

_NAME_PATTERN = re.compile(r"([-\w]{1,50})(?:@(\d{1,9}))?", re.ASCII)


def get_league_by_slug(slug: str) -> League:
    """Return the league without a visibility check. For management commands and internal callers only."""
    league = League.objects.filter(slug=slug).first() if slug.isprintable() else None
    if league is None:
        raise NotFound("no_such_league", f"There is no league {slug!r:.60}. `moontable evolve` creates one if needed.")
    return league


@lru_cache(maxsize=64)
def load_generation_parameters(slug: str, number: int) -> ModelParameters:
    """Generations are immutable, so all seats and reviews in a process share one cached instance."""
    base = get_or_create_knowledge_base(get_league_by_slug(slug))
    try:
        return base.generations.get(number=number).load_parameters()
    except Generation.DoesNotExist:
        nearest = base.generations.filter(number__lt=number).latest("number").number
        raise NotFound(
            "no_such_generation",
            f"The league {slug} has no generation {number}. The nearest earlier one is {nearest}, "
            f"and the current one is {base.generation}.",
        ) from None


def load_parameters_by_name(name: str) -> ModelParameters:
    """`name` is `SLUG` or `SLUG@GENERATION`, without the `league:` prefix."""
    match = _NAME_PATTERN.fullmatch(name)
    if match is None:
        raise NotFound("unknown_player", "A league's player is named league:SLUG or league:SLUG@GENERATION.")
    slug, number = match.groups()
    return load_generation_parameters(
        slug, int(number) if number else get_or_create_knowledge_base(get_league_by_slug(slug)).generation
    )


def create_player_factory(name: str) -> PlayerFactory:
    parameters = load_parameters_by_name(name)
    return make_remembering_factory(parameters, load_regulars(get_league_by_slug(name.partition("@")[0])))
