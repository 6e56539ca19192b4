"""Generations of measured lessons, and the reviews, training runs and measurements around them."""

from datetime import datetime, timedelta

from django.db import models
from django.db.models import F, Max, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from werewolf.knowledge.compressed_json import decompress_json
from werewolf.rules import DEFAULT_BOARD
lazy from werewolf.players.builtin import ModelParameters


class KnowledgeBase(models.Model):
    """References a league's current generation. Every transaction that adds a generation locks this row."""

    league = models.OneToOneField(
        "leagues.League", models.CASCADE, primary_key=True, related_name="knowledge", verbose_name=_("league")
    )
    began_blank = models.BooleanField(_("began with no knowledge"), default=False)
    generation = models.PositiveIntegerField(_("current generation"), default=0)
    games = models.PositiveBigIntegerField(_("games learned from"), default=0)
    # The baseline for evaluating later generations, and the target of an automatic rollback.
    trusted = models.PositiveIntegerField(_("trusted generation"), default=0)
    # The first generation whose parameters this release can play. Null until `rebuild_legacy_generation` has run.
    baseline = models.PositiveIntegerField(default=0, null=True, editable=False)
    check_at_games = models.PositiveBigIntegerField(default=10, editable=False)
    # Keys of measured lessons that an operator froze (`pinned`) or reset to their defaults (`retired`).
    pinned = models.JSONField(default=list, editable=False)
    retired = models.JSONField(default=list, editable=False)
    # Packed model parameters that hold the value of each `retired` key at its retirement.
    retired_values = models.BinaryField(default=b"")
    # The counts, by topic, that are too few for a lesson.
    pending_counts = models.JSONField(default=dict, editable=False)
    # The IDs of the boards that the league last learned from, the latest first.
    boards = models.JSONField(default=list, editable=False)

    class Meta:
        verbose_name = _("knowledge base")
        verbose_name_plural = _("knowledge bases")

    def __str__(self) -> str:
        return str(self.league)

    def get_start_number(self) -> int:
        """Return the generation from which gains are measured: the latest fresh start, or else `baseline`."""
        starts = self.generations.filter(source__in=(Generation.Source.BLANK, Generation.Source.SHIPPED))
        return max(starts.aggregate(number=Max("number", default=0))["number"], self.baseline or 0)


class Generation(models.Model):
    """An immutable snapshot of model parameters. A rollback creates a new generation."""

    class Source(models.TextChoices):
        SHIPPED = "shipped", _("The shipped lessons")
        BLANK = "blank", _("No knowledge")
        REVIEW = "review", _("Games at the table")
        TRAINING = "training", _("Training")
        TARGETED_TRAINING = "sparring", _("Training against one opponent")
        RECORDS = "records", _("Game records")
        OPERATOR = "operator", _("An operator's change")
        ROLLBACK = "rollback", _("Rolled back by an operator")
        HARM = "harm", _("Rolled back after a failed check")
        REBUILT = "rebuilt", _("Rebuilt at an upgrade")

    base = models.ForeignKey(
        KnowledgeBase, models.CASCADE, related_name="generations", db_index=False, verbose_name=_("league")
    )
    number = models.PositiveIntegerField(_("generation"))
    source = models.CharField(_("source"), max_length=10, choices=Source)
    games = models.PositiveBigIntegerField(_("games learned from"))
    restores = models.PositiveIntegerField(_("restores generation"), null=True, blank=True)
    kept = models.BooleanField(_("kept for good"), default=False)
    created_at = models.DateTimeField(_("made"), default=timezone.now)
    packed = models.BinaryField()

    class Meta:
        verbose_name = _("generation")
        verbose_name_plural = _("generations")
        constraints = [models.UniqueConstraint(fields=["base", "number"], name="generation_once")]

    def __str__(self) -> str:
        return f"{self.base} @{self.number}"

    def load_parameters(self) -> ModelParameters:
        return ModelParameters.from_json(decompress_json(self.packed))


class BaseMeasurement(models.Model):
    """Results in one seat among the validation scripts. All generations play the same deals, so they are paired."""

    # One character per deal: "1" for a win, "0" for a loss.
    village = models.TextField(default="")
    wolves = models.TextField(default="")
    # Two digits per deal: the village seat's first-round ballots that hit a wolf, and those that it cast.
    ballots = models.TextField(default="")
    deals = models.PositiveIntegerField(default=0)
    target_deals = models.PositiveIntegerField()

    class Meta:
        abstract = True


class Measurement(BaseMeasurement):
    """Results on the default board, which decide whether a generation is trusted.

    A generation before `KnowledgeBase.baseline` was measured in every seat of one side, which is not comparable.
    """

    board = DEFAULT_BOARD.id
    generation = models.OneToOneField(Generation, models.CASCADE, primary_key=True, related_name="measurement")
    judged = models.BooleanField(default=False, db_index=True)
    harmful = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.generation)


class BoardMeasurement(BaseMeasurement):
    """Results on another board. They are only displayed."""

    generation = models.ForeignKey(Generation, models.CASCADE, related_name="board_measurements", db_index=False)
    board = models.CharField(max_length=50)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["generation", "board"], name="board_measured_once")]

    def __str__(self) -> str:
        return f"{self.generation} · {self.board}"


class Review(models.Model):
    """Created in the transaction that ends a game, and marked done in the one that stores the resulting generation."""

    class State(models.TextChoices):
        DUE = "due", _("Due")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    game = models.OneToOneField("tables.Game", models.CASCADE, related_name="review", verbose_name=_("game"))
    league = models.ForeignKey(
        "leagues.League", models.CASCADE, related_name="+", db_index=False, verbose_name=_("league")
    )
    state = models.CharField(_("state"), max_length=6, choices=State, default=State.DUE)
    # Null if the league did not learn from the game.
    generation = models.PositiveIntegerField(_("taught generation"), null=True, blank=True)
    # The log loss on this game before learning from it. Null if every seat was a `league:` player.
    log_loss = models.FloatField(null=True, editable=False)
    # For each topic that the game added to: the index of an event that shows it, and whether its lesson was new.
    topics = models.JSONField(default=dict, editable=False)
    fault = models.CharField(_("fault"), max_length=300, blank=True)
    packed = models.BinaryField(default=b"")

    class Meta:
        verbose_name = _("review")
        verbose_name_plural = _("reviews")
        indexes = [
            models.Index(fields=["id"], condition=Q(state="due"), name="review_due"),
            models.Index(fields=["league", "generation"], name="review_taught"),
        ]

    def __str__(self) -> str:
        return str(self.game)


class LearnedRecord(models.Model):
    """A game record that a league has learned from, so that it is not learned twice."""

    base = models.ForeignKey(KnowledgeBase, models.CASCADE, related_name="learned_records", db_index=False)
    digest = models.CharField(max_length=64)  # The SHA-256 of the game's events.
    generation = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["base", "digest"], name="record_learned_once")]

    def __str__(self) -> str:
        return self.digest


class Training(models.Model):
    """One run of `evolve`. `done` is updated in the transaction that stores a generation, so a run can be resumed."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        STOPPED = "stopped", _("Stopped")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    league = models.ForeignKey("leagues.League", models.CASCADE, related_name="trainings", verbose_name=_("league"))
    games = models.PositiveIntegerField(_("games"), default=1000)
    against = models.CharField(_("opponent"), max_length=200, blank=True)
    board = models.CharField(_("board"), max_length=50, default=DEFAULT_BOARD.id)
    seed = models.BigIntegerField(_("seed"), default=0)
    # The number of games that earlier runs used from this seed's sequence; this run starts at that index.
    offset = models.PositiveBigIntegerField(default=0, editable=False)
    done = models.PositiveIntegerField(_("games played"), default=0)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.QUEUED)
    in_background = models.BooleanField(default=False, editable=False)
    # Incremented by each process that claims the run. The previous holder stops at its next checkpoint.
    lease = models.PositiveIntegerField(default=0, editable=False)
    fault = models.CharField(_("fault"), max_length=300, blank=True)
    seen_at = models.DateTimeField(_("last heard from"), default=timezone.now)

    class Meta:
        verbose_name = _("training run")
        verbose_name_plural = _("training runs")
        constraints = [models.CheckConstraint(condition=Q(done__lte=F("games")), name="training_within_its_games")]

    def __str__(self) -> str:
        return f"{self.league} · {self.done}/{self.games}"

    @staticmethod
    def get_lease_cutoff() -> datetime:
        """Return the time before which a `seen_at` value means that the lease has expired."""
        return timezone.now() - timedelta(minutes=1)
