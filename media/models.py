"""Stored pictures. A slot shows its most recently accepted picture, or the built-in SVG if it has none."""

import uuid
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.accounts.models import Player
from media.slots import SLOT_NAMES, Slot, SlotKind

MAX_ALT_TEXT_LENGTH = 300


class Picture(models.Model):
    """A generated picture (the row exists from the time of the request) or an upload (`prompt` is empty).

    A picture with an empty `kind` belongs to no slot.
    """

    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        DRAWING = "drawing", _("Drawing")
        CHECKING = "checking", _("Checking")
        READY = "ready", _("Ready")
        FAILED = "failed", _("Failed")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.CharField(_("kind"), max_length=12, choices=SlotKind, blank=True)
    key = models.CharField(max_length=20, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.QUEUED)
    prompt = models.TextField(_("prompt"), blank=True)
    language = models.CharField(max_length=10, default="en", help_text="Of the alt text and of messages.")
    link = models.TextField(blank=True, help_text="Kept until the job ends, so that a restart does not draw again.")
    attempts = models.PositiveSmallIntegerField(default=0)
    alt_text = models.CharField(_("alt text"), max_length=MAX_ALT_TEXT_LENGTH, blank=True)
    filter_level = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="The level of Zhipu's `content_filter` flag, where 0 is the most severe."
    )
    problem_code = models.CharField(max_length=30, blank=True)
    problem = models.TextField(_("problem"), blank=True)
    created_at = models.DateTimeField(_("made"), default=timezone.now)
    accepted_at = models.DateTimeField(_("accepted"), null=True, blank=True)

    class Meta:
        verbose_name = _("picture")
        verbose_name_plural = _("pictures")
        indexes = [models.Index(fields=["kind", "key", "accepted_at"])]

    def __str__(self) -> str:
        return self.alt_text or str(self.id)

    @property
    def slot(self) -> Slot:
        return Slot(self.kind, self.key)

    @property
    def directory(self) -> Path:
        return Path(settings.MEDIA_ROOT) / str(self.id)

    @property
    def original(self) -> Path:
        """The path of the uncropped JPEG, which is also the file sent to the vision model."""
        return self.directory / "original.jpg"

    @property
    def is_pending(self) -> bool:
        return self.status not in (self.Status.READY, self.Status.FAILED)

    def get_problem_fields(self, code: str = "", problem: str = "") -> dict[str, str]:
        """Return `problem_code` and `problem` for a ready picture. A moderation flag precedes the given problem."""
        if self.filter_level is None:
            return {"problem_code": code, "problem": problem}
        flag = _("Zhipu's moderation flagged it at level %(level)d, where 0 is the most severe. Judge it yourself.")
        return {"problem_code": "flagged", "problem": f"{flag % {'level': self.filter_level}} {problem}".strip()}

    def get_file_path(self, size: str) -> Path:
        return self.directory / f"{size}.webp"


class Style(models.Model):
    """A style preset defined by an operator, in addition to `prompts.STYLES`."""

    name = models.CharField(_("name"), max_length=60, unique=True)
    prompt = models.TextField(_("style prompt"), max_length=1000)

    class Meta:
        verbose_name = _("style")
        verbose_name_plural = _("styles")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Artwork(models.Model):
    """One row for each non-player slot, because an admin changelist needs a model."""

    kind = models.CharField(_("kind"), max_length=12, choices=SlotKind.choices[1:])
    key = models.CharField(max_length=20)

    class Meta:
        verbose_name = _("personality, role or backdrop")
        verbose_name_plural = _("personalities, roles and backdrops")
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_artwork_to_a_slot")]

    def __str__(self) -> str:
        return str(SLOT_NAMES[self.slot])

    @property
    def slot(self) -> Slot:
        return Slot(self.kind, self.key)


class PlayerAvatar(Player):
    """A proxy that gives players a second admin changelist, with thumbnails."""

    class Meta:
        proxy = True
        verbose_name = _("player's avatar")
        verbose_name_plural = _("players' avatars")
