"""The games that a league's AI may learn from, and each owner's remaining share. See `eligibility`."""

from django.db import models


class Admission(models.Model):
    """The stored decision for one rated game, so that a repeated review does not charge its owners again."""

    game = models.OneToOneField("tables.Game", models.CASCADE, primary_key=True, related_name="admission")
    is_admitted = models.BooleanField()

    def __str__(self) -> str:
        return f"admission of {self.pk}"


class OwnerAllowance(models.Model):
    """A token bucket, in games. An owner with no row has a full allowance."""

    league = models.ForeignKey("leagues.League", models.CASCADE, related_name="+", db_index=False)
    owner_id = models.BigIntegerField()  # An `Account.person_id`. It is not a foreign key: deletion must not reset it.
    games = models.FloatField()
    updated_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "owner_id"], name="unique_allowance_per_owner")]

    def __str__(self) -> str:
        return f"allowance of owner {self.owner_id}"
