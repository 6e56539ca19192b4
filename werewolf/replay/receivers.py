"""Adds a player's reviews to the export of their account."""

from django.db.models import F
from django.dispatch import receiver

from league.accounts.models import Account
from league.site.signals import account_exporting
from league.tables.models import Game
from werewolf.knowledge.models import Remark


@receiver(account_exporting)
def export_reviews(account: Account, **_kwargs: object) -> dict[str, object]:
    remarks = Remark.objects.filter(game__seats__player=account.player, game__seats__number=F("seat"))
    remarks = remarks.exclude(game__status__in=Game.UNFINISHED).order_by("pk")
    return {
        "reviews": list(remarks.filter(kind=Remark.Kind.REVIEW).values("game", "text")),
        "reasoning": list(remarks.filter(kind=Remark.Kind.REASONING).values("game", "turn", "text")),
    }
