"""The language of the errors that an MCP caller gets."""

from django.http import HttpRequest
from django.utils import translation


def get_caller_language(request: HttpRequest, account_language: str = "") -> str:
    """Follow `Accept-Language`, as REST does. Most MCP clients send none, or `*`, and get the account's language."""
    account_language = getattr(getattr(request, "user", None), "language", account_language)
    if account_language and request.headers.get("Accept-Language", "*") == "*":
        return account_language
    return translation.get_language_from_request(request)
