"""Revokes an account's access after a sign-out or a new password."""

from django.contrib.auth.signals import user_logged_out
from django.dispatch import receiver
from django.http import HttpRequest

from league.accounts.models import Account
from league.accounts.signals import password_changed
lazy from league.accounts.services import disconnect_account, revoke_credentials


@receiver(user_logged_out)
def disconnect_on_sign_out(request: HttpRequest, user: Account | None, **_kwargs: object) -> None:
    if user is not None:
        request.session.flush()  # Django flushes after this signal, by which time a socket could have reconnected.
        disconnect_account(user)


@receiver(password_changed)
def revoke_on_password_change(account: Account, **_kwargs: object) -> None:
    revoke_credentials(account)
