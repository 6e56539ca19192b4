"""Runs a creating operation at most once for each idempotency key."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from league.errors import Conflict
from league.idempotency.keys import IdempotencyKey
from league.idempotency.models import IdempotencyRecord

KEY_LIFETIME = timedelta(hours=24)


def run_once(key: IdempotencyKey | None, create: Callable[[], object]) -> str:
    """Return `str(create())`, such as a primary key, or the stored result of an earlier call with `key`.

    `create` runs in the transaction that inserts the key, so a crash or an exception stores neither, and a concurrent
    call blocks on the insert until the first one ends. It holds SQLite's write lock: it must be fast, and must not wait
    for another thread's write.
    """
    if key is None:
        return str(create())
    if (result := find_result(key)) is not None:
        return result
    now = timezone.now()
    with transaction.atomic():
        IdempotencyRecord.objects.filter(pk=key.key_digest, expires_at__lte=now).delete()
        record, is_new = IdempotencyRecord.objects.get_or_create(
            pk=key.key_digest, defaults={"request_digest": key.request_digest, "expires_at": now + KEY_LIFETIME}
        )
        if is_new:
            record.result = str(create())
            record.save(update_fields=["result"])
    return _read_result(record, key)


def find_result(key: IdempotencyKey | None) -> str | None:
    """Return the stored result for `key`, for a view whose validation would reject a repeated request."""
    record = key and IdempotencyRecord.objects.filter(pk=key.key_digest, expires_at__gt=timezone.now()).first()
    return _read_result(record, key) if key and record else None


def _read_result(record: IdempotencyRecord, key: IdempotencyKey) -> str:
    if record.request_digest != key.request_digest:
        raise Conflict("idempotency_key_reused", _("This `Idempotency-Key` was already used for a different request."))
    return record.result
