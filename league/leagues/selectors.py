"""Permission queries: who can view, play in and moderate a league. An agent inherits its owner's access."""

from enum import IntEnum

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, IntegerField, OuterRef, Q, QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.errors import Conflict, Forbidden, NotFound
from league.leagues.models import Ban, League, Membership
from league.prepared_queries import prepare_query

type Visitor = Account | AnonymousUser | None


class Rank(IntEnum):
    NON_MEMBER = 0
    MEMBER = 1
    MODERATOR = 2
    OWNER = 3
    OPERATOR = 4


def _get_active_account(visitor: Visitor) -> Account | None:
    """A guest has no rights in a league: it gets access to games only from their room."""
    return visitor if isinstance(visitor, Account) and visitor.is_active and not visitor.is_guest else None


def _list_bans(account_id: int, person_id: int) -> QuerySet[Ban]:
    return Ban.objects.filter(Q(account=account_id) | Q(account=person_id))


def _list_memberships(account_id: int, person_id: int) -> QuerySet[Membership]:
    memberships = Membership.objects.filter(Q(account=account_id) | Q(account=person_id))
    return memberships.exclude(league__in=_list_bans(account_id, person_id).values("league"))


@prepare_query(IntegerField(), IntegerField(), IntegerField())
def _query_ban(league_id: int, account_id: int, person_id: int) -> QuerySet[Ban]:
    return _list_bans(account_id, person_id).filter(league=league_id).only("pk")


def list_playable_leagues(account_id: int, person_id: int) -> QuerySet[League]:
    """The account must be active, and not a guest."""
    has_ban = Exists(_list_bans(account_id, person_id).filter(league=OuterRef("pk")))
    has_membership = Exists(_list_memberships(account_id, person_id).filter(league=OuterRef("pk")))
    return League.objects.filter(Q(~has_ban, is_private=False) | Q(has_membership, is_private=True))


@prepare_query(IntegerField(), IntegerField(), IntegerField())
def _query_playable_league(league_id: int, account_id: int, person_id: int) -> QuerySet[League]:
    return list_playable_leagues(account_id, person_id).filter(pk=league_id).only("pk")


def list_visible_leagues(visitor: Visitor) -> QuerySet[League]:
    account = _get_active_account(visitor)
    if account is None:
        return League.objects.filter(is_private=False)
    if account.is_staff:
        return League.objects.all()
    memberships = _list_memberships(account.pk, account.person_id)
    return League.objects.filter(Q(is_private=False) | Q(pk__in=memberships.values("league")))


def can_view_league(visitor: Visitor, league: League) -> bool:
    account = _get_active_account(visitor)
    return not league.is_private or (account is not None and (account.is_staff or can_play_in_league(account, league)))


def get_visible_league(visitor: Visitor, slug: str) -> League:
    """Raises the same NotFound for a league that is hidden from `visitor` and one that does not exist."""
    league = list_visible_leagues(visitor).filter(slug=slug).first() if slug.isprintable() else None
    if league is None:
        raise NotFound("no_such_league", _("There is no such league."))
    return league


def is_banned(account: Account, league: League) -> bool:
    return _query_ban(league.pk, account.pk, account.person_id) is not None


def require_not_banned(account: Account, league: League) -> None:
    if is_banned(account, league):
        raise Forbidden("banned", _("You are banned from this league."))


def require_active_league(league: League) -> None:
    if league.archived_at:
        raise Conflict("league_archived", _("This league is archived. Its owner can restore it in Settings."))


def can_play_in_league(visitor: Visitor, league: League) -> bool:
    account = _get_active_account(visitor)
    return account is not None and _query_playable_league(league.pk, account.pk, account.person_id) is not None


def get_role(visitor: Visitor, league: League) -> str | None:
    account = _get_active_account(visitor)
    if account is None:
        return None
    return league.memberships.filter(account=account).values_list("role", flat=True).first()


def get_rank(visitor: Visitor, league: League) -> Rank:
    account = _get_active_account(visitor)
    if account is not None and account.is_staff:
        return Rank.OPERATOR
    role = get_role(account, league)
    return Rank[role.upper()] if role else Rank.NON_MEMBER


def can_moderate_league(visitor: Visitor, league: League) -> bool:
    return get_rank(visitor, league) >= Rank.MODERATOR


def require_rank(visitor: Visitor, league: League, minimum_rank: Rank) -> None:
    if get_rank(visitor, league) < minimum_rank:
        if minimum_rank == Rank.OWNER:
            raise Forbidden("owner_only", _("Only the league's owner can do that."))
        raise Forbidden("moderators_only", _("Only the league's moderators can do that."))


def get_league_by_invitation(invitation: str) -> League:
    league = League.objects.filter(invitation=invitation).first()
    if league is None:
        raise NotFound("no_such_invitation", _("This invitation no longer works. Ask for a new link."))
    return league


def get_default_table_language(league: League) -> str:
    """Return the request's language for the open league, and `league.language` for any other."""
    return (get_language() or "en")[:2] if league.is_open else league.language
