"""A seat's reasoning and its post-game review."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from league.tables.models import Game


class Remark(models.Model):
    """Text that is stored outside the event log and hidden from other viewers until the game ends."""

    class Kind(models.TextChoices):
        REASONING = "reasoning", _("Reasoning")
        REVIEW = "review", _("Review")

    game = models.ForeignKey(Game, models.CASCADE, related_name="remarks", verbose_name=_("game"))
    seat = models.PositiveSmallIntegerField(_("seat"))
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    # For reasoning, the ID of the turn that it belongs to.
    turn = models.PositiveIntegerField(null=True)
    # `Game.step_count` when the remark was stored; null for rows from 0.1.0. It is secret while the game runs.
    step_count = models.PositiveIntegerField(null=True, editable=False)
    text = models.TextField(_("text"))

    class Meta:
        verbose_name = _("review or reasoning")
        verbose_name_plural = _("reviews and reasoning")
        constraints = [models.UniqueConstraint(fields=["game", "seat"], condition=Q(kind="review"), name="one_review")]

    def __str__(self) -> str:
        return f"{self.kind} of seat {self.seat}"
