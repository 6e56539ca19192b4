"""Admin pages that define and test models. API keys are write-only."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import JSONField, PositiveIntegerField, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from league.accounts.admin import ServiceAdmin, is_operator_playing
from league.accounts.authentication import get_request_account
from league.accounts.seats import is_playing
from league.admin_lists import BoundedCountMixin
from league.errors import ServiceError
from league.tables.models import Game
from league.tables.selectors import list_staked_seats
from werewolf.llm.catalogue import apply_environment, is_from_environment, list_models_with_lost_keys
from werewolf.llm.forms import LanguageModelForm, OptionalJsonField
from werewolf.llm.models import Call, LanguageModel
from werewolf.llm.selectors import list_public_calls, list_truncating_models
lazy from werewolf.llm.diagnostics import check_model  # This loads NumPy and requests.

CONNECTION_FIELDS = ["provider", "url", "model", "key", "pending_key"]
MESSAGE_LEVELS = {"ok": messages.SUCCESS, "warning": messages.WARNING, "failed": messages.ERROR}


@admin.register(LanguageModel)
class LanguageModelAdmin(ServiceAdmin):
    ordering = ["name"]
    form = LanguageModelForm
    change_form_template = "llm/language_model_change_form.html"
    list_display = ["__str__", "enabled", "format_endpoint", "has_key", "phrases_only", "day_tokens"]
    actions = ["test_models"]
    formfield_overrides = {
        PositiveIntegerField: {"widget": forms.NumberInput},  # The default is too narrow for seven digits.
        JSONField: {"form_class": OptionalJsonField},
    }

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        """Keep the link in the index during a game, so that it leads to the explanation."""
        return super().get_model_perms(request) | {"view": super().has_change_permission(request)}

    def _explain_running_game(self, request: HttpRequest) -> HttpResponse | None:
        account = get_request_account(request)
        if not (super().has_change_permission(request) and is_playing(account)):
            return None
        games = Game.objects.filter(pk__in=list_staked_seats(account).values("game"), status__in=Game.UNFINISHED)
        response = self.render_page(request, "llm/admin_playing.html", _("Models"), games=games)
        response.status_code = 403
        return response

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if response := self._explain_running_game(request):
            return response
        if request.method == "GET" and (names := ", ".join(map(str, list_models_with_lost_keys()))):
            warning = _("These models' API keys cannot be decrypted on this site. Enter them again: %(names)s.")
            self.message_user(request, warning % {"names": names}, messages.WARNING)
        if request.method == "GET" and (names := ", ".join(list_truncating_models())):
            warning = _("These models truncated prompts in the past week. Test them to see what to fix: %(names)s.")
            self.message_user(request, warning % {"names": names}, messages.WARNING)
        return super().changelist_view(request, extra_context)

    def changeform_view(
        self, request: HttpRequest, object_id: Any = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Test the model after the form's transaction commits, because on SQLite that transaction blocks all writes."""
        if explanation := self._explain_running_game(request):
            return explanation
        # After a validation error the URL still has `?test`, which must not apply to the plain Save buttons.
        response = super().changeform_view(request, object_id, request.path, extra_context)
        if "test" in request.GET and response.status_code == 302:
            lookup = {"pk": object_id} if object_id else {"name": request.POST["name"].strip()}
            self.test_models(request, LanguageModel.objects.filter(**lookup))
        return response

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        budgets_description = _(
            "Once one is used up the built-in player moves instead. Input, cached input and output all count."
        )
        prices_description = _("For a million tokens, in one currency of your choice. Without them no cost is shown.")
        if obj and is_from_environment(obj):
            connection = ["format_endpoint", "environment_provider"]
        else:
            has_key = (obj and obj.encrypted_key) or request.POST.get("key") or request.POST.get("pending_key")
            connection = [*CONNECTION_FIELDS, "forget_key"] if has_key else CONNECTION_FIELDS
        return [
            (None, {"fields": ["name", "enabled", *connection, "extra_fields", "phrases_only", "writes_reviews"]}),
            (_("Limits"), {"fields": ["context_tokens", "parallel", "seconds", "night_seconds"]}),
            (
                _("Budgets"),
                {"fields": ["game_tokens", "host_tokens", "day_tokens"], "description": budgets_description},
            ),
            (
                _("Prices"),
                {"fields": ["prompt_price", "cached_price", "completion_price"], "description": prices_description},
            ),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["name", "format_endpoint"] if obj else []

    def has_add_permission(self, request: HttpRequest) -> bool:
        return admin.ModelAdmin.has_add_permission(self, request) and not is_operator_playing(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """The environment defines its model whether or not the row exists."""
        return self.has_removal_permission(request) and not (obj and is_from_environment(obj))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Deny changes to an operator in a running game, who could redirect its prompts to their own endpoint."""
        return super().has_change_permission(request, obj) and not is_operator_playing(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """The form has no read-only version, because `key` is not a model field."""
        return self.has_change_permission(request, obj)

    @admin.display(description=_("served by"))
    def format_endpoint(self, model: LanguageModel) -> str:
        try:
            endpoint = apply_environment(model).endpoint
        except ServiceError as error:
            return str(error)
        return f"{endpoint.model} · {endpoint.url}" + (" (MOONTABLE_LLM_URL)" if is_from_environment(model) else "")

    @admin.display(description=_("API key"), boolean=True)
    def has_key(self, model: LanguageModel) -> bool:
        return bool(settings.DEFAULT_MODEL.get("key") if is_from_environment(model) else model.key)

    @admin.action(description=_("Test"), permissions=["change"])
    def test_models(self, request: HttpRequest, models: Any) -> None:
        for model in models:
            for status, detail, fix in check_model(model.name):
                text = detail if status == "ok" else f"{model.name}: {detail} {fix}"
                self.message_user(request, text, MESSAGE_LEVELS[status])


@admin.register(Call)
class CallAdmin(BoundedCountMixin, ServiceAdmin):
    list_display = [
        *("at", "game", "seat", "model", "purpose", "requests", "prompt_tokens", "cached_tokens"),
        *("completion_tokens", "seconds", "cost", "problem", "fallback"),
    ]
    list_display_links = None
    list_filter = ["purpose", "fallback"]
    list_select_related = ["game"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Call]:
        return list_public_calls()

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
