"""Reads the idempotency key of a REST request or an HTML form."""

import base64
import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass, field

import msgspec
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
lazy from rest_framework.request import Request

from league.errors import ServiceError

HEADER_NAME = "Idempotency-Key"
FORM_FIELD_NAME = "idempotency_key"
CSRF_FIELD_NAME = "csrfmiddlewaretoken"
MAX_KEY_LENGTH = 255
_KEY_PATTERN = re.compile(f"[ -~]{{1,{MAX_KEY_LENGTH}}}")


@dataclass(frozen=True)
class IdempotencyKey:
    # The client's key, prefixed with its scope. It is never stored.
    scoped_value: bytes = field(repr=False)
    request_digest: str

    @property
    def key_digest(self) -> str:
        return hashlib.sha256(self.scoped_value).hexdigest()

    def create_subkey(self, part: int) -> IdempotencyKey:
        """Return the key for one of several results of the same request."""
        return IdempotencyKey(b"%b\n%d" % (self.scoped_value, part), self.request_digest)


def create_key(account_id: int | None, value: str, request: object) -> IdempotencyKey:
    """Scope `value` to `account_id`. `request` is any JSON value that identifies the operation and its arguments."""
    if not _KEY_PATTERN.fullmatch(value):
        detail = _("An idempotency key must have 1 to %(limit)d printable ASCII characters; its length is %(length)d.")
        raise ServiceError("bad_idempotency_key", detail % {"limit": MAX_KEY_LENGTH, "length": len(value)})
    scoped_value = f"{account_id}:{value}".encode()
    return IdempotencyKey(scoped_value, hmac.new(scoped_value, _encode_sorted(request), "sha256").hexdigest())


def read_header_key(request: Request) -> IdempotencyKey | None:
    value = request.headers.get(HEADER_NAME)
    return None if value is None else create_key(request.user.pk, value, [request.path, request.data])


def read_form_key(
    request: HttpRequest, *, per_account: bool = True, field_name: str = FORM_FIELD_NAME
) -> IdempotencyKey | None:
    """Return the key of a form that has `{% idempotency_key %}`. A form that signs in sets `per_account` to False.

    The fields are part of the key, so a user who goes back and edits the form makes a new request, not a conflict.
    """
    if not request.POST.get(field_name):
        return None
    fields = {name: values for name, values in request.POST.lists() if name != CSRF_FIELD_NAME or name == field_name}
    files = {name: [(file.name, file.size) for file in uploads] for name, uploads in request.FILES.lists()}
    value = hashlib.sha256(_encode_sorted([request.path, fields, files])).hexdigest()
    return create_key(request.user.pk if per_account else None, value, None)


def derive_secret(key: IdempotencyKey | None, purpose: str) -> str:
    """Return a URL-safe secret that a repeated request can show again although it is not stored."""
    if key is None:
        return secrets.token_urlsafe(32)
    digest = salted_hmac(f"idempotency:{purpose}", key.scoped_value, algorithm="sha256").digest()
    return base64.urlsafe_b64encode(digest).rstrip(b"=").decode()


def _encode_sorted(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")
