"""Forms of the account pages. They validate the input format; services enforce the rules."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from league.accounts import throttle
from league.accounts.known_browsers import is_known_browser
from league.accounts.models import Account, Attempt
from league.accounts.names import MAX_NAME_LENGTH, get_name_key, normalize_name
from league.errors import ServiceError, TooManyRequests

MAX_PASSWORD_LENGTH = 200


class NameField(forms.CharField):
    def __init__(self, help_text: Any = "", **attributes: Any) -> None:
        widget = forms.TextInput({"autocapitalize": "none", "maxlength": MAX_NAME_LENGTH, **attributes})
        super().__init__(label=_("Name"), help_text=help_text, widget=widget)

    def clean(self, value: Any) -> str:
        try:
            return normalize_name(super().clean(value))
        except ServiceError as error:
            raise forms.ValidationError(error.detail, error.code) from None


def create_password_field(label: Any, autocomplete: str, help_text: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, help_text=help_text, strip=False, max_length=MAX_PASSWORD_LENGTH, widget=widget)


class SignUpForm(forms.Form):
    username = NameField(_("What the table will call you, in any script."), autocomplete="username", autofocus=True)
    password = create_password_field(_("Password"), "new-password", _("At least 8 characters."))

    def clean_password(self) -> str:
        validate_password(self.cleaned_data["password"], Account(username=self.cleaned_data.get("username", "")))
        return self.cleaned_data["password"]


class GuestForm(forms.Form):
    name = NameField(_("What the table will call you, in any script."), autocomplete="nickname", autofocus=True)


class SignInForm(AuthenticationForm):
    """The rate-limited sign-in form of both the site and the admin."""

    error_messages = {**AuthenticationForm.error_messages, "invalid_login": _("That name and password do not match.")}
    # Whether the client's IP address has reached SIGN_IN_LIMIT_PER_IP.
    is_ip_restricted = False

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        name_key = ""
        with suppress(ServiceError):
            name_key = get_name_key(self.cleaned_data["username"])
        try:
            attempts = self._record_attempt(name_key)
        except ServiceError as error:
            raise forms.ValidationError(error.detail, error.code) from None
        cleaned_data = super().clean()
        throttle.delete_attempts(attempts)
        return cleaned_data

    def get_invalid_login_error(self) -> forms.ValidationError:
        error = super().get_invalid_login_error()
        if not self.is_ip_restricted:
            return error
        notice = _("Many wrong passwords have come from your network, so each name has only %(limit)d tries an hour.")
        params = {"limit": throttle.RESTRICTED_SIGN_IN_LIMIT.max_attempts}
        return forms.ValidationError([error, forms.ValidationError(notice, "too_many_tries", params)])

    def _record_attempt(self, name_key: str) -> list[Attempt]:
        assert self.request is not None
        if is_known_browser(self.request, name_key):
            return throttle.record_attempt({throttle.SIGN_IN_LIMIT_PER_KNOWN_NAME: name_key})
        ip_address = self.request.META.get("REMOTE_ADDR", "")
        name_and_ip = f"{ip_address} {name_key}"
        subjects = {throttle.SIGN_IN_LIMIT_PER_NAME_AND_IP: name_and_ip, throttle.SIGN_IN_LIMIT_PER_NAME: name_key}
        try:
            return throttle.record_attempt(subjects | {throttle.SIGN_IN_LIMIT_PER_IP: ip_address})
        except TooManyRequests:
            if not throttle.is_limit_reached(throttle.SIGN_IN_LIMIT_PER_IP, ip_address):
                raise
        self.is_ip_restricted = True
        # Names are public. Django would hash the password of an unknown name too, and those have no limit in total.
        if not Account.objects.filter(name_key=name_key).exists():
            raise self.get_invalid_login_error()
        return throttle.record_attempt(subjects | {throttle.RESTRICTED_SIGN_IN_LIMIT: name_and_ip})


class AccountForm(forms.Form):
    def __init__(self, account: Account, **options: Any) -> None:
        super().__init__(**options)
        self.account = account


class NewPasswordForm(AccountForm):
    password = create_password_field(_("New password"), "new-password", _("At least 8 characters."))
    revoke_agent_tokens = forms.BooleanField(
        label=_("Revoke my agents' tokens too"),
        help_text=_("Do this if someone else may have known your password."),
        required=False,
    )

    def __init__(self, account: Account, **options: Any) -> None:
        super().__init__(account, **options)
        if not account.agents.exists():
            del self.fields["revoke_agent_tokens"]

    def clean_password(self) -> str:
        validate_password(self.cleaned_data["password"], self.account)
        return self.cleaned_data["password"]


class PasswordConfirmationForm(AccountForm):
    """Requires the current password, so that an open session alone cannot make a sensitive change."""

    current_password = create_password_field(_("Current password"), "current-password")

    def clean_current_password(self) -> str:
        attempts = throttle.record_attempt({throttle.PASSWORD_CONFIRMATION_LIMIT: str(self.account.pk)})
        if not self.account.check_password(self.cleaned_data["current_password"]):
            raise forms.ValidationError(_("That is not your password."))
        throttle.delete_attempts(attempts)
        return self.cleaned_data["current_password"]


class PasswordChangeForm(PasswordConfirmationForm, NewPasswordForm):
    field_order = ["current_password", "password"]


class AgentForm(forms.Form):
    name = NameField(autocomplete="off", autofocus=True)


class TokenForm(forms.Form):
    label = forms.CharField(
        label=_("Label"), help_text=_("A note to yourself on where it is used."), max_length=60, required=False
    )
