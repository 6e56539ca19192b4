"""Admin pages for seasons and rated results."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from league.accounts.admin import ServiceAdmin, require_confirmation
from league.accounts.authentication import get_request_account
from league.ratings import services
from league.ratings.forms import VoidForm
from league.ratings.models import Result, Season
from league.ratings.views.results import ResultVoidView
from league.ratings.views.seasons import SeasonCloseView


@admin.register(Season)
class SeasonAdmin(ServiceAdmin):
    list_display = fields = readonly_fields = ("name", "league", "starts_at", "ends_at")
    list_select_related = ["league"]
    search_fields = ["name", "league__slug"]
    actions = ["close_seasons"]

    @admin.action(description=_("Close the season"), permissions=["change"])
    @require_confirmation(SeasonCloseView.description)
    def close_seasons(self, request: HttpRequest, seasons: QuerySet[Season]) -> None:
        self.apply_service(
            request, seasons, lambda season: services.close_season(season, get_request_account(request)), _("Closed.")
        )


@admin.register(Result)
class ResultAdmin(ServiceAdmin):
    list_display = ("game", "ladder", "season", "voided_at", "void_reason")
    fields = readonly_fields = (*list_display, "voided_by")
    list_filter = [("voided_at", admin.EmptyFieldListFilter)]
    list_select_related = ["game", "ladder__league", "season"]
    actions = ["void_results"]

    @admin.action(description=_("Void, and recompute the ratings"), permissions=["change"])
    @require_confirmation(ResultVoidView.description, VoidForm)
    def void_results(self, request: HttpRequest, results: QuerySet[Result], reason: str) -> None:
        actor = get_request_account(request)
        self.apply_service(
            request, results, lambda result: services.void_game(result.game, actor, reason), _("Voided.")
        )
