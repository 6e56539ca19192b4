"""Admin pages for leagues, memberships and bans. Leagues are read-only here and edited on the site."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from league.accounts.admin import ServiceAdmin, require_confirmation
from league.accounts.authentication import get_request_account
from league.leagues import services
from league.leagues.models import Ban, League, Membership


@admin.register(League)
class LeagueAdmin(ServiceAdmin):
    list_display = ("__str__", "slug", "is_private", "language", "created_at", "get_settings_link")
    list_filter = ["is_private", "language"]
    search_fields = ["name", "slug"]
    fields = readonly_fields = (*list_display, "description", "rates_instant", "game_settings")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is not None and not obj.is_open and self.has_removal_permission(request)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        league = self.get_object(request, object_id)
        if self.has_delete_permission(request, league):
            return redirect("league-delete", league.slug)
        return super().delete_view(request, object_id, extra_context)

    @admin.display(description=_("manage"))
    def get_settings_link(self, league: League) -> str:
        return format_html('<a href="{}">{}</a>', reverse("league-settings", args=[league.slug]), _("Settings"))


@admin.register(Membership)
class MembershipAdmin(ServiceAdmin):
    list_display = fields = readonly_fields = ("account", "league", "role", "created_at")
    list_filter = ["role"]
    list_select_related = ["account", "league"]
    search_fields = ["account__username", "league__slug"]
    actions = ["remove_members", "ban_members"]

    @admin.action(description=_("Remove from the league"), permissions=["removal"])
    @require_confirmation(_("They lose their role and, in a private league, their seats in unfinished games."))
    def remove_members(self, request: HttpRequest, rows: QuerySet[Membership]) -> None:
        actor = get_request_account(request)
        self.apply_service(
            request, rows, lambda row: services.remove_member(row.league, row.account, actor), _("Removed.")
        )

    @admin.action(description=_("Ban from the league"), permissions=["removal"])
    @require_confirmation(_("They and their agents can no longer join this league or play in it."))
    def ban_members(self, request: HttpRequest, rows: QuerySet[Membership]) -> None:
        actor = get_request_account(request)
        self.apply_service(request, rows, lambda row: services.create_ban(row.league, row.account, actor), _("Banned."))
        for league in {row.league for row in rows if row.league.is_private}:
            url, advice = reverse("league-members", args=[league.slug]), _("Replace the invitation link")
            self.message_user(request, format_html('{}: <a href="{}">{}</a>', league, url, advice), messages.WARNING)


@admin.register(Ban)
class BanAdmin(ServiceAdmin):
    list_display = fields = readonly_fields = ("account", "league", "reason", "created_at")
    list_select_related = ["account", "league"]
    search_fields = ["account__username", "league__slug"]
    actions = ["lift_bans"]

    @admin.action(description=_("Lift the ban"), permissions=["removal"])
    def lift_bans(self, request: HttpRequest, bans: QuerySet[Ban]) -> None:
        self.apply_service(
            request, bans, lambda ban: services.lift_ban(ban, get_request_account(request)), _("Ban lifted.")
        )
