"""Views for listing, creating and closing a league's seasons."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from league.idempotency.services import run_once
from league.leagues.selectors import can_moderate_league, get_visible_league
from league.leagues.views.base import LeagueConfirmationView, LeagueFormView
from league.ratings import services
from league.ratings.forms import SeasonForm


@require_safe
def list_seasons(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_visible_league(request.user, slug)
    context = {
        "league": league,
        "seasons": league.seasons.order_by("-starts_at"),
        "can_moderate": can_moderate_league(request.user, league),
    }
    return render(request, "ratings/seasons.html", context)


class SeasonCreateView(LeagueFormView):
    form_class = SeasonForm
    title = submit_label = _("New season")
    description = _("Everyone starts a season level. All-time ratings carry on beside it.")

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        run_once(self.idempotency_key, lambda: services.create_season(self.league, self.account, **data).pk)
        return redirect("league-seasons", self.league.slug)


class SeasonCloseView(LeagueConfirmationView):
    title = submit_label = _("Close the season")
    description = _(
        "Its standings become final, and it cannot be reopened. A season that has not opened is called off."
    )
    return_route = "league-seasons"

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.close_season(get_object_or_404(self.league.seasons, pk=self.kwargs["pk"]), self.account)
        return redirect("league-seasons", self.league.slug)
