"""Periodic jobs that release room codes and delete old messages and unused guests."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from league.accounts.models import Account, Player
from league.accounts.services import delete_account
from league.periodic_jobs import periodic_job
from league.rooms.models import Message, Room
from league.tables.models import Game, Seat

MESSAGE_RETENTION = timedelta(days=30)
UNUSED_GUEST_LIFETIME = timedelta(days=1)
MAX_GUESTS_PER_RUN = 100


@periodic_job(every_seconds=3600)
def expire_rooms() -> None:
    now = timezone.now()
    expired_rooms = Room.objects.filter(expires_at__lt=now, code__isnull=False)
    expired_rooms.exclude(game__status__in=Game.UNFINISHED).update(code=None)
    Message.objects.filter(created_at__lt=now - MESSAGE_RETENTION).delete()


@periodic_job(every_seconds=3600)
def delete_expired_guests() -> bool:
    """A guest who has played is kept as long as the session cookie, which is the only way to reach it."""
    now, seats = timezone.now(), Seat.objects.filter(player__account=OuterRef("pk"))
    is_unused = Q(last_login__lt=now - UNUSED_GUEST_LIFETIME) & ~Exists(seats.filter(game__started_at__isnull=False))
    is_unreachable = Q(last_login__lt=now - timedelta(seconds=settings.SESSION_COOKIE_AGE))
    is_playing = Exists(seats.filter(game__status__in=Game.UNFINISHED))
    guests = list(Account.objects.filter(is_unused | is_unreachable, ~is_playing, is_guest=True)[:MAX_GUESTS_PER_RUN])
    for guest in guests:
        player_id = guest.player.pk
        delete_account(guest, actor=guest)
        Player.objects.filter(pk=player_id, seats=None).delete()
    return len(guests) == MAX_GUESTS_PER_RUN
