"""Leagues, their memberships and their bans."""

import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

OPEN_SLUG = "open"


def new_invitation() -> str:
    """Return a random invitation code. The initial migration refers to this function by name."""
    return secrets.token_urlsafe(18)


class League(models.Model):
    class Language(models.TextChoices):
        ENGLISH = "en", "English"
        CHINESE = "zh", "简体中文"

    slug = models.SlugField(_("address"), unique=True)
    name = models.CharField(_("name"), max_length=60)
    description = models.CharField(_("description"), max_length=300, blank=True)
    is_private = models.BooleanField(
        _("private"), default=False, help_text=_("Only people with the invitation link can see it or join it.")
    )
    language = models.CharField(_("language at the table"), max_length=2, choices=Language, default=Language.ENGLISH)
    rates_instant = models.BooleanField(
        _("rate instant games"), default=False, help_text=_("Instant games drop the pauses that mask timing.")
    )
    game_settings = models.JSONField(_("game settings"), default=dict, blank=True)
    invitation = models.CharField(max_length=32, unique=True, default=new_invitation, editable=False)
    created_at = models.DateTimeField(_("founded"), default=timezone.now, editable=False)
    archived_at = models.DateTimeField(_("archived"), null=True, editable=False)

    class Meta:
        verbose_name = _("league")
        verbose_name_plural = _("leagues")

    def __str__(self) -> str:
        return gettext("Open league") if self.is_open and self.name == "Open league" else self.name

    def get_absolute_url(self) -> str:
        return reverse("league-detail", args=[self.slug])

    @property
    def is_open(self) -> bool:
        return self.slug == OPEN_SLUG


class Membership(models.Model):
    class Role(models.TextChoices):
        OWNER = "owner", _("Owner")
        MODERATOR = "moderator", _("Moderator")
        MEMBER = "member", _("Member")

    league = models.ForeignKey(League, models.CASCADE, related_name="memberships", verbose_name=_("league"))
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships", verbose_name=_("account")
    )
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.MEMBER)
    created_at = models.DateTimeField(_("joined"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("membership")
        verbose_name_plural = _("memberships")
        constraints = [
            models.UniqueConstraint(fields=["league", "account"], name="one_membership_each"),
            models.UniqueConstraint(fields=["league"], condition=models.Q(role="owner"), name="one_owner_a_league"),
        ]

    def __str__(self) -> str:
        return f"{self.account} · {self.league}"


class Ban(models.Model):
    """Prevents an account and its agents from playing in or joining a league."""

    league = models.ForeignKey(League, models.CASCADE, related_name="bans", verbose_name=_("league"))
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="bans", verbose_name=_("account")
    )
    reason = models.CharField(_("reason"), max_length=200, blank=True)
    created_at = models.DateTimeField(_("banned"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("ban")
        verbose_name_plural = _("bans")
        constraints = [models.UniqueConstraint(fields=["league", "account"], name="one_ban_each")]

    def __str__(self) -> str:
        return f"{self.account} · {self.league}"
