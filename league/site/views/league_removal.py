"""Views for archiving, restoring and deleting a league."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from league.leagues.forms import LeagueDeletionForm
from league.leagues.selectors import Rank
from league.leagues.services import set_league_archived
from league.leagues.views.base import LeagueConfirmationView
from league.site.league_deletion import delete_league


class LeagueArchiveView(LeagueConfirmationView):
    minimum_rank = Rank.OWNER
    return_route = "league-settings"
    title = submit_label = _("Archive this league")
    description = _(
        "It takes no new games, results, seasons or members, and leaves the list of public leagues. "
        "Games under way finish, everything can still be read, and you can restore it."
    )

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        set_league_archived(self.league, self.account, is_archived=True)
        return redirect(self.league)


class LeagueRestoreView(LeagueArchiveView):
    title = submit_label = _("Restore this league")
    description = _("Its members can play in it again.")
    is_destructive = False

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        set_league_archived(self.league, self.account, is_archived=False)
        return redirect(self.league)


class LeagueDeleteView(LeagueConfirmationView):
    minimum_rank = Rank.OWNER
    return_route = "league-settings"
    form_class = LeagueDeletionForm
    title = submit_label = _("Delete this league")

    def get_description(self) -> str:
        return _(
            "These go for good: its games (%(games)d) with their replays, its seasons (%(seasons)d), its memberships "
            "(%(members)d), every rating, and all that its AI has learned. Unfinished games end at once. "
            "You cannot undo this. To keep the history, archive the league instead."
        ) % {
            "games": self.league.games.count(),
            "seasons": self.league.seasons.count(),
            "members": self.league.memberships.count(),
        }

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "league": self.league}

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        delete_league(self.league, self.account)
        messages.success(self.request, _("The league is deleted."))
        return redirect("league-list")
