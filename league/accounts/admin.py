"""Admin pages for accounts, players, API tokens and one-time links. Writes go through services."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.models import Permission
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from league.accounts import services
from league.accounts.authentication import get_request_account
from league.accounts.forms import SignInForm
from league.accounts.models import Account, ApiToken, OneTimeLink, Player
from league.accounts.seats import is_playing
from league.admin_lists import PlainCheckboxMixin
from league.errors import ServiceError
from league.idempotency.keys import CSRF_FIELD_NAME, read_form_key


class AdminSignInForm(SignInForm, AdminAuthenticationForm):
    pass


admin.site.login_form = AdminSignInForm


def is_operator_playing(request: HttpRequest) -> bool:
    """Cached on `request`, because the admin checks permissions up to 25 times for one page."""
    attributes = vars(request)
    if "is_operator_playing" not in attributes:
        attributes["is_operator_playing"] = is_playing(get_request_account(request))
    return attributes["is_operator_playing"]


def require_confirmation(warning: Any, form_class: type[Form] = Form) -> Callable[[Callable], Callable]:
    """Make an admin action show its rows and `warning` first. The fields of `form_class` become keyword arguments."""

    def decorate(action: Callable) -> Callable:
        @wraps(action)
        def confirm_action(model_admin: ServiceAdmin, request: HttpRequest, rows: QuerySet) -> HttpResponse | None:
            form = form_class(request.POST if "confirmed" in request.POST else None)
            if form.is_valid():
                return action(model_admin, request, rows, **form.cleaned_data)
            title = confirm_action.short_description  # type: ignore[attr-defined]
            context = {"rows": rows, "form": form, "warning": warning, "action": action.__name__}
            return model_admin.render_page(request, "accounts/admin_confirm.html", title, **context)

        return confirm_action

    return decorate


class ServiceAdmin(PlainCheckboxMixin, admin.ModelAdmin):
    """A ModelAdmin whose rows are created and deleted only by actions that call services."""

    ordering = ["-pk"]
    list_per_page = 25
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_removal_permission(self, request: HttpRequest) -> bool:
        return super().has_delete_permission(request)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        with suppress(OverflowError):  # Django checks the range of an integer pk, but not of a foreign-key pk.
            return super().get_object(request, object_id, from_field)
        return None

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        """Allow only `list_filter` and `date_hierarchy` lookups. Others could disclose hidden columns."""
        filters = [spec[0] if isinstance(spec, tuple) else spec for spec in self.get_list_filter(request)]
        allowed_names = [getattr(spec, "parameter_name", spec) for spec in (*filters, self.date_hierarchy) if spec]
        is_allowed = any(lookup == name or lookup.startswith(f"{name}__") for name in allowed_names)
        return is_allowed and super().lookup_allowed(lookup, value, request)

    def apply_service(
        self, request: HttpRequest, rows: QuerySet, service: Callable[[Any], object], success_message: Any
    ) -> None:
        """Call `service` on each row. Log each success, and show each ServiceError as an admin message."""
        for row in rows:
            pk = row.pk
            try:
                service(row)
            except ServiceError as error:
                self.message_user(request, f"{row}: {error.detail}", messages.ERROR)
            else:
                row.pk = pk  # Model.delete() sets pk to None.
                self.log_change(request, row, str(success_message))
                self.message_user(request, f"{row}: {success_message}", messages.SUCCESS)

    def render_page(self, request: HttpRequest, template: str, title: Any, **context: Any) -> HttpResponse:
        return TemplateResponse(request, template, {**self.admin_site.each_context(request), "title": title, **context})


@admin.register(Account)
class AccountAdmin(ServiceAdmin):
    list_display = ("username", "is_agent", "owner", "is_staff", "is_active", "created_at")
    list_filter = ["is_agent", "is_staff", "is_active"]
    list_select_related = ["owner"]
    search_fields = ["username"]
    fields = (*list_display, "last_login", "language", "is_superuser", "groups", "user_permissions")
    filter_horizontal = ["groups", "user_permissions"]
    actions = ["make_reset_links", "ban_accounts", "lift_ban", "delete_accounts"]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name == "user_permissions":  # Each permission's label names its content type.
            options["queryset"] = Permission.objects.select_related("content_type")
        return super().formfield_for_manytomany(db_field, request, **options)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        readonly_fields = ["username", "is_agent", "owner", "is_active", "created_at", "last_login"]
        # Operators cannot edit their own permissions, which prevents escalation and loss of the last operator.
        # While seated in a running game they cannot edit anyone's: a second account could then view its secrets.
        if not get_request_account(request).is_superuser or obj == request.user or is_operator_playing(request):
            readonly_fields += ["is_staff", "is_superuser", "groups", "user_permissions"]
        return readonly_fields

    def save_model(self, request: HttpRequest, obj: Account, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        services.disconnect_account(obj)

    @admin.action(description=_("Make a password reset link"), permissions=["change"])
    def make_reset_links(self, request: HttpRequest, accounts: QuerySet[Account]) -> HttpResponse:
        # The changelist form has no key field, but its masked CSRF token also differs each time it is rendered.
        links, key = [], read_form_key(request, field_name=CSRF_FIELD_NAME)

        def create_link(account: Account) -> None:
            path = services.create_reset_link(account, get_request_account(request), key)
            links.append((account, request.build_absolute_uri(path)))

        self.apply_service(request, accounts, create_link, _("Made a reset link."))
        return self.render_page(request, "accounts/admin_links.html", _("Password reset links"), links=links)

    @admin.action(description=_("Ban from the site"), permissions=["change"])
    @require_confirmation(_("They and their agents are signed out, and leave their unfinished games."))
    def ban_accounts(self, request: HttpRequest, accounts: QuerySet[Account]) -> None:
        self.apply_service(
            request, accounts, partial(services.ban_account, actor=get_request_account(request)), _("Banned.")
        )

    @admin.action(description=_("Lift the ban"), permissions=["change"])
    def lift_ban(self, request: HttpRequest, accounts: QuerySet[Account]) -> None:
        self.apply_service(
            request, accounts, partial(services.unban_account, actor=get_request_account(request)), _("Ban lifted.")
        )

    @admin.action(description=_("Delete, keeping the games"), permissions=["removal"])
    @require_confirmation(_("Delete these accounts and their agents for good?"))
    def delete_accounts(self, request: HttpRequest, accounts: QuerySet[Account]) -> None:
        if get_request_account(request) in accounts:
            self.message_user(request, _("Delete your own account from its page on the site."), messages.ERROR)
            return
        self.apply_service(
            request, accounts, partial(services.delete_account, actor=get_request_account(request)), _("Deleted.")
        )


@admin.register(Player)
class PlayerAdmin(ServiceAdmin):
    list_display = fields = readonly_fields = ("__str__", "kind", "account")
    list_filter = ["kind"]
    list_select_related = ["account"]
    search_fields = ["name"]


@admin.register(ApiToken)
class ApiTokenAdmin(ServiceAdmin):
    list_display = fields = readonly_fields = ("hint", "account", "label", "created_at")
    list_select_related = ["account"]
    search_fields = ["account__username", "hint"]
    actions = ["revoke_tokens"]

    @admin.action(description=_("Revoke"), permissions=["removal"])
    @require_confirmation(_("Programs that use these tokens stop working. You cannot undo this."))
    def revoke_tokens(self, request: HttpRequest, tokens: QuerySet[ApiToken]) -> None:
        self.apply_service(request, tokens, services.revoke_token, _("Revoked."))


@admin.register(OneTimeLink)
class OneTimeLinkAdmin(ServiceAdmin):
    """Adding a link creates a sign-up invitation; deleting a link revokes it."""

    list_display = fields = readonly_fields = ("purpose", "account", "expires_at")
    list_select_related = ["account"]
    has_add_permission = admin.ModelAdmin.has_add_permission
    has_delete_permission = admin.ModelAdmin.has_delete_permission

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        title = _("Invite a person to sign up")
        if request.method != "POST":
            warning = _("This creates a link with which one person can sign up, within %(days)d days.") % {
                "days": services.LINK_LIFETIMES[OneTimeLink.Purpose.SIGN_UP].days
            }
            cancel_url = reverse("admin:accounts_onetimelink_changelist")
            return self.render_page(
                request, "accounts/admin_confirm.html", title, warning=warning, cancel_url=cancel_url
            )
        link = request.build_absolute_uri(services.create_sign_up_link(read_form_key(request)))
        return self.render_page(request, "accounts/admin_links.html", title, links=[(_("Invitation"), link)])
