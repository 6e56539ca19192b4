"""The `token` command."""

from typing import Any

from django.core.management.base import CommandParser

from league.accounts.models import Account
from league.accounts.services import create_account, create_token, promote_to_operator
from league.commands import Command as BaseCommand
from league.errors import Forbidden


class Command(BaseCommand):
    help = "Print a new API token, making an agent account if there is none of that name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="The account's name.")
        parser.add_argument("--operator", action="store_true", help="Also make the account an operator.")

    def run(self, **options: Any) -> dict[str, Any]:
        try:
            account = Account.objects.get_by_natural_key(options["name"])
        except Account.DoesNotExist:
            account = create_account(options["name"], agent=True)
        if not account.is_active:
            raise Forbidden("banned", f"{account} is banned from the site, so a token would not work.")
        if options["operator"]:
            promote_to_operator(account)
        return {"token": create_token(account), "name": account.username, "operator": account.is_staff}

    def describe(self, result: dict[str, Any]) -> str:
        return result["token"]
