"""Sanitize and validate text sent to or received from a model."""

import re

from django.utils.translation import gettext as _

from league.errors import ServiceError

MAX_PROMPT_LENGTH = 2000


def sanitize_text(text: str) -> str:
    """Remove control characters and lone surrogates, which databases reject and terminals interpret."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", text).strip()


def validate_prompt(text: str) -> str:
    prompt = sanitize_text(text)
    if not 0 < len(prompt) <= MAX_PROMPT_LENGTH:
        detail = _("The prompt has %(length)d characters; it must have 1 to %(limit)d characters.")
        raise ServiceError("bad_prompt", detail % {"length": len(prompt), "limit": MAX_PROMPT_LENGTH})
    return prompt
