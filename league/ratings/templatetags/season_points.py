"""The template filter that decides whether a league has a Points tab."""

from django import template

from league.leagues.models import League
from league.ratings.models import SidePoints

register = template.Library()


@register.filter
def has_season_points(league: League) -> bool:
    return SidePoints.objects.filter(season__league=league).exists()
