"""Operations on an account's games. Games belong to a higher layer, so each one is dispatched as a signal."""

from django.db.models import Model

from league.accounts.models import Account
from league.accounts.signals import access_revoking, account_moderating, playing_status_requested


def is_playing(account: Account) -> bool:
    """Whether `account`, its owner or one of their agents has a seat in a running game."""
    return any(response for _receiver, response in playing_status_requested.send(Account, account=account))


def require_no_shared_game(account: Account, actor: Account) -> None:
    """Raise Forbidden if both are in one running game, whose result `actor` could influence by moderating."""
    account_moderating.send(Account, account=account, actor=actor)


def leave_unfinished_games(account: Account, league: Model | None = None) -> None:
    """Remove `account` and its agents from unfinished games, in `league` or in all. Call it outside a transaction."""
    access_revoking.send(Account, account=account, league=league)
