"""Expiry of offers. Acceptance starts the turn timer, so an old offer would make its absent creator forfeit."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext_noop

from bidding.game_type import BIDDING
from bidding.services import close_offer
from league.periodic_jobs import periodic_job
from league.tables.models import Game

OFFER_LIFETIME = timedelta(minutes=30)


@periodic_job(every_seconds=60)
def close_stale_offers() -> None:
    offers = Game.objects.filter(kind=BIDDING.key, status=Game.Status.WAITING)
    for game in offers.filter(created_at__lt=timezone.now() - OFFER_LIFETIME):
        close_offer(game, gettext_noop("Nobody accepted in time."))
