"""The image sizes that each family of drawing models accepts."""

import re
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.errors import ServiceError


class SizeRules(NamedTuple):
    min_side: int
    max_side: int
    multiple: int
    max_pixels: int
    sizes_by_slot_kind: frozendict[str, str]  # Portraits use the configured size.
    presets_outside_limits: tuple[str, ...] = ()


_COGVIEW_RULES = SizeRules(512, 2048, 16, 2**21, frozendict(role="864x1152", backdrop="1440x720"))
_RULES_BY_FAMILY = {
    "cogview": _COGVIEW_RULES,
    "glm-image": SizeRules(
        1024, 2048, 32, 2**22, frozendict(role="1056x1568", backdrop="2048x1024"), ("1728x960", "960x1728")
    ),
}
# The service judges the sizes of any other model.
_UNKNOWN_FAMILY_RULES = SizeRules(64, 4096, 1, 2**24, _COGVIEW_RULES.sizes_by_slot_kind)


def get_size_rules(model: str) -> SizeRules:
    return next((rules for family, rules in _RULES_BY_FAMILY.items() if family in model.lower()), _UNKNOWN_FAMILY_RULES)


def parse_draw_size(text: str, model: str) -> str:
    """Normalize `text` to "WIDTHxHEIGHT". Raise `ServiceError` if `model` does not support the size."""
    rules = get_size_rules(model)
    if match := re.fullmatch(r"(\d{1,4}) ?[xX×*] ?(\d{1,4})", text):
        width, height = map(int, match.groups())
        size = f"{width}x{height}"
        has_valid_sides = all(
            rules.min_side <= side <= rules.max_side and side % rules.multiple == 0 for side in (width, height)
        )
        if (has_valid_sides and width * height <= rules.max_pixels) or size in rules.presets_outside_limits:
            return size
    detail = _(
        "%(model)s cannot draw the size %(size)r. Write it like 1024x1024: each side a multiple of %(multiple)d "
        "from %(min_side)d to %(max_side)d, and at most %(max_pixels)d pixels in all."
    )
    raise ServiceError("bad_size", detail % {"model": model, "size": text[:20], **rules._asdict()})
