"""Rate limits, counted in the database so that all processes share them."""

import math
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import ngettext

from league.accounts.hashing import hash_secret
from league.accounts.models import Attempt
from league.errors import TooManyRequests


@dataclass(frozen=True)
class RateLimit:
    name: str
    max_attempts: int
    window_minutes: int


# The strictest limit includes the IP address, so that a third party's few failures cannot lock an account.
SIGN_IN_LIMIT_PER_NAME_AND_IP = RateLimit("name and address", max_attempts=8, window_minutes=10)
SIGN_IN_LIMIT_PER_NAME = RateLimit("name", max_attempts=60, window_minutes=60)
# Replaces all other limits for browsers in which the account has signed in, so that nobody else can block those.
SIGN_IN_LIMIT_PER_KNOWN_NAME = RateLimit("name in known browser", max_attempts=8, window_minutes=10)
PASSWORD_CONFIRMATION_LIMIT = RateLimit("confirmation", max_attempts=8, window_minutes=10)
SIGN_UP_LIMIT_PER_IP = RateLimit("sign-up", max_attempts=200, window_minutes=60)
GUEST_LIMIT_PER_IP = RateLimit("guest", max_attempts=200, window_minutes=60)
# A whole club may share one IP address, so reaching the first limit blocks nobody: it only activates the second.
SIGN_IN_LIMIT_PER_IP = RateLimit("address", max_attempts=100, window_minutes=10)
RESTRICTED_SIGN_IN_LIMIT = RateLimit("name and restricted address", max_attempts=3, window_minutes=60)


@transaction.atomic
def record_attempt(subjects: dict[RateLimit, str]) -> list[Attempt]:
    """Count one attempt against each limit in `subjects`, or raise TooManyRequests.

    The attempt is counted before its outcome is known, so concurrent requests cannot exceed a limit while passwords are
    being hashed.
    """
    now = timezone.now()
    Attempt.objects.filter(expires_at__lte=now).delete()
    attempts = []
    for limit, subject in subjects.items():
        key = _get_attempt_key(limit, subject)
        expiries = list(Attempt.objects.filter(key=key).values_list("expires_at", flat=True))
        if len(expiries) >= limit.max_attempts:
            minutes = math.ceil((min(expiries) - now) / timedelta(minutes=1))
            detail = ngettext(
                "Too many tries. Try again in %(minutes)d minute.",
                "Too many tries. Try again in %(minutes)d minutes.",
                minutes,
            )
            raise TooManyRequests("too_many_tries", detail % {"minutes": minutes})
        attempts.append(Attempt(key=key, expires_at=now + timedelta(minutes=limit.window_minutes)))
    return Attempt.objects.bulk_create(attempts)


def is_limit_reached(limit: RateLimit, subject: str) -> bool:
    attempts = Attempt.objects.filter(key=_get_attempt_key(limit, subject), expires_at__gt=timezone.now())
    return attempts.count() >= limit.max_attempts


def delete_attempts(attempts: list[Attempt]) -> None:
    Attempt.objects.filter(pk__in=[attempt.pk for attempt in attempts]).delete()


def _get_attempt_key(limit: RateLimit, subject: str) -> str:
    return hash_secret(f"{limit.name}:{subject}")
