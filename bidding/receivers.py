"""Tells a league's lobby which offers are challenges."""

from uuid import UUID

from django.dispatch import receiver

from league.leagues.models import League
from league.site.signals import challenges_requested
lazy from bidding.selectors import list_challenges


@receiver(challenges_requested)
def list_league_challenges(league: League, **_kwargs: object) -> dict[UUID, int]:
    return list_challenges(league)
