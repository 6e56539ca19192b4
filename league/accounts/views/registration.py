"""Views for sign-up, sign-in, password reset and the choice of language."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.views import LoginView, RedirectURLMixin, redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.decorators import method_decorator
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from league.accounts import services, throttle
from league.accounts.forms import NewPasswordForm, SignInForm, SignUpForm
from league.accounts.guests import find_session_guest
from league.accounts.known_browsers import mark_browser_as_known
from league.accounts.models import Account, OneTimeLink
from league.accounts.selectors import get_valid_link
from league.accounts.views.base import ServiceFormView
from league.errors import NotFound
from league.idempotency.keys import IdempotencyKey, read_form_key
from league.idempotency.services import find_result

LANGUAGE_COOKIE_MAX_AGE_SECONDS = 365 * 24 * 3600


def _set_account_cookies(account: Account, response: HttpResponse) -> HttpResponse:
    mark_browser_as_known(response, account.name_key)
    if account.language:
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME, account.language, max_age=LANGUAGE_COOKIE_MAX_AGE_SECONDS, samesite="Lax"
        )
    return response


class SignInView(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "label_suffix": ""}

    def form_valid(self, form: Any) -> HttpResponse:
        return _set_account_cookies(form.get_user(), super().form_valid(form))

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error("__all__", "too_many_tries"):
            response.status_code = 429
        return response


@method_decorator([csrf_exempt, never_cache], name="dispatch")
class SignInRedirectFormView(RedirectURLMixin, ServiceFormView):
    """A form that sets an account's password, signs the user in and redirects to the `next` URL."""

    next_page = settings.LOGIN_REDIRECT_URL

    @cached_property
    def idempotency_key(self) -> IdempotencyKey | None:
        return read_form_key(self.request, per_account=False)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Signing in rotates the CSRF token, so a repeated request is recognised before the CSRF check."""
        if request.user.is_authenticated and find_result(self.idempotency_key) == str(request.user.pk):
            return redirect(self.get_success_url())
        return csrf_protect(self.dispatch_protected)(request, *args, **kwargs)

    def dispatch_protected(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return super().dispatch(request, *args, **kwargs)

    def sign_in_with_password(self, account_id: int | str | None) -> HttpResponse:
        """Sign in only if the posted password is valid: it may have changed since the request was first made."""
        account = Account.objects.filter(pk=account_id, is_active=True).first() if account_id else None
        if account is None or not account.check_password(self.request.POST["password"]):
            return redirect_to_login(self.get_success_url())
        return self.sign_in_and_redirect(account)

    def sign_up(self, data: dict[str, Any], link: OneTimeLink | None = None) -> HttpResponse:
        key, guest = self.idempotency_key, find_session_guest(self.request)
        if account := services.sign_up(data["username"], data["password"], get_language() or "", link, key, guest):
            return self.sign_in_and_redirect(account)
        return self.sign_in_with_password(find_result(key))

    def sign_in_and_redirect(self, account: Account) -> HttpResponse:
        login(self.request, account)
        return _set_account_cookies(account, redirect(self.get_success_url()))


class SignUpView(SignInRedirectFormView):
    template_name = "accounts/sign_up.html"
    form_class = SignUpForm
    title = _("Take a seat")
    description = _("A name and a password are all that it takes.")
    submit_label = _("Sign up")

    def dispatch_protected(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.user.is_authenticated:
            return redirect(self.get_success_url())
        if not settings.SIGN_UP_IS_OPEN:
            return render(request, "accounts/by_invitation.html", status=403)
        return super().dispatch_protected(request, *args, **kwargs)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        if find_session_guest(self.request):
            self.title = _("Keep my games")
            self.description = _("Choose a password, and the games that you played as a guest stay with your account.")
        return super().get_context_data(**context)

    def get_initial(self) -> dict[str, Any]:
        guest = find_session_guest(self.request)
        return {"username": guest.player.name} if guest else {}

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        throttle.record_attempt({throttle.SIGN_UP_LIMIT_PER_IP: self.request.META.get("REMOTE_ADDR", "")})
        return self.sign_up(data)


class OneTimeLinkView(SignInRedirectFormView):
    purposes: tuple[OneTimeLink.Purpose, ...]

    def dispatch_protected(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            self.link = get_valid_link(kwargs["secret"], *self.purposes)
        except NotFound:
            if account_id := find_result(self.idempotency_key):  # The same request has just consumed the link.
                return self.sign_in_with_password(account_id)
            raise
        return super().dispatch_protected(request, *args, **kwargs)


class SignUpByLinkView(OneTimeLinkView):
    purposes = (OneTimeLink.Purpose.SIGN_UP, OneTimeLink.Purpose.FIRST_OPERATOR)
    form_class = SignUpForm
    title = _("You are invited")
    description = SignUpView.description
    submit_label = _("Sign up")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        if self.link.purpose == OneTimeLink.Purpose.FIRST_OPERATOR:
            self.title = _("Become the operator")
            self.description = _("This account will run the site, and can play like any other. The link works once.")
        return super().get_context_data(**context)

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        return self.sign_up(data, self.link)


class PasswordResetView(OneTimeLinkView):
    purposes = (OneTimeLink.Purpose.RESET,)
    form_class = NewPasswordForm
    title = _("Choose a new password")
    submit_label = _("Save and sign in")

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "account": self.link.account}

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        self.description = _("For the account %(name)s. Its API tokens will be revoked.") % {"name": self.link.account}
        return super().get_context_data(**context)

    def submit_form(self, data: dict[str, Any]) -> HttpResponse:
        assert self.link.account is not None
        services.set_password(self.link.account, **data, link=self.link, key=self.idempotency_key)
        messages.success(self.request, _("Your password is changed, and your API tokens are revoked."))
        return self.sign_in_with_password(self.link.account.pk)


@require_POST
def switch_language(request: HttpRequest) -> HttpResponse:
    """Call Django's `set_language`, and store the choice on the account for use on other devices."""
    language = request.POST.get("language", "")
    if isinstance(request.user, Account) and language in dict(settings.LANGUAGES):
        services.set_account_language(request.user, language)
    return set_language(request)
