"""The OpenAPI description of the idempotency header."""

from drf_spectacular.utils import OpenApiParameter

from league.idempotency.keys import HEADER_NAME, MAX_KEY_LENGTH

IDEMPOTENCY_KEY_PARAMETER = OpenApiParameter(
    HEADER_NAME,
    {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
    OpenApiParameter.HEADER,
    description="For 24 hours, the same request with the same key returns the first result. "
    "A different request with that key gets 409 `idempotency_key_reused`.",
)
