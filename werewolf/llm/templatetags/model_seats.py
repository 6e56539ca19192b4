"""A template filter that tells whether a league or game has model usage to link to."""

from django import template

from league.leagues.models import League
from league.tables.models import Game
from werewolf.llm.selectors import find_league_call, list_public_calls

register = template.Library()


@register.filter
def has_model_usage(scope: League | Game) -> bool:
    if isinstance(scope, Game):
        return list_public_calls().filter(game=scope).exists()
    return find_league_call(scope.pk) is not None
