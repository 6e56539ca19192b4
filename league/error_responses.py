"""Responses for `ServiceError`: JSON with `code` and `detail` for REST, and an error page for browsers."""

from typing import Any

from django.db import InterfaceError, InternalError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler
lazy from django.contrib.auth.views import redirect_to_login

from league.errors import ServiceError, Unavailable

# These are raised alike for a private object and an unknown one, so signing in may be what an anonymous visitor needs.
SIGN_IN_ERROR_CODES = frozenset({"no_such_game", "no_such_league"})


def to_service_error(error: Exception) -> ServiceError | None:
    if isinstance(error, OperationalError | InternalError | InterfaceError):
        return Unavailable(
            "not_stored", _("The server could not store this: its disk may be full, or its database unavailable.")
        )
    return error if isinstance(error, ServiceError) else None


def describe_error(error: ServiceError) -> dict[str, str]:
    """Return the JSON body of `error`, in the active language."""
    return {"code": error.code, "detail": _(str(error))}


def handle_rest_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if service_error := to_service_error(error):
        return Response(describe_error(service_error), service_error.status)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, ValidationError):
        response.data = {"code": "invalid", "detail": " ".join(flatten_validation_errors(error.detail))}
    elif response is not None:
        response.data = {"code": response.data["detail"].code, "detail": response.data["detail"]}
    return response


def flatten_validation_errors(detail: Any, field: str = "") -> list[str]:
    """Flatten a serializer's nested errors into messages, each prefixed with its field's path."""
    if isinstance(detail, dict):
        return [
            line
            for name, inner in detail.items()
            for line in flatten_validation_errors(inner, f"{field}.{name}".strip("."))
        ]
    if isinstance(detail, list):
        return [line for inner in detail for line in flatten_validation_errors(inner, field)]
    return [f"{field}: {detail}".removeprefix("non_field_errors").removeprefix(": ")]


class ServiceErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if service_error := to_service_error(error):
            is_anonymous_read = request.method in ("GET", "HEAD") and not request.user.is_authenticated
            if service_error.code in SIGN_IN_ERROR_CODES and is_anonymous_read:
                return redirect_to_login(request.get_full_path())
            context = {"status": service_error.status, "detail": _(str(service_error))}
            return render(request, "site/error.html", context, status=service_error.status)
        return None
