"""Views of the leaderboard, as HTML and as CSV."""

from typing import TypedDict

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from league.accounts.models import Player
from league.leagues.selectors import get_visible_league
from league.ratings.csv_export import write_leaderboard_csv
from league.ratings.leaderboard import ROWS_PER_PAGE, Leaderboard
from league.ratings.models import MIN_ESTABLISHED_GAMES
from league.ratings.skill import compute_first_side_win_probability
from league.ratings.statistics import Statistic, list_statistics
from league.tables.game_types import GAME_TYPES

# The first side's advantage is shown only when its deviation is at most this value.
MAX_DISPLAYED_ADVANTAGE_DEVIATION = 75


class ColumnHeader(TypedDict):
    label: str
    order: str | None  # The value of `aria-sort`.
    next_sort: str  # The `sort` parameter of the header's link.


class AdvantageSummary(TypedDict):
    variant: str  # Blank if the game type has no variants.
    side: str
    win_probability: str


@require_safe
def show_standings(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_visible_league(request.user, slug)
    leaderboard = Leaderboard(league, request.GET, prefer_played_game=True)
    page = Paginator(leaderboard.player_ids, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    rows = leaderboard.load_rows(page, page.start_index())
    own_row = leaderboard.find_row(request.user)
    statistics = [
        statistic
        for statistic in list_statistics()
        if statistic.key == leaderboard.sort.lstrip("-")
        or any(row.standing.statistics.get(statistic.total_key) for row in rows)
    ]
    context = {
        "league": league,
        "leaderboard": leaderboard,
        "page": page,
        "rows": rows,
        "own_row": own_row,
        "own_page_number": own_row and (own_row.rank - 1) // ROWS_PER_PAGE + 1,
        "columns": _build_column_headers(leaderboard, statistics),
        "statistics": statistics,
        "game_types": GAME_TYPES.values(),
        "seasons": league.seasons.filter(starts_at__lte=timezone.now()).order_by("-starts_at"),
        "player_kinds": Player.Kind.choices,
        "provisional_games": MIN_ESTABLISHED_GAMES,
        "advantages": _describe_advantages(leaderboard),
    }
    return render(request, "ratings/standings.html", context)


@require_safe
def export_standings_csv(request: HttpRequest, slug: str) -> HttpResponse:
    leaderboard = Leaderboard(get_visible_league(request.user, slug), request.GET)
    disposition = f'attachment; filename="{slug}-{leaderboard.game_type.key}.csv"'
    response = HttpResponse(content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition})
    write_leaderboard_csv(leaderboard, response)
    return response


def _build_column_headers(leaderboard: Leaderboard, statistics: list[Statistic]) -> list[ColumnHeader]:
    labels = {
        "rating": _("Rating"),
        "games": _("Games"),
        **{side: _("Wins as %(side)s") % {"side": label} for side, label in leaderboard.game_type.sides.items()},
        **{statistic.key: str(statistic.label) for statistic in statistics},
        "form": _("Form"),
    }
    return [
        {
            "label": label,
            "order": {f"-{name}": "descending", name: "ascending"}.get(leaderboard.sort),
            "next_sort": name if leaderboard.sort == f"-{name}" else f"-{name}",
        }
        for name, label in labels.items()
    ]


def _describe_advantages(leaderboard: Leaderboard) -> list[AdvantageSummary]:
    game_type, ladder = leaderboard.game_type, leaderboard.ladder
    return [
        {
            "variant": str(game_type.get_variant_label(variant or game_type.default_variant)),
            "side": str(next(iter(game_type.sides.values()))),
            "win_probability": f"{compute_first_side_win_probability(advantage):.0%}",
        }
        for variant, advantage in sorted(ladder.get_advantages().items() if ladder else ())
        if advantage.deviation <= MAX_DISPLAYED_ADVANTAGE_DEVIATION
    ]
