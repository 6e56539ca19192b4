"""Creates the open league in a new database, and transfers the leagues of an account that is being deleted."""

from django.dispatch import receiver

from league.accounts.models import Account
from league.accounts.signals import account_deleting
from league.database_setup import database_created
from league.leagues.models import OPEN_SLUG, League
lazy from league.leagues.services import transfer_owned_leagues


@receiver(database_created)
def create_open_league(**_kwargs: object) -> None:
    League.objects.create(slug=OPEN_SLUG, name="Open league", rates_instant=True)


@receiver(account_deleting)
def transfer_leagues_on_deletion(account: Account, **_kwargs: object) -> None:
    transfer_owned_leagues(account)
