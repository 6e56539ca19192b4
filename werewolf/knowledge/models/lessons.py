"""Written lessons: advice in words, with the counts of a randomized trial or of a topic."""

from django.db import models
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from werewolf.knowledge.estimates import Estimate, estimate_rate_difference
from werewolf.knowledge.partitions import Partition
from werewolf.knowledge.topics import load_topics

MAX_TITLE_LENGTH = 200
MAX_TEXT_LENGTH = 2000
# The number of seats needed in each trial group before a lesson can be evaluated or evicted.
MIN_TRIAL_GROUP_SIZE = 15


class Lesson(models.Model):
    class Source(models.TextChoices):
        OPERATOR = "operator", _("An operator")
        IMPORT = "import", _("An imported file")
        MODEL = "model", _("A model's review")
        PLAYER = "player", _("A player")
        AGENT = "agent", _("An outside agent")
        REVIEW = "review", _("The AI's own reviews")

    class Status(models.TextChoices):
        PENDING = "pending", _("Awaiting approval")
        WAITING = "waiting", _("Waiting for room")
        TRIAL = "trial", _("On trial")
        SETTLED = "settled", _("Trial over")
        COUNTED = "counted", _("Backed by counts")
        RETIRED = "retired", _("Retired")

    class Cause(models.TextChoices):
        OPERATOR = "operator", _("An operator retired it")
        HARM = "harm", _("Seats lost more with it")
        EVICTED = "evicted", _("It was the weakest in a full partition")

    IN_PLAY = (Status.TRIAL, Status.SETTLED, Status.COUNTED)

    league = models.ForeignKey("leagues.League", models.CASCADE, related_name="lessons", verbose_name=_("league"))
    partition = models.CharField(_("partition"), max_length=20, choices=Partition)
    title = models.CharField(_("title"), max_length=MAX_TITLE_LENGTH, blank=True)
    text = models.TextField(_("text"), max_length=MAX_TEXT_LENGTH)
    previous_versions = models.JSONField(default=list, editable=False)
    source = models.CharField(_("source"), max_length=10, choices=Source)
    author = models.ForeignKey(
        "accounts.Player", models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("author")
    )
    # The game whose reviews a model drew the lesson from.
    game = models.ForeignKey("tables.Game", models.SET_NULL, null=True, editable=False, related_name="+")
    # A key of `topics.toml`. The text of a lesson with a topic is generated from `counts`, and it has no trial.
    topic = models.CharField(max_length=40, blank=True, editable=False)
    counts = models.JSONField(default=dict, editable=False)
    moments = models.JSONField(default=list, editable=False)  # Pairs of game ID and event index, the latest first.
    status = models.CharField(_("status"), max_length=10, choices=Status)
    retired_for = models.CharField(_("retired because"), max_length=10, choices=Cause, blank=True)
    pinned = models.BooleanField(_("pinned"), default=False)
    # Trial counts: seats that received the lesson, and seats from which it was randomly withheld.
    given = models.PositiveIntegerField(default=0)
    given_wins = models.PositiveIntegerField(default=0)
    withheld = models.PositiveIntegerField(default=0)
    withheld_wins = models.PositiveIntegerField(default=0)
    worded_at = models.DateTimeField(default=timezone.now, editable=False)
    uses = models.PositiveBigIntegerField(_("uses"), default=0)
    last_used_at = models.DateTimeField(_("last used"), null=True, blank=True)
    created_at = models.DateTimeField(_("added"), default=timezone.now)

    class Meta:
        verbose_name = _("written lesson")
        verbose_name_plural = _("written lessons")
        indexes = [models.Index(fields=["league", "status", "partition"])]
        constraints = [
            models.UniqueConstraint(fields=["league", "topic"], condition=~models.Q(topic=""), name="topic_once")
        ]

    def __str__(self) -> str:
        return self.get_wording("zh" if (get_language() or "").startswith("zh") else "en")[0]

    def get_wording(self, language: str) -> tuple[str, str]:
        """Return the title and the text. Only a lesson with a topic has them in both languages."""
        if topic := load_topics().get(self.topic):
            return topic.format_title(language), topic.format_text(self.counts, language)
        return self.title, self.text

    @property
    def parameter_keys(self) -> list[str]:
        """The keys of the features and tactics that this lesson stands for."""
        return topic.parameters if (topic := load_topics().get(self.topic)) else []

    @property
    def public_id(self) -> str:
        return f"k{self.pk}"

    @property
    def in_play(self) -> bool:
        return self.status in self.IN_PLAY

    @property
    def on_trial(self) -> bool:
        return self.status == self.Status.TRIAL and not self.pinned

    @property
    def has_enough_samples(self) -> bool:
        return min(self.given, self.withheld) >= MIN_TRIAL_GROUP_SIZE

    @property
    def effect(self) -> Estimate | None:
        """The win rate with the lesson minus the win rate without it."""
        if not (self.given and self.withheld):
            return None
        return estimate_rate_difference(self.given_wins, self.given, self.withheld_wins, self.withheld)


class LessonAssignment(models.Model):
    """The IDs of the written lessons given to and withheld from a seat.

    It reveals the seat's role, so it is never displayed. The game's review counts it and deletes it.
    """

    game = models.ForeignKey("tables.Game", models.CASCADE, related_name="+")
    seat = models.PositiveSmallIntegerField()
    given = models.JSONField()
    withheld = models.JSONField()
    # The text of each lesson with a topic, by `public_id`. Reviews change the counts, but a prompt must stay the same.
    texts = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "seat"], name="unique_assignment_per_seat")]

    def __str__(self) -> str:
        return f"{self.game_id} · {self.seat}"
