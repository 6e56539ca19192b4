"""Template filters for rates, effects and their intervals, and the tag for what a game taught."""

from django import template
from django.utils.translation import gettext

from league.tables.models import Game
from werewolf.knowledge.estimates import Z_95, Estimate
from werewolf.knowledge.partitions import Partition
from werewolf.knowledge.review_lessons import LearnedContext, build_learned_context
from werewolf.knowledge.selectors import get_page_language

register = template.Library()


@register.filter
def format_partition(partition: str) -> str:
    return str(Partition(partition).label)


@register.filter
def format_percent(fraction: float) -> str:
    return f"{fraction:.1%}"


@register.filter
def format_interval(interval: tuple[float, float]) -> str:
    return f"{100 * interval[0]:.1f}–{format_percent(interval[1])}"


@register.filter
def format_points(gain: Estimate) -> str:
    """Format a change in win rate in percentage points, with its 95% interval."""
    return f"{100 * gain.value:+.1f} ± {100 * Z_95 * gain.error:.1f}".replace("-", "−")


@register.filter
def format_times_seen(count: int) -> str:
    return gettext("Times seen: %(seen)s") % {"seen": f"{count:,}"}


@register.inclusion_tag("knowledge/learned.html")
def learned_lessons(game: Game, seat: int | None = None) -> LearnedContext:
    """Render what the league's AI learned from the finished `game`, with the lesson for `seat`'s role first."""
    return build_learned_context(game, seat, get_page_language())
