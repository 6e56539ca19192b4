"""Slots (the subjects that have a picture) and the sizes served for each kind of slot."""

from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from league.accounts.models import Player


class SlotKind(models.TextChoices):
    PLAYER = "player", _("Player")
    PERSONALITY = "personality", _("AI personality")
    ROLE = "role", _("Role card")
    BACKDROP = "backdrop", _("Backdrop")


class Slot(NamedTuple):
    """`key` is a player's primary key, or a key listed in `SLOT_NAMES`."""

    kind: str
    key: str


def get_player_slot(player: Player) -> Slot:
    return Slot(SlotKind.PLAYER.value, str(player.pk))


# A release that adds a slot needs a migration of any kind, after which its `Artwork` row is created.
SLOT_NAMES = {
    Slot("personality", "wary"): _("Wary"),
    Slot("personality", "pushy"): _("Pushy"),
    Slot("personality", "terse"): _("Terse"),
    Slot("personality", "joking"): _("Joking"),
    Slot("personality", "analytical"): _("Analytical"),
    Slot("personality", "emotional"): _("Emotional"),
    Slot("personality", "evasive"): _("Evasive"),
    Slot("personality", "earnest"): _("Earnest"),
    Slot("personality", "team-minded"): _("Team-minded"),
    Slot("personality", "veteran"): _("Veteran"),
    Slot("personality", "novice"): _("Novice"),
    Slot("personality", "poetic"): _("Poetic"),
    Slot("role", "wolf"): _("Wolf"),
    Slot("role", "seer"): _("Seer"),
    Slot("role", "witch"): _("Witch"),
    Slot("role", "hunter"): _("Hunter"),
    Slot("role", "villager"): _("Villager"),
    Slot("role", "guard"): _("Guard"),
    Slot("role", "idiot"): _("Idiot"),
    Slot("role", "knight"): _("Knight"),
    Slot("role", "wolf_king"): _("Wolf king"),
    Slot("role", "white_wolf_king"): _("White wolf king"),
    Slot("role", "back"): _("Card back"),
    Slot("backdrop", "day"): _("The village by day"),
    Slot("backdrop", "night"): _("The village by night"),
}

# Size name: (width, height). A numeric name is in CSS pixels; the file has 2x that, for high-density screens.
_SQUARE_SIZES = {"40": (80, 80), "96": (192, 192), "256": (512, 512)}
PICTURE_SIZES = {
    "player": _SQUARE_SIZES,
    "personality": _SQUARE_SIZES,
    "role": {**_SQUARE_SIZES, "large": (640, 960)},
    "backdrop": {"large": (1440, 720)},
}
