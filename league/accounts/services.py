"""Write operations on accounts, API tokens and one-time links."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse, reverse_lazy
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from league.accounts.hashing import hash_secret
from league.accounts.models import Account, ApiToken, OneTimeLink, Player
from league.accounts.reserved_names import DELETED_PLAYER_NAME
from league.accounts.seats import leave_unfinished_games, require_no_shared_game
from league.accounts.selectors import list_controlled_accounts, list_human_operators
from league.accounts.signals import account_deleting, account_disconnected, bans_changed, reset_link_creating
from league.errors import Conflict, Forbidden, ServiceError
from league.idempotency.keys import IdempotencyKey, derive_secret
from league.idempotency.services import run_once

MAX_AGENTS_PER_OWNER = 20
MAX_TOKENS_PER_ACCOUNT = 20
LINK_LIFETIMES = {
    OneTimeLink.Purpose.FIRST_OPERATOR: timedelta(days=7),
    OneTimeLink.Purpose.SIGN_UP: timedelta(days=14),
    OneTimeLink.Purpose.RESET: timedelta(days=2),
}


def create_account(
    name: str,
    password: str | None = None,
    *,
    agent: bool = False,
    owner: Account | None = None,
    operator: bool = False,
    language: str = "",
) -> Account:
    """Create an account and its player. Without a `password` it can authenticate only with tokens."""
    account = Account.objects.build_user(
        name, password, is_agent=agent or owner is not None, owner=owner, language=language
    )
    return Account.objects.save_new_user(account, operator=operator)


def sign_up(
    name: str,
    password: str,
    language: str,
    link: OneTimeLink | None = None,
    key: IdempotencyKey | None = None,
    guest: Account | None = None,
) -> Account | None:
    """Create a person's account, consuming `link` and `guest` if given. Return None if `key` has already created it."""
    account = Account.objects.build_user(name, password, language=language)
    is_first_operator = link is not None and link.purpose == OneTimeLink.Purpose.FIRST_OPERATOR

    @transaction.atomic
    def save_account() -> int:
        if link:
            _consume_link(link)
        if is_first_operator:  # Each server start created a link.
            OneTimeLink.objects.filter(purpose=OneTimeLink.Purpose.FIRST_OPERATOR).delete()
        if guest:
            return Account.objects.replace_guest(guest, account, operator=is_first_operator).pk
        return Account.objects.save_new_user(account, operator=is_first_operator).pk

    run_once(key, save_account)
    return account if account.pk else None


def create_agent(owner: Account, name: str) -> Account:
    return _save_agent(owner, _build_agent(owner, name))


def create_agent_with_token(owner: Account, name: str, key: IdempotencyKey | None = None) -> str:
    """Create an agent, and return its first token."""
    agent, token = _build_agent(owner, name), _derive_token(key)
    run_once(key, lambda: _store_token(_save_agent(owner, agent), token).pk)
    return token


def _build_agent(owner: Account, name: str) -> Account:
    return Account.objects.build_user(name, None, is_agent=True, owner=owner)


def _save_agent(owner: Account, agent: Account) -> Account:
    if owner.agents.count() >= MAX_AGENTS_PER_OWNER:
        raise ServiceError(
            "too_many_agents", _("One person may own %(limit)d agents.") % {"limit": MAX_AGENTS_PER_OWNER}
        )
    return Account.objects.save_new_user(agent)


@transaction.atomic
def promote_to_operator(account: Account) -> None:
    account.grant_operator_permissions()


def set_account_language(account: Account, language: str) -> None:
    account.language = language
    account.save(update_fields=["language"])


def set_password(
    account: Account,
    password: str,
    *,
    revoke_agent_tokens: bool = False,
    link: OneTimeLink | None = None,
    key: IdempotencyKey | None = None,
) -> None:
    """Set the password, consuming the reset `link` if given. Sessions opened with the old one become invalid."""
    account.set_password(password)  # Hashing is slow, so it precedes the transaction.

    @transaction.atomic
    def save_password() -> int:
        if link:
            _consume_link(link)
        if revoke_agent_tokens:
            ApiToken.objects.filter(account__owner=account).delete()
        account.save(update_fields=["password"])
        return account.pk

    run_once(key, save_password)


def revoke_credentials(account: Account) -> None:
    """Delete the account's API tokens and reset links, and close its WebSockets."""
    account.tokens.all().delete()
    OneTimeLink.objects.filter(account=account).delete()
    disconnect_account(account)


def ban_account(account: Account, actor: Account) -> None:
    """Deactivate `account` and its agents, and remove them from their unfinished games."""
    _require_authority(account, actor)
    _require_other_operator(account)
    leave_unfinished_games(account)
    with transaction.atomic():
        list_controlled_accounts(account).update(is_active=False)
        bans_changed.send(Account, account=account)
        disconnect_account(account)


def unban_account(account: Account, actor: Account) -> None:
    _require_authority(account, actor)
    if Account.objects.filter(agents=account, is_active=False).exists():
        raise Conflict("owner_banned", _("This agent's owner is banned. Lift that ban instead."))
    with transaction.atomic():
        list_controlled_accounts(account).update(is_active=True)
        bans_changed.send(Account, account=account)


def delete_account(account: Account, actor: Account) -> None:
    """Delete `account` and its agents. Their players are anonymised, so games and ratings stay valid."""
    if actor.pk not in (account.pk, account.owner_id):
        _require_authority(account, actor)
    _require_other_operator(account)
    leave_unfinished_games(account)
    with transaction.atomic():
        disconnect_account(account)
        for deleted_account in list_controlled_accounts(account).order_by("-is_agent"):
            _anonymize_and_delete(deleted_account)


def _anonymize_and_delete(account: Account) -> None:
    player = account.player
    account_deleting.send(Account, account=account, player=player)
    player.name = DELETED_PLAYER_NAME % player.pk
    player.save(update_fields=["name"])
    account.delete()


def disconnect_account(account: Account) -> None:
    """Close the WebSockets of `account` and its agents, which forces them to authenticate again."""
    for account_id in list_controlled_accounts(account).values_list("pk", flat=True):
        account_disconnected.send(Account, account_id=account_id)


def _require_authority(account: Account, actor: Account) -> None:
    if not (actor.is_superuser if account.is_staff else actor.is_staff):
        raise Forbidden("outranked", _("That takes an operator, and a superuser if it is done to an operator."))
    require_no_shared_game(account, actor)


def _require_other_operator(account: Account) -> None:
    if list(list_human_operators().values_list("pk", flat=True)[:2]) == [account.pk]:
        raise Conflict("last_operator", _("This is the site's only operator. Make another one first."))


def get_or_create_ai_player(key: str, name: str, kind: str = Player.Kind.AI) -> Player:
    """Return the player that holds the ratings of the AI generation or model `key`."""
    return Player.objects.get_or_create(key=key, defaults={"name": name, "kind": kind})[0]


def create_token(account: Account, label: str = "") -> str:
    """Return a new API token. Only its digest is stored, so it cannot be read again."""
    token = _derive_token(None)
    _store_token(account, token, label)
    return token


def create_token_within_limit(account: Account, label: str, key: IdempotencyKey | None = None) -> str:
    """Like `create_token`, but subject to MAX_TOKENS_PER_ACCOUNT. The command line has no such limit."""
    token = _derive_token(key)

    def store_within_limit() -> int:
        if account.tokens.count() >= MAX_TOKENS_PER_ACCOUNT:
            detail = _("An account may hold %(limit)d tokens. Revoke one first.")
            raise ServiceError("too_many_tokens", detail % {"limit": MAX_TOKENS_PER_ACCOUNT})
        return _store_token(account, token, label).pk

    run_once(key, store_within_limit)
    return token


def _derive_token(key: IdempotencyKey | None) -> str:
    return f"mt_{derive_secret(key, 'token')}"


def _store_token(account: Account, token: str, label: str = "") -> ApiToken:
    return ApiToken.objects.create(account=account, label=label, hint=token[:8], digest=hash_secret(token))


@transaction.atomic
def revoke_token(token: ApiToken) -> None:
    token.delete()
    disconnect_account(token.account)


def create_first_operator_link() -> str | Promise | None:
    """Return the URL path of a link that creates the first operator, or None if an operator exists.

    The path is lazy, because the server calls this before it has imported the URL configuration.
    """
    if list_human_operators().exists():
        return None
    return reverse_lazy("sign-up-by-link", args=[_create_link(OneTimeLink.Purpose.FIRST_OPERATOR)])


def create_sign_up_link(key: IdempotencyKey | None = None) -> str:
    return reverse("sign-up-by-link", args=[_create_link(OneTimeLink.Purpose.SIGN_UP, key=key)])


@transaction.atomic
def create_reset_link(account: Account, actor: Account, key: IdempotencyKey | None = None) -> str:
    """Return the URL path of a password reset link, and delete the account's earlier links."""
    if account.is_agent:
        raise ServiceError("agent_has_no_password", _("An agent signs in with tokens, not with a password."))
    _require_authority(account, actor)  # The link gives full access to the account.
    reset_link_creating.send(Account, account=account, actor=actor)
    return reverse("password-reset", args=[_create_link(OneTimeLink.Purpose.RESET, account, key)])


def _create_link(
    purpose: OneTimeLink.Purpose, account: Account | None = None, key: IdempotencyKey | None = None
) -> str:
    """Return the secret of a new link, which replaces the earlier links of `account`.

    A repeated `key` returns the same secret, for as long as that link is unused.
    """
    if key and account:  # One request can create links for several accounts.
        key = key.create_subkey(account.pk)
    secret, now = derive_secret(key, "link"), timezone.now()

    def store_link() -> int:
        OneTimeLink.objects.filter(expires_at__lte=now).delete()
        if account:
            OneTimeLink.objects.filter(account=account).delete()
        expires_at = now + LINK_LIFETIMES[purpose]
        return OneTimeLink.objects.create(
            purpose=purpose, account=account, digest=hash_secret(secret), expires_at=expires_at
        ).pk

    is_valid = OneTimeLink.objects.filter(pk=run_once(key, store_link)).exists()
    return secret if is_valid else _create_link(purpose, account)


def _consume_link(link: OneTimeLink) -> None:
    deleted_count, _counts_by_model = OneTimeLink.objects.filter(pk=link.pk).delete()
    if not deleted_count:
        raise Conflict("link_spent", _("This link has just been used."))
