"""The base class of REST views."""

from typing import Any, cast

from django.utils.translation import gettext as _
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.views import APIView

from league.accounts.models import Account
from league.errors import ServiceError

# The longest body that is read to see whether it is `{}` with whitespace.
MAX_EMPTY_BODY_BYTES = 64


class AccountView(APIView):
    # If False, a POST whose body is neither empty nor `{}` is rejected, as a GET always is.
    accepts_body = True

    @property
    def account(self) -> Account:
        """`request.user`; the default permission class has already required authentication."""
        return cast(Account, self.request.user)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        expects_body = self.accepts_body and request.method not in SAFE_METHODS
        has_unexpected_body = not expects_body and not _is_body_empty(request)  # The CSRF check consumes the stream.
        super().initial(request, *args, **kwargs)
        if has_unexpected_body:
            raise ServiceError("unexpected_body", _("This call takes no body. Send none, or `{}`."))


def _is_body_empty(request: Request) -> bool:
    length = request.META.get("CONTENT_LENGTH") or "0"
    if length == "0":
        return True
    return length.isdecimal() and int(length) <= MAX_EMPTY_BODY_BYTES and b"".join(request.body.split()) in (b"", b"{}")
