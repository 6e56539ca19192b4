"""Filters for the cells of rating tables. An included template would take several times as long for each row."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext

from league.ratings.leaderboard import LeaderboardRow
from league.ratings.models import Standing
from league.ratings.statistics import Statistic

register = template.Library()

FORM_MARKUP = frozendict({letter: f'<i class="{letter}"></i>' for letter in "WLD"})


@register.filter
def format_rating(standing: Standing) -> str:
    suffix = "?" if standing.is_provisional else ""
    return mark_safe(f"<strong>{standing.rating:z.0f}{suffix}</strong> <small>±{standing.deviation:.0f}</small>")


@register.filter
def format_gain(gain: float) -> str:
    points = round(gain)
    tone, sign = ("good", "+") if points > 0 else ("bad" if points < 0 else "muted", "")
    return mark_safe(f'<span class="{tone}">{sign}{points}</span>')


@register.filter
def format_number_cells(row: LeaderboardRow, statistics: list[Statistic]) -> str:
    """Return the cells of a leaderboard row that follow the player's."""
    standing = row.standing
    cells = [
        format_rating(standing),
        standing.games,
        *(f"{side.percent} <small>{side.count}/{side.total}</small>" for side in row.sides.values()),
        *(statistic.get_ratio(standing.statistics).percent for statistic in statistics),
        _format_recent_form(standing),
    ]
    return mark_safe("".join(f'<td class="number">{cell}</td>' for cell in cells))


def _format_recent_form(standing: Standing) -> str:
    counts = {"wins": standing.recent_win_count, "games": len(standing.form)}
    label = gettext("Won %(wins)s of the last %(games)s") % counts
    marks = mark_safe("".join(FORM_MARKUP[letter] for letter in standing.form))
    return format_html('<span class="form" role="img" aria-label="{}">{}</span>', label, marks)
