"""Queries for accounts and one-time links."""

from django.db.models import CharField, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from league.accounts.hashing import hash_secret
from league.accounts.models import Account, OneTimeLink
from league.errors import NotFound
from league.prepared_queries import prepare_query


def find_account_by_token(token: str) -> Account | None:
    """Return the active account that owns `token`, with its player, in one query."""
    return _query_token_account(hash_secret(token))


@prepare_query(CharField())
def _query_token_account(token_digest: str) -> QuerySet[Account]:
    return list_token_accounts(token_digest).select_related("player")


def list_token_accounts(token_digest: str) -> QuerySet[Account]:
    """Return the active account, if any, that owns the token."""
    return Account.objects.filter(tokens__digest=token_digest, is_active=True)


def list_controlled_accounts(account: Account) -> QuerySet[Account]:
    """Return `account` and the agents that it owns."""
    return Account.objects.filter(Q(pk=account.pk) | Q(owner=account))


def list_human_operators() -> QuerySet[Account]:
    """Return the active human superusers. Agents are excluded: they have no password for the admin."""
    return Account.objects.filter(is_superuser=True, is_staff=True, is_active=True, is_agent=False)


def get_valid_link(secret: str, *purposes: str) -> OneTimeLink:
    links = OneTimeLink.objects.filter(digest=hash_secret(secret), purpose__in=purposes, expires_at__gt=timezone.now())
    link = links.exclude(account__is_active=False).first()
    if link is None or (link.purpose == OneTimeLink.Purpose.FIRST_OPERATOR and list_human_operators().exists()):
        raise NotFound("link_spent", _("This link has been used or has expired. Ask an operator for a new one."))
    return link
