"""Adds a player's picture to the export of their account."""

import base64
from contextlib import suppress

from django.dispatch import receiver

from league.accounts.models import Account
from league.errors import NotFound
from league.site.signals import account_exporting
lazy from media.selectors import get_current_picture, read_picture_file
lazy from media.slots import get_player_slot


@receiver(account_exporting)
def export_picture(account: Account, **_kwargs: object) -> dict[str, str | None]:
    """The picture is a `data:` URL, or None for the built-in portrait."""
    if picture := get_current_picture(get_player_slot(account.player)):
        with suppress(NotFound):  # A database may have been restored without its image files.
            return {"picture": f"data:image/jpeg;base64,{base64.b64encode(read_picture_file(picture)).decode()}"}
    return {"picture": None}
