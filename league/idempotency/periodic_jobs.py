"""Deletes expired idempotency records."""

from django.utils import timezone

from league.idempotency.models import IdempotencyRecord
from league.periodic_jobs import periodic_job

MAX_BATCH_SIZE = 500


@periodic_job(every_seconds=600)
def delete_expired_records() -> bool:
    """Delete one batch, so that the write lock is held briefly. Return whether more may remain."""
    expired = IdempotencyRecord.objects.filter(expires_at__lte=timezone.now())
    digests = list(expired.values_list("pk", flat=True)[:MAX_BATCH_SIZE])
    if digests:
        expired.filter(pk__in=digests).delete()
    return len(digests) == MAX_BATCH_SIZE
