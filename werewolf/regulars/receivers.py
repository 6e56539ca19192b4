"""Adds the memory of a player to the export of their account, and deletes it with the account."""

from django.dispatch import receiver

from league.accounts.models import Account
from league.accounts.signals import account_deleting
from league.site.signals import account_exporting
from werewolf.regulars.selectors import has_opted_out, list_own_memories
from werewolf.regulars.services import forget_habits


@receiver(account_exporting)
def export_habits(account: Account, **_kwargs: object) -> dict[str, object]:
    memories = list_own_memories(account).values("league__slug", "habits", "history", "updated_at")
    return {"habits": list(memories), "habits_turned_off": has_opted_out(account)}


@receiver(account_deleting)
def delete_habits(account: Account, **_kwargs: object) -> None:
    forget_habits(account)
