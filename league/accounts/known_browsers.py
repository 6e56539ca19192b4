"""A signed cookie that marks a browser in which an account has signed in. It grants only a separate rate limit."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from league.accounts.hashing import hash_secret

COOKIE_NAME = "known_browser"
COOKIE_MAX_AGE_SECONDS = 365 * 24 * 3600


def mark_browser_as_known(response: HttpResponse, name_key: str) -> None:
    response.set_signed_cookie(
        COOKIE_NAME,
        "1",
        salt=hash_secret(name_key),
        max_age=COOKIE_MAX_AGE_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def is_known_browser(request: HttpRequest, name_key: str) -> bool:
    value = request.get_signed_cookie(COOKIE_NAME, None, salt=hash_secret(name_key), max_age=COOKIE_MAX_AGE_SECONDS)
    return value is not None
