"""The audit log of operators' actions, including access to secrets. It is read-only for every operator."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.accounts.admin import ServiceAdmin
from league.accounts.authentication import get_request_account
from league.accounts.models import Account
from league.moderation.services import SECRET_ACCESS_MESSAGE, list_staked_games
from league.tables.models import Game


def _list_entries() -> QuerySet[LogEntry]:
    return LogEntry.objects.select_related("user", "content_type").order_by("-pk")


def list_game_entries(game: Game) -> QuerySet[LogEntry]:
    return _list_entries().filter(content_type__model="game", object_id=str(game.pk))


def list_visible_entries(account: Account) -> QuerySet[LogEntry]:
    """Exclude the unfinished games in which `account` has a stake: an entry could reveal a secret turn's timing."""
    return _list_entries().exclude(object_id__in=[str(game.pk) for game in list_staked_games(account)])


def get_audit_message(entry: LogEntry) -> str:
    if entry.change_message == SECRET_ACCESS_MESSAGE:
        return gettext(SECRET_ACCESS_MESSAGE)
    return entry.get_change_message() or entry.get_action_flag_display()


class OperatorReadOnlyAdmin(ServiceAdmin):
    """Viewable by any staff account with no model permission, as the moderation services require only `is_staff`."""

    sortable_by = ()

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class SecretAccessFilter(admin.SimpleListFilter):
    title = _("action")
    parameter_name = "only"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("secret_access", _("Access to secrets"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(change_message=SECRET_ACCESS_MESSAGE) if self.value() else queryset


@admin.register(LogEntry)
class AuditLogAdmin(OperatorReadOnlyAdmin):
    list_display = fields = ("action_time", "user", "format_object", "format_message")
    list_display_links = None
    list_filter = [SecretAccessFilter]
    search_fields = ["user__username", "object_repr"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogEntry]:
        return list_visible_entries(get_request_account(request))

    @admin.display(description=_("object"))
    def format_object(self, entry: LogEntry) -> str:
        url = entry.get_admin_url()
        return format_html('<a href="{}">{}</a>', url, entry.object_repr) if url else entry.object_repr

    @admin.display(description=_("action"))
    def format_message(self, entry: LogEntry) -> str:
        return get_audit_message(entry)
