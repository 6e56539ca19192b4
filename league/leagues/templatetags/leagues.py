"""The template tag that renders a league page's heading and tabs."""

from typing import Any

from django import template

from league.leagues.models import League
from league.leagues.selectors import Rank, get_rank

register = template.Library()


@register.inclusion_tag("leagues/heading.html", takes_context=True)
def league_heading(context: template.Context, league: League) -> dict[str, Any]:
    request = context["request"]
    return {"league": league, "path": request.path, "can_configure": get_rank(request.user, league) >= Rank.OWNER}
