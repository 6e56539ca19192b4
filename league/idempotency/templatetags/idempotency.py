"""The hidden idempotency key of a form that creates something."""

import secrets

from django import template
from django.utils.html import format_html

from league.idempotency.keys import FORM_FIELD_NAME

register = template.Library()


@register.simple_tag(name="idempotency_key")
def render_key_input() -> str:
    return format_html('<input type="hidden" name="{}" value="{}">', FORM_FIELD_NAME, secrets.token_hex(16))
