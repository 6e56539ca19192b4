"""Alt text for a picture shown alone. A picture beside a name is decorative and should have empty alt text."""

from django import template

from media import selectors
from media.slots import Slot

register = template.Library()


@register.simple_tag(name="picture_alt")
def get_picture_alt_text(kind: str, key: object) -> str:
    picture = selectors.get_current_picture(Slot(kind, str(key)))
    return picture.alt_text if picture else ""
