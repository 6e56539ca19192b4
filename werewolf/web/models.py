"""Werewolf's own tables, in addition to the step log."""

from django.db import models

from league.tables.models import Game


class Vote(models.Model):
    """One ballot. The row is written when its poll closes; until then the ballot exists only in the step log."""

    pk = models.CompositePrimaryKey("game", "day", "poll", "round", "voter")
    game = models.ForeignKey(Game, models.CASCADE, related_name="votes", db_index=False)
    day = models.PositiveSmallIntegerField()
    poll = models.CharField(max_length=10)
    round = models.PositiveSmallIntegerField()
    voter = models.PositiveSmallIntegerField()
    target = models.PositiveSmallIntegerField()  # 0 is an abstention.

    def __str__(self) -> str:
        return f"{self.voter} → {self.target}"


class Lookup(models.Model):
    """One request by a seat for the full text of `lessons`. `number` counts the seat's lookups from 1."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="lookups", db_index=False)
    seat = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField()
    lessons = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "seat", "number"], name="lookup_once")]

    def __str__(self) -> str:
        return f"lookup {self.number} of seat {self.seat}"
