"""Games of any type, their seats, and the step log from which their state is rebuilt."""

import uuid

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.tables.game_type_info import GAME_TYPE_INFO, GameTypeInfo


class Game(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Running")
        FINISHED = "finished", _("Finished")
        ABORTED = "aborted", _("Aborted")

    UNFINISHED = (Status.WAITING, Status.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.CharField(_("game"), max_length=20)
    league = models.ForeignKey("leagues.League", models.CASCADE, related_name="games", db_index=False)
    host = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="hosted", db_index=False
    )
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.WAITING)
    rated = models.BooleanField(_("rated"), default=False)
    language = models.CharField(_("language"), max_length=5, default="en")
    options = models.JSONField(default=dict, blank=True)
    # The RNG seed and all other random values. Secret until the game is over.
    deal = models.JSONField(default=dict, editable=False)
    phase = models.CharField(_("phase"), max_length=30, blank=True)
    winner = models.CharField(_("winner"), max_length=20, blank=True)
    abort_reason = models.CharField(max_length=300, blank=True)
    # The exception that stopped the game. While it is set, `due_at` is null and the scheduler skips the game.
    fault = models.CharField(max_length=300, blank=True)
    # The indexes, in the game's full event list, of the speeches that a moderator hid.
    hidden = models.JSONField(default=list, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    started_at = models.DateTimeField(_("started"), null=True, blank=True)
    ended_at = models.DateTimeField(_("ended"), null=True, blank=True)

    # Secret moves change `step_count` and `due_at`, so no viewer may see them. Times are Unix seconds.
    step_count = models.PositiveIntegerField(default=0, editable=False)
    revision = models.PositiveIntegerField(default=0, editable=False)  # Counts the changes that are not steps.
    moved_at = models.FloatField(null=True, editable=False)  # The time of the last public event.
    due_at = models.FloatField(null=True, editable=False)

    class Meta:
        verbose_name = _("game")
        verbose_name_plural = _("games")
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="game_due"),
            # With `kind`, counting a list's games reads no table rows.
            models.Index(fields=["league", "status", "ended_at", "kind"], name="game_league_status"),
            models.Index(fields=["status", "ended_at", "kind"], name="game_status"),
            models.Index(fields=["created_at", "kind"], name="game_created"),
            # These two cover the list of one account's games.
            models.Index(fields=["host", "id"], name="game_host"),
            models.Index(fields=["id", "kind", "league", "created_at"], name="game_listing"),
        ]
        permissions = [("view_secrets", "Can see the secrets of a running game")]

    def __str__(self) -> str:
        return f"{self.game_type.label} {self.id.hex[:8]}"

    def get_absolute_url(self) -> str:
        return reverse(self.game_type.table_route, kwargs={"game_id": self.id})

    @property
    def game_type(self) -> GameTypeInfo:
        return GAME_TYPE_INFO[self.kind]

    @property
    def version(self) -> int:
        return self.step_count + self.revision

    @property
    def over(self) -> bool:
        return self.status not in self.UNFINISHED


class Seat(models.Model):
    """A seat with no player is open. The outcome's columns stay blank until the game ends."""

    class Result(models.TextChoices):
        WON = "won", _("Won")
        LOST = "lost", _("Lost")
        DRAWN = "drawn", _("Drawn")

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField(_("seat"))
    player = models.ForeignKey("accounts.Player", models.PROTECT, null=True, blank=True, related_name="seats")
    # The person who has a stake in the seat: its account, or that agent's owner. Set when the game starts.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+")
    # In a rematch, only this player may take the open seat.
    reserved_for = models.ForeignKey(
        "accounts.Player", models.SET_NULL, null=True, editable=False, related_name="+", db_index=False
    )
    bot = models.CharField(max_length=120, blank=True)  # The name of the AI that the server runs in this seat.
    personality = models.CharField(_("personality"), max_length=20, blank=True)

    role = models.CharField(_("role"), max_length=20, blank=True)
    side = models.CharField(_("side"), max_length=20, blank=True)
    result = models.CharField(_("result"), max_length=5, choices=Result, blank=True)
    stats = models.JSONField(default=dict, blank=True)
    abandoned = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="seat_once"),
            models.UniqueConstraint(fields=["game", "player"], condition=Q(bot=""), name="seat_one_per_account"),
        ]
        indexes = [
            # Without it, SQLite finds a player's seat in one game by scanning all of that player's seats.
            models.Index(fields=["player", "game"], name="seat_player_game"),
            # Partial, because SQLite would otherwise search it for `reserved_for IS NULL`, which is nearly every seat.
            models.Index(fields=["reserved_for"], condition=Q(reserved_for__isnull=False), name="seat_reserved"),
        ]

    def __str__(self) -> str:
        return f"seat {self.number}"

    @property
    def holder_id(self) -> int | None:
        """The id of the player who has the seat, or for whom it is reserved."""
        return self.player_id or self.reserved_for_id


class Step(models.Model):
    """One input to a game and the events that it caused. The table is append-only."""

    pk = models.CompositePrimaryKey("game", "number")
    game = models.ForeignKey(Game, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveIntegerField()
    at = models.FloatField()
    action = models.CharField(max_length=10)
    seat = models.PositiveSmallIntegerField(default=0)
    # JSON stored as text: no query reads inside it, and PostgreSQL's jsonb rejects some strings, such as NUL.
    data = models.TextField()
    events = models.TextField()  # A list of [audience, event]; bit s is seat s, and bit 0 the spectators.

    def __str__(self) -> str:
        return f"step {self.number}"


class Revocation(models.Model):
    """Makes every server process close the sockets of an account or a league, so that they reauthenticate."""

    account_id = models.BigIntegerField(null=True)
    league_id = models.BigIntegerField(null=True)
    at = models.FloatField()

    def __str__(self) -> str:
        return f"revocation {self.pk}"
