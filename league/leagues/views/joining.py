"""Views for creating, joining and leaving a league."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.mixins import LoginRequiredMixin
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from league.accounts.authentication import get_request_account
from league.accounts.views.base import ServiceFormView
from league.idempotency.services import run_once
from league.leagues import services
from league.leagues.forms import LeagueCreateForm
from league.leagues.selectors import (
    Rank,
    get_league_by_invitation,
    get_role,
    get_visible_league,
    require_not_banned,
)
from league.leagues.views.base import LeagueConfirmationView


class LeagueCreateView(LoginRequiredMixin, ServiceFormView):
    form_class = LeagueCreateForm
    title = submit_label = _("Found a league")
    description = _(
        "A club of your own, with its own rules, seasons and leaderboard, and an AI that learns from its games."
    )

    def get_initial(self) -> dict[str, Any]:
        return {"language": (get_language() or "en")[:2]}

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        owner = get_request_account(self.request)
        slug = run_once(self.idempotency_key, lambda: services.create_owned_league(owner, **data).slug)
        return redirect("league-detail", slug)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def accept_invitation(request: HttpRequest, code: str) -> HttpResponse:
    league = get_league_by_invitation(code)
    if request.user.is_authenticated:
        require_not_banned(get_request_account(request), league)
    if request.method == "POST":
        if not request.user.is_authenticated:
            return redirect_to_login(request.path)
        services.join_league(league, get_request_account(request), code)
    if get_role(request.user, league):
        return redirect(league)
    return render(request, "leagues/invitation.html", {"league": league})


@login_required
def join_league(request: HttpRequest, slug: str) -> HttpResponse:
    """A GET, which follows a sign-in, only leads to the lobby."""
    league = get_visible_league(request.user, slug)
    if request.method == "POST":
        services.join_league(league, get_request_account(request))
    return redirect(league)


class LeagueLeaveView(LeagueConfirmationView):
    minimum_rank = Rank.NON_MEMBER
    title = submit_label = _("Leave this league")
    description = _("You lose your role here, and your results stay. A private league takes an invitation to rejoin.")

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.leave_league(self.league, self.account)
        messages.success(self.request, _("You have left the league."))
        return redirect("league-list")
