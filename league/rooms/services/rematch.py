"""A room's next table."""

from django.utils import timezone
from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.errors import Conflict
from league.rooms.codes import assign_code
from league.rooms.models import Member, Room, RoomTable
from league.rooms.services.lifecycle import ROOM_LIFETIME, edit_current_game, get_or_open_room, lock_room
from league.rooms.services.membership import add_member, seat_queued_members
from league.rooms.services.seating import drop_open_seats, seat_account
from league.tables import services as tables
from league.tables.errors import NotSeated
from league.tables.game_types import get_game_type
from league.tables.models import Game, Seat
from league.tables.selectors import can_play_game, get_seat_number


def request_rematch(account: Account, game: Game) -> Game:
    """Return the table that follows `game` in its room, creating it if necessary, and seat `account` as before."""
    if not game.over:
        raise Conflict("game_not_over", _("A rematch is possible only after the game has ended."))
    had_seat = bool(get_seat_number(account, game))
    if not had_seat and game.host_id != account.pk:
        raise NotSeated
    tables.require_can_join(account, game)
    with lock_room(get_or_open_room(game)) as room:
        add_member(account, room)
        if room.game_id == game.pk:
            _open_next_table(account, room)
        next_game_id = room.tables.get(number=room.tables.get(game=game).number + 1).game_id
        if room.game_id == next_game_id and room.game.status == Game.Status.WAITING and had_seat:
            with edit_current_game(room) as next_game:
                if next_game.status == Game.Status.WAITING:
                    seat_account(account, room, next_game)
    return Game.objects.get(pk=next_game_id)


def _open_next_table(account: Account, room: Room) -> None:
    previous_game, game_type = room.game, get_game_type(room.game)
    _renew_room(account, room)
    tables.require_table_quota(account)
    absent_ids = set(room.members.exclude(status=Member.Status.PRESENT).values_list("account", flat=True))

    def is_expected(person: Account | None) -> bool:
        return person is not None and person.pk not in absent_ids and can_play_game(person, previous_game)

    game = Game(
        kind=previous_game.kind,
        league=previous_game.league,
        host=previous_game.host if is_expected(previous_game.host) else account,
        language=previous_game.language,
        options=previous_game.options,
        rated=room.is_rated,
    )
    seats, departure_count = [], 0
    for previous_seat in previous_game.seats.select_related("player__account").order_by("number"):
        seats.append(seat := Seat(number=previous_seat.number))
        if previous_seat.bot:
            if not room.follows_head_count:  # Otherwise it stays open until the start, for late-comers.
                seat.bot, seat.personality = previous_seat.bot, previous_seat.personality
        elif previous_seat.player and is_expected(previous_seat.player.account):
            seat.reserved_for = previous_seat.player
        elif previous_seat.player:
            departure_count += 1
    game_type.prepare_rematch(game, [seat for seat in seats if seat.bot])
    game.rated = game.rated and game_type.allows_rating(game)
    tables.save_new_game(game, seats)
    RoomTable.objects.create(game=game, room=room, number=previous_game.room_table.number + 1)
    room.game = game
    if departure_count:
        with edit_current_game(room) as game:
            drop_open_seats(room, game, departure_count)
    seat_queued_members(room)


def _renew_room(account: Account, room: Room) -> None:
    """Guests cannot extend a room's lifetime, or they could play indefinitely with no account."""
    if not account.is_guest:
        room.expires_at = timezone.now() + ROOM_LIFETIME
    elif room.expires_at <= timezone.now():
        raise Conflict("room_expired", _("This room has closed. Someone with an account can open it again."))
    if room.code is None:
        assign_code(room)
