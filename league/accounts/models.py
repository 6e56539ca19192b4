"""An Account authenticates. A Player holds seats and ratings, and is kept when its account is deleted."""

import re
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import Permission, PermissionsMixin
from django.db import IntegrityError, models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.accounts.names import MAX_NAME_LENGTH, get_name_key, get_name_skeleton, normalize_name
from league.accounts.reserved_names import require_unreserved_name, reserve_names
from league.accounts.signals import password_changed
from league.errors import Conflict, ServiceError


class AccountManager(BaseUserManager["Account"]):
    def get_by_natural_key(self, username: str | None) -> Account:
        """Return the account named `username`, ignoring case and Unicode normalisation."""
        try:
            return self.get(name_key=get_name_key(username or ""))
        except ServiceError:
            raise self.model.DoesNotExist from None

    def build_user(self, name: str, password: str | None, **fields: Any) -> Account:
        """Return an unsaved account for `save_new_user`. It hashes `password`, so call it outside any transaction."""
        name = normalize_name(name)
        require_unreserved_name(name)
        account = self.model(
            username=name, name_key=get_name_key(name), name_skeleton=get_name_skeleton(name), **fields
        )
        account.set_password(password)
        return account

    def save_new_user(self, account: Account, *, operator: bool = False) -> Account:
        """Save `account` and its player. Raises Conflict if its name is taken or confusable with a taken name."""
        try:
            with transaction.atomic():
                account.save()
                kind = Player.Kind.AGENT if account.is_agent else Player.Kind.PERSON
                Player.objects.update_or_create(account=account, defaults={"name": account.username, "kind": kind})
                if operator:
                    account.grant_operator_permissions()
        except IntegrityError:
            raise Conflict("name_taken", gettext("That name is taken, or looks too much like one that is.")) from None
        return account

    def replace_guest(self, guest: Account, account: Account, *, operator: bool = False) -> Account:
        """Save the new `account` in the row of `guest`, so that it keeps the guest's player and games."""
        if self.select_for_update().filter(pk=guest.pk, is_guest=True).first():
            account.pk = guest.pk
        return self.save_new_user(account, operator=operator)

    def create_superuser(self, username: str, password: str | None = None, **_fields: Any) -> Account:
        """Called by Django's `createsuperuser` command."""
        return self.save_new_user(self.build_user(username, password), operator=True)


class Account(AbstractBaseUser, PermissionsMixin):
    username = models.CharField(_("name"), max_length=MAX_NAME_LENGTH, unique=True)
    name_key = models.TextField(unique=True, editable=False)
    name_skeleton = models.TextField(unique=True, editable=False)
    is_agent = models.BooleanField(_("agent"), default=False)
    # A guest has no password and a random username. See `league.accounts.guests`.
    is_guest = models.BooleanField(_("guest"), default=False, editable=False)
    owner = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="agents", verbose_name=_("owner")
    )
    language = models.CharField(_("language"), max_length=10, choices=settings.LANGUAGES, blank=True)
    is_staff = models.BooleanField(_("operator"), default=False)
    is_active = models.BooleanField(_("active"), default=True)
    created_at = models.DateTimeField(_("joined"), default=timezone.now, editable=False)

    objects: ClassVar[AccountManager] = AccountManager()

    USERNAME_FIELD = "username"

    class Meta:
        verbose_name = _("account")
        verbose_name_plural = _("accounts")

    def save(self, **options: Any) -> None:
        """Send `password_changed` here, because Django's admin and `changepassword` command bypass the services."""
        # Django sets `_password` in `set_password`, but not when it only upgrades a hash.
        is_password_new = self._password is not None and not self._state.adding  # type: ignore[attr-defined]
        with transaction.atomic(savepoint=False):
            super().save(**options)
            if is_password_new:
                password_changed.send(Account, account=self)

    @property
    def person_id(self) -> int:
        """The owner's id for an owned agent; otherwise the account's own id."""
        return self.owner_id or self.pk

    def grant_operator_permissions(self) -> None:
        """Set the staff and superuser flags, and grant `view_secrets`, which superuser status does not imply."""
        self.is_staff = self.is_superuser = True
        self.save(update_fields=["is_staff", "is_superuser"])
        self.user_permissions.add(Permission.objects.get(content_type__app_label="tables", codename="view_secrets"))


class Player(models.Model):
    class Kind(models.TextChoices):
        PERSON = "person", _("Person")
        AGENT = "agent", _("Agent")
        MODEL = "model", _("Model")
        AI = "ai", _("Built-in AI")

    name = models.CharField(_("name"), max_length=120)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    account = models.OneToOneField(
        Account, models.SET_NULL, null=True, blank=True, related_name="player", verbose_name=_("account")
    )
    key = models.CharField(max_length=200, unique=True, null=True, blank=True, editable=False)
    # True for a person who has no account, and is known only from results that a moderator entered.
    is_unregistered = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")

    def __str__(self) -> str:
        """A generated name, such as `League AI 30+`, is stored in English and translated here."""
        if self.account_id or self.is_unregistered or self.kind == self.Kind.MODEL:
            return self.name
        number = re.search(r"\d+", self.name)
        return gettext(self.name.replace(number[0], "%s", 1)) % number[0] if number else gettext(self.name)

    def get_absolute_url(self) -> str:
        return reverse("player-detail", args=[self.pk])


@reserve_names
def list_ai_player_names() -> list[object]:
    """Include the players of deleted or disabled models, which stay on the leaderboards."""
    return [Player.Kind.AI.label, *Player.objects.filter(key__isnull=False).values_list("name", flat=True).distinct()]


class ApiToken(models.Model):
    """Only the token's SHA-256 `digest` is stored. `hint` is its prefix, for identification."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="tokens", verbose_name=_("account"))
    label = models.CharField(_("label"), max_length=60, blank=True)
    hint = models.CharField(_("starts with"), max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("made"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    def __str__(self) -> str:
        return f"{self.hint}…"


class OneTimeLink(models.Model):
    """A single-use secret URL, used instead of e-mail verification. It is deleted on use."""

    class Purpose(models.TextChoices):
        FIRST_OPERATOR = "first-operator", _("First operator")
        SIGN_UP = "sign-up", _("Invitation to sign up")
        RESET = "reset", _("Password reset")

    purpose = models.CharField(_("purpose"), max_length=20, choices=Purpose)
    account = models.ForeignKey(Account, models.CASCADE, null=True, blank=True, verbose_name=_("account"))
    digest = models.CharField(max_length=64, unique=True, editable=False)
    expires_at = models.DateTimeField(_("expires"))

    class Meta:
        verbose_name = _("one-time link")
        verbose_name_plural = _("one-time links")

    def __str__(self) -> str:
        return str(self.get_purpose_display())


class Attempt(models.Model):
    """One attempt counted against a rate limit. It is stored in the database so that all processes share it."""

    key = models.CharField(max_length=64)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["key", "expires_at"])]

    def __str__(self) -> str:
        return self.key
