"""Language model definitions, and the records of their calls, budgets and conversations."""

from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from league.encryption import decrypt_secret, encrypt_secret
from league.json_codec import encode_json
from werewolf.llm.client.completions import FailureCause, Usage
from werewolf.llm.client.providers import PROVIDERS, RESERVED_REQUEST_FIELDS, Endpoint

PLAYER_NAME_PREFIX = "llm:"
PRESET_HELP_TEXT = _("Blank: the provider's usual value.")
CAUSE_LABELS = {
    FailureCause.TIMEOUT: _("No answer in time"),
    FailureCause.UNREACHABLE: _("The endpoint could not be reached"),
    FailureCause.SERVER: _("The endpoint failed, or is not a chat API"),
    FailureCause.BUSY: _("The endpoint was busy"),
    FailureCause.KEY: _("The key is missing or was refused"),
    FailureCause.CREDIT: _("Out of credit or quota"),
    FailureCause.REJECTED: _("The request was refused: check the address and the model's name"),
    FailureCause.TOO_LONG: _("The prompt was too long"),
    FailureCause.PROMPT_TRUNCATED: _("The endpoint truncated the prompt"),
    FailureCause.MODERATED: _("Blocked by the provider's moderation"),
    FailureCause.CIRCUIT_OPEN: _("Not asked: the endpoint had been failing, or its queue was full"),
    FailureCause.BUDGET: _("Not asked: a budget was used up"),
    FailureCause.SWITCHED_OFF: _("Not asked: the model was switched off"),
    FailureCause.EMPTY: _("An empty answer"),
    FailureCause.TRUNCATED: _("An answer that ran too long"),
    FailureCause.UNREADABLE: _("An answer that was not JSON"),
    FailureCause.ILLEGAL: _("An illegal move"),
    FailureCause.PRIVATE_LEAK: _("Private reasoning in a speech"),
    FailureCause.INCONSISTENT: _("Words and move disagreed"),
}
MAX_KEY_LENGTH = 2000
MAX_EXTRA_FIELDS_BYTES = 2000
PROVIDER_CHOICES = [(key, preset.label) for key, preset in PROVIDERS.items()]
validate_key = RegexValidator(r"\A[!-~]+\Z", _("A key has only ASCII letters, digits and signs, and no spaces."))


# Migration 0001 imports `cause_choices` and `_validate_url` by name.
def cause_choices() -> list[tuple[str, Any]]:
    return [(cause.value, label) for cause, label in CAUSE_LABELS.items()]


def _build_range_validators(minimum: float, maximum: float) -> list:
    return [MinValueValidator(minimum), MaxValueValidator(maximum)]


def _validate_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_valid = parts.hostname and parts.port != 0 and not (parts.query or parts.fragment or "@" in parts.netloc)
    except ValueError:
        is_valid = False
    if not is_valid or parts.scheme not in ("http", "https"):
        raise ValidationError(_("Give an http or https address with no password or query, such as https://host/v1."))


def validate_extra_fields(fields: object) -> None:
    if not isinstance(fields, dict) or len(encode_json(fields)) > MAX_EXTRA_FIELDS_BYTES:
        message = _("Give a JSON object of at most %(limit)d bytes.")
        raise ValidationError(message, params={"limit": MAX_EXTRA_FIELDS_BYTES})
    if names := ", ".join(sorted(RESERVED_REQUEST_FIELDS & fields.keys())):
        raise ValidationError(_("These fields cannot be set: %(names)s."), params={"names": names})


class LanguageModel(models.Model):
    name = models.SlugField(_("name"), max_length=40, unique=True, help_text=_("Tables seat it as llm:NAME."))
    enabled = models.BooleanField(_("enabled"), default=True)
    provider = models.CharField(_("provider"), max_length=20, default="other", choices=PROVIDER_CHOICES)
    # Separate from `provider`, whose preset address would define a model after the environment stops defining one.
    environment_provider = models.CharField(
        _("provider"),
        max_length=20,
        blank=True,
        choices=PROVIDER_CHOICES,
        help_text=_("Used unless MOONTABLE_LLM_PROVIDER is set. Blank: the one whose usual address this is."),
    )
    url = models.CharField(
        _("address"), max_length=300, blank=True, validators=[_validate_url], help_text=PRESET_HELP_TEXT
    )
    model = models.CharField(_("model"), max_length=100, blank=True, help_text=_("The provider's name for it."))
    encrypted_key = models.TextField(blank=True, editable=False, serialize=False)
    extra_fields = models.JSONField(
        _("extra request fields"),
        null=True,
        blank=True,
        validators=[validate_extra_fields],
        help_text=_("A JSON object that is added to every request, for example to turn thinking off. No secrets."),
    )
    phrases_only = models.BooleanField(
        _("cheap mode"), default=False, help_text=_("The built-in player decides; the model only words its speeches.")
    )
    writes_reviews = models.BooleanField(_("reviews its games and proposes lessons"), default=True)

    context_tokens = models.PositiveIntegerField(
        _("context, in tokens"),
        null=True,
        blank=True,
        validators=_build_range_validators(2048, 2_000_000),
        help_text=PRESET_HELP_TEXT,
    )
    parallel = models.PositiveSmallIntegerField(
        _("requests at once"),
        null=True,
        blank=True,
        validators=_build_range_validators(1, 500),
        help_text=PRESET_HELP_TEXT,
    )
    seconds = models.FloatField(
        _("seconds for a request"),
        null=True,
        blank=True,
        validators=_build_range_validators(0.1, 600),
        help_text=PRESET_HELP_TEXT,
    )
    night_seconds = models.FloatField(
        _("seconds for a night's turns"),
        null=True,
        blank=True,
        validators=_build_range_validators(0.5, 120),
        help_text=_("Where people play, every night lasts as long as the models could need, whatever their roles."),
    )

    game_tokens = models.PositiveIntegerField(_("tokens for a game"), default=1_500_000)
    host_tokens = models.PositiveIntegerField(_("tokens a day for one member's tables"), default=3_000_000)
    day_tokens = models.PositiveIntegerField(_("tokens a day"), default=10_000_000)
    prompt_price = models.FloatField(
        _("price of input"), null=True, blank=True, validators=_build_range_validators(0, 1e6)
    )
    cached_price = models.FloatField(
        _("price of cached input"), null=True, blank=True, validators=_build_range_validators(0, 1e6)
    )
    completion_price = models.FloatField(
        _("price of output"), null=True, blank=True, validators=_build_range_validators(0, 1e6)
    )

    class Meta:
        verbose_name = _("model")
        verbose_name_plural = _("models")
        ordering = ["name"]

    def __str__(self) -> str:
        return PLAYER_NAME_PREFIX + self.name

    def validate_required_settings(self) -> None:
        """Separate from `clean`, because the row for the environment's model stores no `url` or `model`."""
        if missing := [name for name in ("url", "model") if not self._get_setting(name)]:
            raise ValidationError(dict.fromkeys(missing, _("This provider has no usual value, so give one.")))

    @property
    def key(self) -> str:
        """The API key, or "" if there is none or it cannot be decrypted."""
        return decrypt_secret(self.encrypted_key) or ""

    @key.setter
    def key(self, key: str) -> None:
        self.encrypted_key = encrypt_secret(key)

    @property
    def is_key_lost(self) -> bool:
        """Whether the stored key was encrypted with another encryption key, as after a restore on a new machine."""
        return decrypt_secret(self.encrypted_key) is None

    @property
    def endpoint(self) -> Endpoint:
        url = self._get_setting("url").rstrip("/").removesuffix("/chat/completions")
        limits = {name: self._get_setting(name) for name in ("context_tokens", "parallel", "seconds")}
        extra_fields_json = encode_json(self.extra_fields or {})
        return Endpoint(
            self.provider, url, self._get_setting("model"), self.key, **limits, extra_fields_json=extra_fields_json
        )

    @property
    def player_name(self) -> str:
        """The leaderboard name. It changes with `model` and `phrases_only`, so each combination is rated separately."""
        label = self.endpoint.model if self.name in self.endpoint.model else f"{self.endpoint.model} ({self.name})"
        return f"{label[:110]} + AI" if self.phrases_only else label[:120]

    @property
    def secret_seconds(self) -> float:
        """The time allowed for secret turns. It is 0 with `phrases_only`, which makes no request in those turns."""
        return 0 if self.phrases_only else self._get_setting("night_seconds")

    def compute_cost(self, usage: Usage) -> float | None:
        """Prices are per million tokens, in the operator's currency. Return None if they are not set."""
        if self.prompt_price is None or self.completion_price is None:
            return None
        cached_price = self.prompt_price if self.cached_price is None else self.cached_price
        uncached_cost = (usage.prompt - usage.cached) * self.prompt_price
        return (uncached_cost + usage.cached * cached_price + usage.completion * self.completion_price) / 1e6

    def _get_setting(self, name: str) -> Any:
        return getattr(self, name) or getattr(PROVIDERS[self.provider], name)


class Call(models.Model):
    """One model call, including its retry. It is hidden until the game ends, because it can reveal roles."""

    class Purpose(models.TextChoices):
        MOVE = "move", _("Move")
        REVIEW = "review", _("Review")
        LESSONS = "lessons", _("Lessons")

    game = models.ForeignKey("tables.Game", models.CASCADE, related_name="+", verbose_name=_("game"))
    # A copy of `game.league`, so that a league's calls are found without reading its games.
    league = models.ForeignKey("leagues.League", models.DO_NOTHING, related_name="+", db_constraint=False)
    seat = models.PositiveSmallIntegerField(_("seat"))
    model = models.CharField(_("model"), max_length=40)
    purpose = models.CharField(_("purpose"), max_length=10, choices=Purpose)
    requests = models.PositiveSmallIntegerField(_("requests"))
    prompt_tokens = models.PositiveIntegerField(_("input tokens"))
    cached_tokens = models.PositiveIntegerField(_("cached tokens"))
    completion_tokens = models.PositiveIntegerField(_("output tokens"))
    seconds = models.FloatField(_("seconds"))
    cost = models.FloatField(_("cost"), null=True)
    problem = models.CharField(_("first problem"), max_length=15, blank=True, choices=cause_choices)
    fallback = models.CharField(_("gave up because"), max_length=15, blank=True, choices=cause_choices)
    at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        verbose_name = _("model call")
        verbose_name_plural = _("model calls")

    def __str__(self) -> str:
        return f"{self.purpose} of seat {self.seat}"


class BudgetCounter(models.Model):
    """The tokens spent or reserved against one budget. It includes running games, so it is never displayed."""

    pk = models.CompositePrimaryKey("model", "scope")
    model = models.CharField(max_length=40)
    scope = models.CharField(max_length=60)
    tokens = models.BigIntegerField(default=0)
    opened_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.model} {self.scope}"


class Transcript(models.Model):
    """A seat's conversation, stored until its review so that another process can continue from the same prefix."""

    pk = models.CompositePrimaryKey("game", "seat")
    game = models.ForeignKey("tables.Game", models.CASCADE, related_name="+", db_index=False)
    seat = models.PositiveSmallIntegerField()
    turn = models.PositiveIntegerField()
    move = models.JSONField()
    conversation = models.JSONField()

    def __str__(self) -> str:
        return f"transcript of seat {self.seat}"


class PostGameReviewTask(models.Model):
    """A finished game that its model seats have yet to review. Deleted when the lessons have been extracted."""

    game = models.OneToOneField("tables.Game", models.CASCADE, primary_key=True, related_name="+")
    leased_until = models.FloatField(default=0)
    tries = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"post-game review of {self.pk}"
