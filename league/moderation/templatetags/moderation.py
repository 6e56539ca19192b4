"""Template tags for the admin's dashboard."""

from datetime import timedelta
from typing import Any

from django import template
from django.db.models import Count
from django.utils import timezone

from league.accounts.models import Account
from league.moderation.admin import audit_log, game_list
from league.moderation.admin.game_list import DisplayStatus
from league.moderation.services import list_staked_games
from league.tables.models import Game

register = template.Library()
register.filter("audit_message", audit_log.get_audit_message)
register.filter("display_status", game_list.get_display_status)
register.filter("phase_name", game_list.get_phase_name)
register.filter("idle_time", game_list.format_idle_time)

MAX_DASHBOARD_ROWS = 8


@register.inclusion_tag("moderation/dashboard.html")
def render_dashboard(account: Account) -> dict[str, Any]:
    live_games = game_list.filter_live_games(game_list.list_moderated_games(account))
    counts = dict(live_games.order_by().values_list("display_status").annotate(Count("pk")))  # type: ignore[misc]
    one_day_ago = timezone.now() - timedelta(days=1)
    return {
        "attention_count": sum(counts.get(status, 0) for status in game_list.ATTENTION_STATUSES),
        "running_count": counts.get(DisplayStatus.RUNNING, 0) + counts.get(DisplayStatus.IDLE, 0),
        "waiting_count": counts.get(DisplayStatus.WAITING, 0),
        "finished_count": Game.objects.filter(status=Game.Status.FINISHED, ended_at__gt=one_day_ago).count(),
        "games": live_games.select_related("league")[:MAX_DASHBOARD_ROWS],
        "staked_games": list_staked_games(account)[:MAX_DASHBOARD_ROWS],
        "audit_entries": audit_log.list_visible_entries(account)[:MAX_DASHBOARD_ROWS],
    }
