"""Identifies the caller of a request, so that queues and limits treat a person and all of their agents as one."""

import hashlib
import ipaddress
from collections import OrderedDict
from collections.abc import Mapping
from contextvars import ContextVar
from threading import Lock
from typing import Any

from django.conf import settings
from django.http.cookie import parse_cookie

from league.cpu_budget import Caller as Caller
from league.cpu_budget import cpu_budget

MAX_KNOWN_CREDENTIALS = 20_000

current_caller: ContextVar[Caller] = ContextVar("current_caller", default=None)

_lock = Lock()
# By the digest of a request's credentials, least recently verified first.
_person_ids: OrderedDict[bytes, int] = OrderedDict()


def identify_caller(scope: Mapping[str, Any]) -> Caller:
    """Return the caller of an ASGI connection with no query. Use it only for scheduling, never for authorization."""
    network = get_network((scope.get("client") or [""])[0])
    if digest := _hash_credentials(scope):
        return _person_ids.get(digest) or (network, "unverified")
    return network


def remember_caller(scope: Mapping[str, Any], person_id: int | None) -> None:
    """Record the result of authenticating `scope`. `person_id` is None if its credentials are invalid."""
    if person_id:  # Otherwise all first requests from one network would count as one heavy caller's.
        current_caller.set(person_id)
        cpu_budget.transfer_job(person_id)
    if digest := _hash_credentials(scope):
        with _lock:
            _person_ids.pop(digest, None)
            if person_id:
                _person_ids[digest] = person_id
            if len(_person_ids) > MAX_KNOWN_CREDENTIALS:
                _person_ids.popitem(last=False)


def get_network(address: str) -> str:
    """Return an IPv4 `address` itself, or the /64 of an IPv6 one, because one subscriber has a whole /64."""
    if ":" not in address:
        return address
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _hash_credentials(scope: Mapping[str, Any]) -> bytes | None:
    headers = dict(scope["headers"])
    token = headers.get(b"authorization", b"")
    session_key = parse_cookie(headers.get(b"cookie", b"").decode("latin-1")).get(settings.SESSION_COOKIE_NAME, "")
    return hashlib.sha256(token + b"\n" + session_key.encode()).digest() if token or session_key else None
