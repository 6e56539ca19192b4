"""Answers a form whose upload exceeds the server's body limit with that form's page, and status 413."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext_lazy as _

_SCOPE_KEY = "is_body_too_large"
_DEFAULT_MESSAGE = _("That upload is too large, so nothing was changed. Choose a smaller file.")


def convert_to_page_request(scope: Any) -> Any:
    """Return the scope of a GET for the same URL. The body, with its CSRF token, has been discarded."""
    headers = [header for header in scope["headers"] if not header[0].startswith((b"content-", b"transfer-"))]
    return {**scope, "method": "GET", "headers": headers, _SCOPE_KEY: True}


def _is_oversized(request: HttpRequest) -> bool:
    return _SCOPE_KEY in getattr(request, "scope", ())


class OversizedUploadMiddleware(MiddlewareMixin):
    """A view states its own limit in the attribute `too_large_message`."""

    def process_view(self, request: HttpRequest, view: Callable, *_arguments: object) -> None:
        if _is_oversized(request):
            messages.error(request, getattr(getattr(view, "view_class", view), "too_large_message", _DEFAULT_MESSAGE))

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if _is_oversized(request) and response.status_code in (200, 405):
            response.status_code = 413
        return response
