"""Opening and locking a room."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from league.accounts.models import Account
from league.rooms.codes import assign_code
from league.rooms.models import Member, Room, RoomTable
from league.rooms.selectors import find_room
from league.tables.models import Game
from league.tables.services import edit_game

# Counted from the last table that an account, not a guest, asked for.
ROOM_LIFETIME = timedelta(hours=24)


@transaction.atomic
def open_room(game: Game, *, is_rated: bool, follows_head_count: bool = False, is_variant_chosen: bool = False) -> Room:
    """Create a room whose first table is `game`, and whose members are its host and seated accounts."""
    room = Room(
        game=game,
        founder_id=game.host_id,
        follows_head_count=follows_head_count,
        is_variant_chosen=is_variant_chosen,
        is_rated=is_rated,
        expires_at=timezone.now() + ROOM_LIFETIME,
    )
    assign_code(room)
    RoomTable.objects.create(game=game, room=room, number=1)
    seated_ids = Account.objects.filter(player__seats__game=game).values_list("pk", flat=True)
    Member.objects.bulk_create(Member(room=room, account_id=pk) for pk in {*seated_ids, game.host_id} if pk)
    return room


def get_or_open_room(game: Game) -> Room:
    if room := find_room(game):
        return room
    with transaction.atomic():
        Game.objects.select_for_update().get(pk=game.pk)
        return find_room(game) or open_room(game, is_rated=game.rated)


@contextmanager
def lock_room(room: Room) -> Iterator[Room]:
    """Yield a current copy of `room`, and save it on exit."""
    with transaction.atomic():
        room = Room.objects.select_for_update().get(pk=room.pk)
        yield room
        room.save()


@contextmanager
def edit_current_game(locked_room: Room) -> Iterator[Game]:
    with edit_game(locked_room.game_id) as game:
        locked_room.game = game
        yield game
