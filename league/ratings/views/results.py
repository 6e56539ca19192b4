"""Views for listing a league's rated results and voiding one."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from league.accounts.authentication import get_request_account
from league.leagues.selectors import can_moderate_league, get_visible_league
from league.leagues.views.base import LeagueConfirmationView
from league.ratings import services
from league.ratings.forms import VoidForm
from league.ratings.models import Change, Result
from league.ratings.selectors import list_voidable_games
from league.ratings.views.pagination import paginate_newest_first
from league.tables.lobby import GameListing
from league.tables.models import Game


@require_safe
def list_results(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_visible_league(request.user, slug)
    changes = Prefetch("changes", Change.objects.select_related("player").order_by("-gain"))
    results = Result.objects.filter(ladder__in=league.ladders.all()).prefetch_related("game", "voided_by", changes)
    rows, next_cursor = paginate_newest_first(results, request)
    can_moderate = can_moderate_league(request.user, league)
    voidable_games = list_voidable_games(get_request_account(request)) if can_moderate else Game.objects.none()
    context = {
        "league": league,
        "results": [(result, GameListing(result.game)) for result in rows],
        "next_cursor": next_cursor,
        "can_moderate": can_moderate,
        "voidable_game_ids": set(voidable_games.filter(rating__in=rows).values_list("pk", flat=True)),
    }
    return render(request, "ratings/results.html", context)


class ResultVoidView(LeagueConfirmationView):
    form_class = VoidForm
    title = submit_label = _("Void this result")
    description = _(
        "The game stops counting, and every later rating is worked out again. Closed seasons stay as they are."
    )
    return_route = "league-results"

    @cached_property
    def game(self) -> Game:
        return get_object_or_404(self.league.games, pk=self.kwargs["game_id"])

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        services.require_voidable(self.game, self.account)
        return super().get(request, *args, **kwargs)

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.void_game(self.game, self.account, data["reason"])
        messages.success(self.request, _("The result is void."))
        return redirect(self.get_cancel_url())
