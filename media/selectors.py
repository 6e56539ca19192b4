"""Read-only queries for slots, pictures and the pipeline status."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Count, Max, QuerySet
from django.utils.translation import gettext as _

from league.accounts.models import Player
from league.errors import NotFound
from media.art.portraits import render_personality_portrait, render_player_portrait
from media.art.roles import render_role_card, render_role_emblem
from media.art.scenery import render_backdrop
from media.models import Picture
from media.slots import SLOT_NAMES, Slot, SlotKind
from media.zhipu.config import ZhipuConfig, load_config


def get_slot_name(slot: Slot) -> str:
    """Return the name in the active language."""
    return str(SLOT_NAMES[slot] if slot in SLOT_NAMES else _get_slot_player(slot))


def get_portrait_seed(slot: Slot) -> str:
    """Return a player's stored name, which is the same in every language, or "" for another slot."""
    return "" if slot in SLOT_NAMES else _get_slot_player(slot).name


def _get_slot_player(slot: Slot) -> Player:
    if slot.kind == SlotKind.PLAYER and re.fullmatch("[1-9][0-9]{0,17}", slot.key):
        for player in Player.objects.filter(pk=slot.key):
            return player
    raise NotFound("no_such_slot", _("There is no such player, personality, role or backdrop."))


def list_slot_pictures(slot: Slot) -> QuerySet[Picture]:
    return Picture.objects.filter(kind=slot.kind, key=slot.key)


def get_current_picture(slot: Slot) -> Picture | None:
    """Return the most recently accepted picture of `slot`, if any."""
    return list_slot_pictures(slot).filter(accepted_at__isnull=False).order_by("-accepted_at").first()


def find_bulk_candidate(slot: Slot) -> Picture | None:
    """Return the newest picture of `slot` if it is a drawing that passed its check, and none was accepted since."""
    newest, current = list_slot_pictures(slot).order_by("-created_at").first(), get_current_picture(slot)
    if not (slot.kind and newest and newest.prompt and newest.status == Picture.Status.READY and not newest.problem):
        return None
    return None if current and current.accepted_at and current.accepted_at >= newest.created_at else newest


def render_builtin_picture(slot: Slot, seed: str, size: str) -> str:
    """Return the built-in SVG for `slot`. `seed` selects a player's portrait."""
    match slot.kind:
        case SlotKind.PLAYER:
            return render_player_portrait(seed)
        case SlotKind.PERSONALITY:
            return render_personality_portrait(slot.key)
        case SlotKind.ROLE:
            return render_role_card(slot.key) if size == "large" else render_role_emblem(slot.key)
    return render_backdrop(slot.key)


def list_slots_with_pictures() -> list[Slot]:
    """Return the slots that have stored pictures, ordered by their newest picture, descending."""
    slots = Picture.objects.values_list("kind", "key").annotate(newest=Max("created_at")).order_by("-newest")
    return [Slot(kind, key) for kind, key, _newest in slots]


def list_pending_pictures() -> QuerySet[Picture]:
    return Picture.objects.exclude(status__in=[Picture.Status.READY, Picture.Status.FAILED])


def get_picture(picture_id: str) -> Picture:
    try:
        return Picture.objects.get(pk=picture_id)
    except Picture.DoesNotExist, ValidationError:
        raise NotFound("no_such_picture", _("There is no such picture; it may have been discarded.")) from None


def read_picture_file(picture: Picture, size: str = "") -> bytes:
    """Return the WebP crop for `size`, or the uncropped JPEG if `size` is empty."""
    try:
        return (picture.get_file_path(size) if size else picture.original).read_bytes()
    except FileNotFoundError:
        raise NotFound("no_such_file", _("That picture has not been drawn, or its file is gone.")) from None


def get_pipeline_status(config: ZhipuConfig | None = None) -> dict[str, Any]:
    """Return settings and counts as JSON data, without the API key or any path. Makes no network request."""
    config = config or load_config()
    counts = dict(Picture.objects.values_list("status").annotate(Count("pk")))
    latest = Picture.objects.order_by("-created_at").values("id", "kind", "key", "status", "alt_text", "problem")
    return {
        "configured": not config.key_error,
        "problem": config.key_error,
        "base_url": config.base_url,
        "draw_model": config.draw_model,
        "draw_size": config.draw_size,
        "vision_model": config.vision_model,
        "fallback_vision_model": config.fallback_vision_model,
        "pictures": {status: counts.get(status, 0) for status in Picture.Status.values},
        "latest": [{**picture, "id": str(picture["id"])} for picture in latest[:20]],
    }
