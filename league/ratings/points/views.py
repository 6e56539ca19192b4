"""Pages of a season's points table and its penalties."""

from functools import cached_property
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from league.idempotency.services import run_once
from league.leagues.selectors import can_moderate_league, get_visible_league
from league.leagues.views.base import LeagueConfirmationView, LeagueFormView
from league.ratings.entries.members import list_member_names
from league.ratings.leaderboard import ROWS_PER_PAGE, parse_game_type
from league.ratings.models import Penalty, Season
from league.ratings.points import services
from league.ratings.points.forms import PenaltyForm, SeasonPointsForm
from league.ratings.points.table import PointsTable
from league.tables.game_types import GAME_TYPES, GameType


def _redirect_to_table(season: Season, kind: str) -> HttpResponse:
    return redirect(reverse("league-points", args=[season.league.slug], query={"season": season.pk, "game": kind}))


@require_safe
def show_points(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_visible_league(request.user, slug)
    table = PointsTable(league, request.GET)
    page = Paginator(table.totals, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "league": league,
        "table": table,
        "page": page,
        "rows": table.build_rows(page),
        "side_points": [(table.game_type.sides[side], points) for side, points in table.side_points.items()],
        "game_types": GAME_TYPES.values(),
        "can_edit": table.season and not table.season.has_closed and can_moderate_league(request.user, league),
    }
    return render(request, "ratings/points.html", context)


class SeasonFormView(LeagueFormView):
    @cached_property
    def season(self) -> Season:
        return get_object_or_404(self.league.seasons, pk=self.kwargs["pk"])

    @cached_property
    def game_type(self) -> GameType:
        return parse_game_type(self.request.GET)


class SeasonPointsView(SeasonFormView):
    form_class = SeasonPointsForm
    title = _("Set the points")
    description = _("They apply to every rated game of the season, including those already played.")
    submit_label = _("Save")

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "game_type": self.game_type}

    def get_initial(self) -> dict[str, Any]:
        initial: dict[str, object] = {}
        for points in self.season.side_points.filter(kind=self.game_type.key):
            initial |= {f"{points.side}_win": points.win, f"{points.side}_best": points.best_player}
        return initial

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        points_by_side = {side: (data[f"{side}_win"], data[f"{side}_best"]) for side in self.game_type.sides}
        services.set_season_points(self.season, self.account, self.game_type, points_by_side)
        return _redirect_to_table(self.season, self.game_type.key)


class PenaltyCreateView(SeasonFormView):
    template_name = "ratings/member_form.html"
    form_class = PenaltyForm
    title = submit_label = _("Give a penalty")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        self.description = self.season.name
        return super().get_context_data(member_names=list_member_names(self.league), **context)

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        run_once(
            self.idempotency_key, lambda: services.create_penalty(self.season, self.account, self.game_type, **data).pk
        )
        return _redirect_to_table(self.season, self.game_type.key)


class PenaltyWithdrawView(LeagueConfirmationView):
    title = submit_label = _("Withdraw the penalty")
    return_route = "league-points"

    @cached_property
    def penalty(self) -> Penalty:
        return get_object_or_404(Penalty, pk=self.kwargs["pk"], season__league=self.league)

    def get_description(self) -> str:
        return _("%(name)s gets the points back. The penalty stays listed as withdrawn.") % {
            "name": self.penalty.player
        }

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.withdraw_penalty(self.penalty, self.account)
        return _redirect_to_table(self.penalty.season, self.penalty.kind)
