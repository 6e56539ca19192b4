"""Prevents account moderation from being used to influence a running game or to view its secrets."""

from django.dispatch import receiver
from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.accounts.signals import account_moderating, playing_status_requested, reset_link_creating
from league.errors import Forbidden
from league.tables.models import Game
lazy from league.moderation.services import has_secrets_permission, list_staked_games, write_audit_entry
lazy from league.tables.selectors import has_stake


def _list_running_games(account: Account) -> list[Game]:
    return [game for game in list_staked_games(account) if game.status == Game.Status.RUNNING]


@receiver(playing_status_requested)
def has_running_game(account: Account, **_kwargs: object) -> bool:
    return bool(_list_running_games(account))


@receiver(account_moderating)
def reject_actor_in_same_game(account: Account, actor: Account, **_kwargs: object) -> None:
    if any(has_stake(actor, game) for game in _list_running_games(account)):
        raise Forbidden("same_table", _("You are at a table with this player. Wait until that game is over."))


@receiver(reset_link_creating)
def authorize_and_audit_reset_link(account: Account, actor: Account, **_kwargs: object) -> None:
    """A reset link exposes everything that `account` can view, so the rules for viewing secrets apply to it."""
    if account.is_staff and has_running_game(actor):
        raise Forbidden("playing", _("You cannot do that to an operator while you are in a game."))
    for game in _list_running_games(account):
        if not has_secrets_permission(actor):
            detail = _("This player is in a game, so that takes the permission to see a running game's secrets.")
            raise Forbidden("may_not_see_secrets", detail)
        write_audit_entry(actor, game, _("Made a password reset link for %(name)s.") % {"name": account.username})
