"""The seats of a room's waiting table: who has which, and how many there are."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.errors import Conflict, Forbidden, ServiceError
from league.rooms.models import Room
from league.rooms.services.lifecycle import edit_current_game, lock_room
from league.tables import services as tables
from league.tables.errors import NotHost
from league.tables.game_types import get_game_type
from league.tables.models import Game, Seat


def seat_account(account: Account, room: Room, game: Game) -> int:
    """Seat `account` at the locked, waiting `game`, and start it if nobody else is expected."""
    seats, player_id = list(game.seats.all()), account.player.pk
    had_reservation = any(seat.reserved_for_id == player_id for seat in seats)
    if room.follows_head_count and all(seat.holder_id not in (None, player_id) for seat in seats):
        fit_seat_count(room, game, len(seats) + 1)
    number = tables.take_open_seat(account, game)
    if room.follows_head_count:
        is_complete = had_reservation and not game.seats.filter(reserved_for__isnull=False).exists()
    else:
        is_complete = not game.seats.filter(player=None).exists()
    if is_complete:
        tables.fill_and_start(game)
    return number


def unseat_account(account: Account, room: Room, game: Game) -> None:
    """Free the seat or the reservation of `account` at the locked, waiting `game`."""
    had_seat = any(seat.holder_id == account.player.pk for seat in game.seats.all())
    tables.vacate_seat(account, game)
    if had_seat and not game.over:
        drop_open_seats(room, game, 1)


def drop_open_seats(room: Room, game: Game, seat_count: int) -> None:
    if seat_count and room.follows_head_count and not room.is_variant_chosen:
        fit_seat_count(room, game, game.seats.count() - seat_count)


def fit_seat_count(room: Room, game: Game, min_seat_count: int) -> None:
    """Change to the smallest default variant with `min_seat_count` seats. Do nothing if none is large enough."""
    variants = get_game_type(game).list_variants()
    if variant := next((variant for variant in variants if variant.seat_count >= min_seat_count), None):
        room.is_variant_chosen = False
        _change_variant(room, game, variant.key, variant.seat_count)


def choose_variant(account: Account, room: Room, key: str) -> None:
    """An empty `key` selects the variant that fits the head count."""
    with lock_room(room) as room, edit_current_game(room) as game:
        if game.host_id != account.pk:
            raise NotHost
        _require_waiting(game)
        head_count = sum(bool(seat.holder_id) for seat in game.seats.all())
        variant = next((variant for variant in get_game_type(game).list_variants() if variant.key == key), None)
        if not room.follows_head_count or (key and (variant is None or variant.seat_count < head_count)):
            raise ServiceError("bad_variant", _("This table cannot change to that board."))
        if variant:
            room.is_variant_chosen = True
            _change_variant(room, game, variant.key, variant.seat_count)
        else:
            fit_seat_count(room, game, head_count)


def move_player(account: Account, room: Room, player_id: int, number: int) -> None:
    """Move a person to seat `number`. People move themselves to an open seat; the host can swap any two."""
    with lock_room(room) as room, edit_current_game(room) as game:
        is_host = game.host_id == account.pk
        if not is_host and player_id != account.player.pk:
            raise NotHost
        _require_waiting(game)
        if room.follows_head_count and number > game.seats.count():
            fit_seat_count(room, game, number)
        seats = list(game.seats.order_by("number"))
        source = next((seat for seat in seats if seat.holder_id == player_id and not seat.bot), None)
        if source is None:
            raise Conflict("no_seat", _("That person has no seat at this table."))
        if not 1 <= number <= len(seats):
            raise ServiceError("no_such_seat", _("This table has no seat %(seat)d.") % {"seat": number})
        target = seats[number - 1]
        if not is_host and target.holder_id not in (None, player_id) and not target.bot:
            raise Forbidden("seat_taken", _("That seat is taken. The host can swap two people."))
        seats[source.number - 1], seats[number - 1] = target, source
        _replace_seats(game, seats)


def _require_waiting(game: Game) -> None:
    if game.status != Game.Status.WAITING:
        raise Conflict("already_started", _("Seats can change only before a game starts."))


def _change_variant(room: Room, game: Game, key: str, seat_count: int) -> None:
    """Open seats are dropped from the end, so that as few people as possible get a new number."""
    seats, game_type = list(game.seats.order_by("number")), get_game_type(game)
    open_seats = [seat for seat in reversed(seats) if not seat.holder_id]
    dropped_seats = open_seats[: max(0, len(seats) - seat_count)]
    added_seats = [Seat(game=game) for _number in range(len(seats), seat_count)]
    _replace_seats(game, [seat for seat in seats if seat not in dropped_seats] + added_seats)
    game_type.apply_variant(game, key)
    game.rated = room.is_rated and game_type.allows_rating(game)


def _replace_seats(game: Game, seats: Sequence[Seat]) -> None:
    """The rows are inserted again, because renumbering them in place would violate `seat_once` midway."""
    game.seats.all().delete()
    for number, seat in enumerate(seats, 1):
        seat.pk, seat.number = None, number
    Seat.objects.bulk_create(seats)
