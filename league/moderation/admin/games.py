"""The `Game` admin: the change list, each game's page, and the dispatch of moderation actions."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.views.main import SEARCH_VAR
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from league.accounts.authentication import get_request_account
from league.admin_lists import BoundedCountMixin
from league.errors import ServiceError
from league.moderation.admin import game_list
from league.moderation.admin.action_forms import ACTION_FORMS, AbortForm, ActionForm, RetryForm
from league.moderation.admin.audit_log import OperatorReadOnlyAdmin
from league.moderation.admin.game_page import build_game_context
from league.moderation.services import list_staked_games
from league.tables.errors import GameNotFound
from league.tables.game_types import GAME_TYPES
from league.tables.models import Game, Seat

# The confirmation page has a field for each game, and DATA_UPLOAD_MAX_NUMBER_FIELDS is 1,000.
MAX_SELECTED_GAMES = 500


def _get_status_filter(request: HttpRequest) -> str:
    """The default is `all` for a search, and `live` otherwise."""
    return request.GET.get(StatusFilter.parameter_name) or ("all" if request.GET.get(SEARCH_VAR) else "live")


class StatusFilter(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "show"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [
            ("live", pgettext_lazy("game status filter", "Live")),
            ("needs_attention", _("Needing attention")),
            ("finished", _("Finished")),
            ("aborted", _("Aborted")),
            ("all", _("All")),
        ]

    def choices(self, changelist: Any) -> Iterator[Any]:
        for value, label in self.lookup_choices:
            query = changelist.get_query_string({self.parameter_name: value})
            yield {"selected": value == _get_status_filter(self.request), "query_string": query, "display": label}

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        match _get_status_filter(request):
            case "all":
                return queryset
            case "finished" | "aborted" as status:
                return queryset.filter(status=status).order_by("-ended_at")
            case "needs_attention":
                return game_list.filter_live_games(queryset).filter(display_status__in=game_list.ATTENTION_STATUSES)  # type: ignore[misc]
        return game_list.filter_live_games(queryset)


class GameTypeFilter(admin.SimpleListFilter):
    title = _("game")
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(key, game_type.label) for key, game_type in GAME_TYPES.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(kind=self.value()) if self.value() in GAME_TYPES else queryset


@admin.register(Game)
class GameAdmin(BoundedCountMixin, OperatorReadOnlyAdmin):
    # These are methods because `?o=` sorts by any model field in `list_display`, regardless of `sortable_by`.
    list_display = (
        "__str__",
        "format_status",
        "format_phase",
        "format_idle_time",
        "format_players",
        "format_league",
        "get_created_at",
    )
    list_filter = [StatusFilter, GameTypeFilter]
    ordering = []  # StatusFilter sets the order.
    search_fields = ["id"]  # Enables the search box. `get_search_results` ignores it.
    search_help_text = _("A player's whole name, a league's short name, or a game's link or id.")
    actions = ["abort_games", "retry_games"]

    class Media:
        css = {"all": ["moderation/admin.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        human_seats = Seat.objects.filter(bot="").exclude(player=None).select_related("player").order_by("number")
        games = game_list.list_moderated_games(get_request_account(request))
        if request.resolver_match and "object_id" in request.resolver_match.kwargs:
            return games.select_related("league")
        return games.defer("deal", "options").prefetch_related(
            "league", Prefetch("seats", human_seats, to_attr="human_seats")
        )

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        if term := search_term.strip():
            includes_finished = _get_status_filter(request) in ("all", "finished")
            queryset = game_list.search_games(queryset, term, includes_finished=includes_finished)
        return queryset, False

    @admin.display(description=_("status"))
    def format_status(self, game: Game) -> str:
        status = game_list.get_display_status(game)
        return format_html('<span class="status-badge {}">{}</span>', status.name.lower(), status.label)

    @admin.display(description=_("phase"))
    def format_phase(self, game: Game) -> str:
        return game_list.get_phase_name(game)

    @admin.display(description=_("waited"))
    def format_idle_time(self, game: Game) -> str:
        return game_list.format_idle_time(game)

    @admin.display(description=_("players"))
    def format_players(self, game: Any) -> str:
        return ", ".join(str(seat.player) for seat in game.human_seats)

    @admin.display(description=_("league"))
    def format_league(self, game: Game) -> str:
        return str(game.league)

    @admin.display(description=_("created"))
    def get_created_at(self, game: Game) -> datetime:
        return game.created_at

    @admin.action(description=_("Abort, with a reason"), permissions=["view"])
    def abort_games(self, request: HttpRequest, games: QuerySet[Game]) -> HttpResponse | None:
        form = AbortForm(request.POST if "confirmed" in request.POST else None)
        if form.is_valid():
            self._apply_to_games(request, form, games)
            return None
        rows, title = self._list_selected_games(games), _("Abort these games?")
        return self.render_page(
            request, "accounts/admin_confirm.html", title, rows=rows, form=form, action="abort_games"
        )

    @admin.action(description=_("Retry the game"), permissions=["view"])
    def retry_games(self, request: HttpRequest, games: QuerySet[Game]) -> None:
        self._apply_to_games(request, RetryForm({}), games)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(
            request, {"title": pgettext_lazy("admin page title", "Games"), "is_nav_sidebar_enabled": False}
        )

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        """Replaces Django's view, which runs in a transaction and so would deadlock the command processor."""
        account, game = get_request_account(request), self.get_object(request, object_id)
        if game is None:
            staked_games = [game for game in list_staked_games(account) if str(game.pk) == object_id]
            if not staked_games:
                raise GameNotFound
            return redirect(staked_games[0])
        if form_class := ACTION_FORMS.get(request.POST.get("moderation_action", "")):
            is_applied = self._apply_to_game(request, form_class(request.POST), game)
            if is_applied or "reason" not in request.POST:  # A refused reason is rendered again in its form.
                return redirect(request.path)
        context = build_game_context(account, game, show_secrets="show_secrets" in request.POST)
        return self.render_page(request, "moderation/game.html", str(game), opts=self.opts, **context)

    def _apply_to_games(self, request: HttpRequest, form: ActionForm, games: QuerySet[Game]) -> None:
        for game in self._list_selected_games(games):
            self._apply_to_game(request, form, game)

    def _apply_to_game(self, request: HttpRequest, form: ActionForm, game: Game) -> bool:
        """Report the outcome as an admin message, and return whether the action was applied."""
        if not form.is_valid():
            for field in form:
                for field_error in field.errors:
                    self.message_user(request, f"{field.label}: {field_error}", messages.ERROR)
            return False
        try:
            level, message = messages.SUCCESS, form.apply_action(get_request_account(request), game)
        except ServiceError as error:
            level, message = messages.ERROR, str(error)
        self.message_user(request, f"{game}: {message}", level)
        return level == messages.SUCCESS

    @staticmethod
    def _list_selected_games(games: QuerySet[Game]) -> list[Game]:
        selected_games = list(games[: MAX_SELECTED_GAMES + 1])
        if len(selected_games) > MAX_SELECTED_GAMES:
            detail = _("Select at most %(limit)d games at once.") % {"limit": MAX_SELECTED_GAMES}
            raise ServiceError("too_many_games", detail)
        return selected_games
