"""The base view of a league's form pages. It requires `minimum_rank` in the league."""

from typing import Any

from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpRequest
from django.urls import reverse

from league.accounts.authentication import get_request_account
from league.accounts.views.base import ConfirmationView, ServiceFormView
from league.leagues.selectors import Rank, get_visible_league, require_rank


class LeagueFormView(LoginRequiredMixin, ServiceFormView):
    template_name = "leagues/form.html"
    minimum_rank = Rank.MODERATOR

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.user.is_authenticated:
            self.account = get_request_account(request)
            self.league = get_visible_league(self.account, kwargs["slug"])
            require_rank(self.account, self.league, self.minimum_rank)
        return super().dispatch(request, *args, **kwargs)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(league=self.league, **context)


class LeagueConfirmationView(LeagueFormView, ConfirmationView):
    # The league's page that the action is reached from.
    return_route = "league-members"

    def get_cancel_url(self) -> str:
        return reverse(self.return_route, args=[self.league.slug])
