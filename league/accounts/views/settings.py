"""Views for the signed-in account: password, API tokens, agents and deletion."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.mixins import LoginRequiredMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from league.accounts import services
from league.accounts.authentication import get_request_account
from league.accounts.forms import AgentForm, PasswordChangeForm, PasswordConfirmationForm, TokenForm
from league.accounts.models import Account, ApiToken
from league.accounts.selectors import find_account_by_token, list_controlled_accounts
from league.accounts.views.base import ConfirmationView, ServiceFormView


@login_required
@require_safe
def show_account(request: HttpRequest) -> HttpResponse:
    accounts = (
        list_controlled_accounts(get_request_account(request)).select_related("player").prefetch_related("tokens")
    )
    account, *agents = accounts.order_by("is_agent", "pk")
    return render(request, "accounts/overview.html", {"account": account, "agents": agents})


class AccountFormView(LoginRequiredMixin, ServiceFormView):
    def render_token(self, token: str) -> HttpResponse:
        """Render `token` in the POST response, so that it is never stored in a session or a cookie."""
        token_account = find_account_by_token(token)
        if token_account is None:  # The request is a repeat, and the token has been revoked since.
            return redirect("account-settings")
        response = render(self.request, "accounts/token.html", {"token_account": token_account, "token": token})
        add_never_cache_headers(response)
        return response


class AccountConfirmationView(LoginRequiredMixin, ConfirmationView):
    def get_cancel_url(self) -> str:
        return reverse("account-settings")


class TokenRevokeView(AccountConfirmationView):
    title = submit_label = _("Revoke the token")

    @cached_property
    def token(self) -> ApiToken:
        accounts = list_controlled_accounts(get_request_account(self.request))
        return get_object_or_404(ApiToken, pk=self.kwargs["pk"], account__in=accounts)

    def get_description(self) -> str:
        description = _("A program that uses the token %(token)s can no longer play as %(name)s. You cannot undo this.")
        return description % {"token": self.token, "name": self.token.account}

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.revoke_token(self.token)
        messages.success(self.request, _("The token is revoked."))
        return redirect("account-settings")


class TokenCreateView(AccountFormView):
    form_class = TokenForm
    title = _("New API token")
    submit_label = _("Make the token")

    @cached_property
    def token_account(self) -> Account:
        return get_object_or_404(list_controlled_accounts(get_request_account(self.request)), pk=self.kwargs["pk"])

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        self.description = _("Whoever holds it can play as %(name)s.") % {"name": self.token_account}
        return super().get_context_data(**context)

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        return self.render_token(
            services.create_token_within_limit(self.token_account, data["label"], self.idempotency_key)
        )


class AgentCreateView(AccountFormView):
    form_class = AgentForm
    title = _("New agent")
    description = _(
        "An account for your program. It is labelled as an agent, has its own rating, and plays where you may."
    )
    submit_label = _("Make the agent")

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        owner = get_request_account(self.request)
        return self.render_token(services.create_agent_with_token(owner, data["name"], self.idempotency_key))


class AgentDeleteView(AccountConfirmationView):
    title = submit_label = _("Delete agent")

    @cached_property
    def agent(self) -> Account:
        return get_object_or_404(get_request_account(self.request).agents, pk=self.kwargs["pk"])

    def get_description(self) -> str:
        return _("%(name)s and its tokens go for good. Its games stay, without its name.") % {"name": self.agent}

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        services.delete_account(self.agent, actor=get_request_account(self.request))
        messages.success(self.request, _("The agent is deleted."))
        return redirect("account-settings")


class PasswordConfirmationView(AccountFormView):
    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "account": self.request.user}


class PasswordChangeView(PasswordConfirmationView):
    form_class = PasswordChangeForm
    title = submit_label = _("Change password")
    description = _("Your other devices will be signed out, and your API tokens revoked.")

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        account = get_request_account(self.request)
        services.set_password(account, data["password"], revoke_agent_tokens=data.get("revoke_agent_tokens", False))
        update_session_auth_hash(self.request, account)
        messages.success(self.request, _("Your password is changed, and your API tokens are revoked."))
        return redirect("account-settings")


class AccountDeleteView(PasswordConfirmationView, AccountConfirmationView):
    form_class = PasswordConfirmationForm
    title = submit_label = _("Delete my account")
    description = _(
        "Your name, picture, tokens and agents go for good. Games that you played, and what you said in them, "
        "stay without your name. A league that you own passes to a moderator, or else to its oldest member."
    )

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        account = get_request_account(self.request)
        services.delete_account(account, actor=account)
        logout(self.request)
        messages.success(self.request, _("Your account is deleted."))
        return redirect("/")
