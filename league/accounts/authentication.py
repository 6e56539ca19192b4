"""Identifies the account of a request: by session for pages, and by bearer token for the REST API."""

from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from league.accounts.models import Account
from league.accounts.selectors import find_account_by_token


def get_request_account(request: HttpRequest) -> Account:
    """Return `request.user` as an Account. The view must require authentication."""
    assert isinstance(request.user, Account)
    return request.user


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Account, str]:
        account = find_account_by_token(key)
        if account is None:
            raise AuthenticationFailed(_("This token is unknown or has been revoked."))
        return account, key
