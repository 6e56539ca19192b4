"""Seasons, ladders and results. Standings and rating changes are derived from a ladder's results, in id order."""

from datetime import date, timedelta

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.ratings.skill import INITIAL_SKILL, Skill
from league.tables.game_types import GAME_TYPES

MIN_ESTABLISHED_GAMES = 10


class Season(models.Model):
    """Open from `starts_at` until `ends_at`. Its standings are immutable after `ends_at`."""

    league = models.ForeignKey("leagues.League", models.CASCADE, related_name="seasons", verbose_name=_("league"))
    name = models.CharField(_("name"), max_length=60)
    starts_at = models.DateTimeField(_("opens"))
    ends_at = models.DateTimeField(_("closes"), null=True, blank=True)

    class Meta:
        verbose_name = _("season")
        verbose_name_plural = _("seasons")
        constraints = [models.CheckConstraint(condition=Q(ends_at__gte=F("starts_at")), name="season_runs_forward")]

    def __str__(self) -> str:
        return self.name

    @property
    def last_day(self) -> date | None:
        """`ends_at` is exclusive, so a season that closes at midnight ends on the day before."""
        return timezone.localdate(self.ends_at - timedelta(microseconds=1)) if self.ends_at else None

    @property
    def has_opened(self) -> bool:
        return self.starts_at <= timezone.now()

    @property
    def has_closed(self) -> bool:
        return self.ends_at is not None and self.ends_at <= timezone.now()


class Ladder(models.Model):
    """The ratings of one game type in one league. Every rating update locks this row."""

    league = models.ForeignKey("leagues.League", models.CASCADE, related_name="ladders", db_index=False)
    kind = models.CharField(max_length=20)
    # Maps each `Result.variant` to the [rating, deviation] of the first side's advantage, in rating points.
    advantages = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "kind"], name="one_ladder_a_kind")]

    def __str__(self) -> str:
        return f"{self.league} · {GAME_TYPES[self.kind].label}"

    def get_advantages(self) -> dict[str, Skill]:
        return {variant: Skill(*values) for variant, values in self.advantages.items()}


class Result(models.Model):
    """Records that a game was rated. Ids give the rating order; the unique `game` prevents double rating."""

    game = models.OneToOneField("tables.Game", models.CASCADE, related_name="rating", verbose_name=_("game"))
    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="results", verbose_name=_("league"))
    season = models.ForeignKey(Season, models.RESTRICT, null=True, db_index=False, verbose_name=_("season"))
    # The value of `GameType.get_variant`, or blank for the game type's `default_variant`.
    variant = models.CharField(max_length=200, blank=True)
    voided_at = models.DateTimeField(_("voided"), null=True)
    voided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("voided by")
    )
    void_reason = models.CharField(_("reason"), max_length=200, blank=True)
    corrected_at = models.DateTimeField(null=True)  # The time of the latest correction of an entered game.
    # True from the time of voiding or correcting until the ladder has been recomputed.
    needs_recompute = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("rated result")
        verbose_name_plural = _("rated results")
        indexes = [
            models.Index(fields=["ladder", "id"], condition=Q(needs_recompute=True), name="result_needs_recompute")
        ]

    def __str__(self) -> str:
        return str(self.game)


class Standing(models.Model):
    """A player's leaderboard row for `season`, or the all-time row if `season` is null."""

    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="standings", db_index=False)
    season = models.ForeignKey(Season, models.CASCADE, null=True, db_index=False)
    player = models.ForeignKey("accounts.Player", models.PROTECT, related_name="standings", db_index=False)
    rating = models.FloatField(default=INITIAL_SKILL.rating)
    deviation = models.FloatField(default=INITIAL_SKILL.deviation)
    games = models.PositiveIntegerField(default=0)
    # Counts per side, in the order of `GameType.sides`.
    first_games = models.PositiveIntegerField(default=0)
    first_wins = models.PositiveIntegerField(default=0)
    second_games = models.PositiveIntegerField(default=0)
    second_wins = models.PositiveIntegerField(default=0)
    statistics = models.JSONField(default=dict)  # Sums of the `Seat.stats` counters that the game type registers.
    form = models.CharField(max_length=10, blank=True)  # W, L or D for each of the latest games, the newest last.
    roles = models.JSONField(default=dict)  # Maps each role to [seat count, win count].

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "ladder", "season"], name="one_standing_a_season"),
            models.UniqueConstraint(fields=["player", "ladder"], condition=Q(season=None), name="one_all_time"),
        ]
        # It covers the queries that rank a whole leaderboard or points table.
        indexes = [
            models.Index(
                fields=[
                    *("ladder", "season", "-rating", "player", "games", "form", "statistics"),
                    *("first_games", "first_wins", "second_games", "second_wins"),
                ],
                name="standing_board",
            )
        ]

    def __str__(self) -> str:
        return f"{self.player}: {self.rating:.0f}"

    @property
    def skill(self) -> Skill:
        return Skill(self.rating, self.deviation)

    @property
    def recent_win_count(self) -> int:
        return self.form.count("W")

    @property
    def is_provisional(self) -> bool:
        return self.games < MIN_ESTABLISHED_GAMES


class Change(models.Model):
    """The change in a player's all-time rating that one result caused."""

    result = models.ForeignKey(Result, models.CASCADE, related_name="changes", db_index=False)
    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey("accounts.Player", models.PROTECT, related_name="changes", db_index=False)
    rating = models.FloatField()
    deviation = models.FloatField()
    gain = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["result", "player"], name="one_change_a_result")]
        indexes = [models.Index(fields=["player", "ladder", "result"], name="change_history")]

    def __str__(self) -> str:
        return f"{self.gain:+.0f}"


class Exclusion(models.Model):
    """A period in which a ban keeps a player off the leaderboards of `league`, or of all leagues if that is null.

    Unlike the ban, it is kept after being lifted, for closed seasons, and after the account is deleted.
    """

    player = models.ForeignKey("accounts.Player", models.CASCADE, related_name="exclusions")
    league = models.ForeignKey("leagues.League", models.CASCADE, null=True, related_name="+")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"exclusion {self.pk}"


class UnregisteredMember(models.Model):
    """Identifies, by name, a person who plays in a league's entered games and has no account."""

    league = models.ForeignKey("leagues.League", models.CASCADE, related_name="unregistered_members", db_index=False)
    player = models.OneToOneField("accounts.Player", models.CASCADE, related_name="+")
    name_key = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "name_key"], name="one_unregistered_name")]

    def __str__(self) -> str:
        return str(self.player)


class EntryRevision(models.Model):
    """The audit log of an entered game: its first version, and each correction. The table is append-only."""

    game = models.ForeignKey("tables.Game", models.CASCADE, related_name="entry_revisions")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    reason = models.CharField(max_length=200, blank=True)  # Blank for the first version.
    winner = models.CharField(max_length=20)
    lineup = models.JSONField()  # [player id, role] for each seat, in order.
    # Identifies the content, so that a file's games are not imported twice.
    digest = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return f"revision {self.pk}"


class SidePoints(models.Model):
    """The points that a season gives for a win on `side`, and to that side's best player."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="side_points", db_index=False)
    kind = models.CharField(max_length=20)
    side = models.CharField(max_length=20)
    win = models.DecimalField(max_digits=5, decimal_places=2)
    best_player = models.DecimalField(max_digits=5, decimal_places=2)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["season", "kind", "side"], name="one_points_row_a_side")]

    def __str__(self) -> str:
        return f"points of {self.side}"


class Penalty(models.Model):
    """Points subtracted from a player's total in one season. A withdrawn penalty stays listed."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="penalties")
    kind = models.CharField(max_length=20)
    player = models.ForeignKey("accounts.Player", models.CASCADE, related_name="penalties")
    points = models.DecimalField(max_digits=5, decimal_places=2)
    reason = models.CharField(max_length=200)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(points__gt=0), name="penalty_is_positive")]

    def __str__(self) -> str:
        return f"penalty {self.pk}"


class BestPlayerVote(models.Model):
    voter = models.ForeignKey("tables.Seat", models.CASCADE, related_name="+", db_index=False)
    side = models.CharField(max_length=20)
    seat = models.ForeignKey("tables.Seat", models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["voter", "side"], name="one_best_player_vote_a_side")]

    def __str__(self) -> str:
        return f"vote {self.pk}"


class BestPlayerAward(models.Model):
    """A moderator's choice of the best player of the side of `seat`. It overrides the votes."""

    seat = models.OneToOneField("tables.Seat", models.CASCADE, related_name="+")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"award {self.pk}"


class BestPlayer(models.Model):
    """A seat that earns a season's best-player points. `update_best_players` derives it from the votes and awards."""

    seat = models.OneToOneField("tables.Seat", models.CASCADE, primary_key=True, related_name="+")
    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="+", db_index=False)
    season = models.ForeignKey(Season, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey("accounts.Player", models.CASCADE, related_name="+", db_index=False)
    side = models.CharField(max_length=20)

    class Meta:
        indexes = [models.Index(fields=["season", "ladder", "side", "player"], name="best_player_totals")]

    def __str__(self) -> str:
        return f"best player {self.pk}"
