"""WebSocket authentication and its revocation."""

import time
from importlib import import_module
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest

from league.accounts.models import Account
from league.accounts.selectors import find_account_by_token
from league.tables.models import Revocation


class HandshakeRejected(Exception):
    """The handshake has an invalid `Host`, `Origin`, `Authorization` or `after`."""


def build_handshake_request(scope: dict[str, Any]) -> ASGIRequest:
    return ASGIRequest({**scope, "method": "GET"}, BytesIO())


def authenticate_handshake(request: ASGIRequest) -> Account | None:
    """Return the account of the bearer token or the session cookie, or None for an anonymous client."""
    try:
        host = request.get_host()
        origin = request.headers.get("Origin")
        # Browsers send cookies with cross-origin handshakes, but always include `Origin`.
        if origin and urlsplit(origin).netloc != host and origin not in settings.CSRF_TRUSTED_ORIGINS:
            raise HandshakeRejected
    except DisallowedHost, ValueError:
        raise HandshakeRejected from None
    if header := request.headers.get("Authorization"):
        scheme, _, token = header.partition(" ")
        if scheme.lower() == "bearer" and (account := find_account_by_token(token.strip())):
            return account
        raise HandshakeRejected
    session_engine = import_module(settings.SESSION_ENGINE)
    request.session = session_engine.SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    user = auth.get_user(request)
    return user if isinstance(user, Account) else None


def revoke_account_sockets(account_id: int) -> None:
    """Close the account's sockets in every process within 0.5 s of the commit. Clients then reauthenticate."""
    Revocation.objects.create(account_id=account_id, at=time.time())


def revoke_league_sockets(league_id: int) -> None:
    Revocation.objects.create(league_id=league_id, at=time.time())
