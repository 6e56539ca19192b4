"""The stored results of requests that carried an idempotency key."""

from django.db import models


class IdempotencyRecord(models.Model):
    """Holds digests only: a form's fields may include a password, and its key may be the source of a token."""

    key_digest = models.CharField(max_length=64, primary_key=True)
    request_digest = models.CharField(max_length=64)
    result = models.TextField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key_digest
