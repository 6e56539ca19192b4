"""What a league remembers about each player, and who has refused that."""

from django.conf import settings
from django.db import models


class Regular(models.Model):
    """It is keyed by name and not by account, because game records name players who have none."""

    league = models.ForeignKey("leagues.League", models.CASCADE, related_name="regulars", db_index=False)
    name_key = models.TextField()
    history = models.JSONField(default=list)  # The latest `Sample`s, oldest first.
    habits = models.JSONField(default=dict)  # The `NoticedHabits`, derived from `history`.
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name_key", "league"], name="regular_once")]
        indexes = [models.Index(fields=["league", "updated_at"], name="regular_latest")]

    def __str__(self) -> str:
        return self.name_key


class OptOut(models.Model):
    """No league remembers the habits of this account."""

    account = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"opt-out {self.pk}"
