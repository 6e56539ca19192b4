"""Write operations on leagues, memberships and bans."""

import secrets
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.accounts.seats import leave_unfinished_games, require_no_shared_game
from league.accounts.services import disconnect_account
from league.accounts.signals import bans_changed
from league.errors import Conflict, Forbidden, ServiceError
from league.leagues.models import Ban, League, Membership, new_invitation
from league.leagues.selectors import Rank, get_rank, get_role, require_active_league, require_not_banned, require_rank
from league.leagues.signals import blank_league_created, league_made_private, member_leaving

MAX_LEAGUES_PER_OWNER = 20
Role = Membership.Role


@transaction.atomic
def create_league(
    slug: str, name: str = "", *, owner: Account | None = None, is_blank: bool = False, **fields: Any
) -> League:
    """Create a league. One without an `owner`, as the command line creates, is managed by the operators."""
    league = League(slug=slug, name=name or slug, **fields)
    _validate_league(league)
    league.save()
    if owner:
        Membership.objects.create(league=league, account=owner, role=Role.OWNER)
    if is_blank:
        blank_league_created.send(League, league=league)
    return league


@transaction.atomic
def create_owned_league(owner: Account, name: str, *, is_private: bool, **fields: Any) -> League:
    """Call `create_league` with a slug derived from `name`, subject to MAX_LEAGUES_PER_OWNER."""
    if owner.memberships.filter(role=Role.OWNER).count() >= MAX_LEAGUES_PER_OWNER:
        raise ServiceError(
            "too_many_leagues", _("One person may own %(limit)d leagues.") % {"limit": MAX_LEAGUES_PER_OWNER}
        )
    slug = slugify(name)[:36].strip("-")
    # A private slug always has a random suffix, so a slug collision cannot reveal that the league exists.
    if is_private or not slug or League.objects.filter(slug=slug).exists():
        slug = f"{slug or 'league'}-{secrets.token_hex(4)}"
    return create_league(slug, name, owner=owner, is_private=is_private, **fields)


@transaction.atomic
def update_league(league: League, actor: Account, **fields: Any) -> None:
    require_rank(actor, league, Rank.OWNER)
    league = lock_league(league)
    was_private = league.is_private
    for name, value in fields.items():
        setattr(league, name, value)
    _validate_league(league)
    league.save(update_fields=list(fields))
    if league.is_private and not was_private:
        league_made_private.send(League, league=league)


@transaction.atomic
def update_game_settings(league: League, actor: Account, game_key: str, game_settings: dict[str, Any]) -> None:
    update_league(league, actor, game_settings={**lock_league(league).game_settings, game_key: game_settings})


def set_league_archived(league: League, actor: Account, *, is_archived: bool) -> None:
    """An archived league can be read, and takes no new game, result, season or member."""
    update_league(league, actor, archived_at=timezone.now() if is_archived else None)


def renew_invitation(league: League, actor: Account) -> None:
    """Replace the invitation code. Existing memberships are unaffected."""
    require_rank(actor, league, Rank.MODERATOR)
    league.invitation = new_invitation()
    league.save(update_fields=["invitation"])


@transaction.atomic
def join_league(league: League, account: Account, invitation: str = "") -> None:
    league = lock_league(league)
    if league.is_private and invitation != league.invitation:
        raise Forbidden("invitation_needed", _("This league can be joined only by its invitation link."))
    require_not_banned(account, league)
    require_active_league(league)
    Membership.objects.get_or_create(league=league, account=account)


@transaction.atomic
def leave_league(league: League, account: Account) -> None:
    if get_role(account, lock_league(league)) == Role.OWNER:
        raise Conflict("owner_stays", _("Make another member the owner before you leave."))
    member_leaving.send(League, league=league, account=account)
    _delete_membership(league, account)


def remove_member(league: League, account: Account, actor: Account) -> None:
    _require_authority(account, league, actor)
    if league.is_private:
        leave_unfinished_games(account, league=league)
    _delete_membership(league, account)


@transaction.atomic
def set_membership_role(league: League, account: Account, role: str, actor: Account) -> None:
    """Set the member's `role`. Setting a new owner demotes the current owner to moderator."""
    require_rank(actor, lock_league(league), Rank.OWNER)
    current_role = get_role(account, league)
    if current_role is None or role not in Role.values:
        raise ServiceError("bad_role", _("Only a member can be made owner, moderator or plain member."))
    if current_role == Role.OWNER:
        raise Conflict("owner_stays", _("Make another member the owner first."))
    if role == Role.OWNER:
        league.memberships.filter(role=Role.OWNER).update(role=Role.MODERATOR)
    league.memberships.filter(account=account).update(role=role)


@transaction.atomic
def transfer_owned_leagues(account: Account) -> None:
    """Transfer each league that `account` owns to its earliest moderator, or else its earliest member."""
    for ownership in account.memberships.filter(role=Role.OWNER):
        memberships = lock_league(ownership.league).memberships.filter(account__is_active=True).order_by("pk")
        ownership.delete()
        if successor := memberships.filter(role=Role.MODERATOR).first() or memberships.first():
            successor.role = Role.OWNER
            successor.save(update_fields=["role"])


def create_ban(league: League, account: Account, actor: Account, reason: str = "") -> None:
    _require_authority(account, league, actor)
    leave_unfinished_games(account, league=league)
    with transaction.atomic():
        _delete_membership(league, account)
        Ban.objects.update_or_create(league=league, account=account, defaults={"reason": reason})
        bans_changed.send(Account, account=account)


@transaction.atomic
def lift_ban(ban: Ban, actor: Account) -> None:
    require_rank(actor, ban.league, Rank.MODERATOR)
    ban.delete()
    bans_changed.send(Account, account=ban.account)


def lock_league(league: League) -> League:
    """Lock and reload the league's row. FOR NO KEY UPDATE does not block inserts of its games."""
    return League.objects.select_for_update(no_key=True).get(pk=league.pk)


def _validate_league(league: League) -> None:
    try:
        league.full_clean()
    except ValidationError as error:
        raise ServiceError("bad_league", " ".join(error.messages)) from None
    if league.is_open and league.is_private:
        raise ServiceError("open_stays_open", _("The open league cannot be made private."))
    if league.is_open and league.archived_at:
        raise ServiceError("open_stays_open", _("The open league cannot be archived or deleted."))


def _require_authority(account: Account, league: League, actor: Account) -> None:
    require_rank(actor, league, Rank.MODERATOR)
    if get_role(account, league) == Role.OWNER or get_rank(account, league) >= get_rank(actor, league):
        raise Forbidden("outranked", _("You cannot do that to the owner, or to someone of your own rank or above."))
    require_no_shared_game(account, actor)


@transaction.atomic
def _delete_membership(league: League, account: Account) -> None:
    lock_league(league).memberships.filter(account=account).delete()
    disconnect_account(account)
