"""Entering and leaving a room, and what its host can do to its members."""

from contextlib import suppress
from datetime import timedelta
from itertools import count

from django.utils import timezone
from django.utils.translation import gettext as _

from league.accounts.guests import create_guest, rename_guest
from league.accounts.models import Account, Player
from league.accounts.names import MAX_NAME_LENGTH, are_names_confusable
from league.accounts.services import disconnect_account
from league.errors import Conflict, Forbidden, NotFound
from league.leagues.selectors import can_play_in_league, require_active_league, require_not_banned
from league.rooms.models import Member, Room
from league.rooms.selectors import can_take_over, find_member, find_room, is_participant
from league.rooms.services.lifecycle import edit_current_game, lock_room
from league.rooms.services.seating import seat_account, unseat_account
from league.tables import services as tables
from league.tables.errors import NotHost
from league.tables.models import Game
from league.tables.selectors import can_play_game, get_seat_number, require_seat_number

MAX_PRESENT_MEMBERS = 40
HOST_PRESENCE_INTERVAL = timedelta(seconds=30)


def enter_as_guest(name: str, room: Room, language: str = "") -> Account:
    with lock_room(room) as room:
        if any(are_names_confusable(name, player.name) for player in _list_players(room)):
            raise Conflict("name_taken", _("Someone in this room has that name. Add an initial or a number."))
        guest = create_guest(name, language)
        _enter_locked_room(guest, room)
    return guest


def enter_room(account: Account, room: Room) -> None:
    """Take a seat now if that is possible, and otherwise when the host admits `account` or a seat is free."""
    with lock_room(room) as room:
        _enter_locked_room(account, room)


def join_table(account: Account, game: Game) -> int:
    """Like `tables.join_game`, but subject to the rules of the game's room."""
    if (room := find_room(game)) is None:
        return tables.join_game(account, game)
    with lock_room(room) as room:
        if room.game_id == game.pk:
            with edit_current_game(room) as game:
                if game.status == Game.Status.WAITING:
                    tables.require_can_join(account, game)
                    add_member(account, room)
                    return seat_account(account, room, game)
    return tables.join_game(account, game)


def leave_table(account: Account, game: Game) -> None:
    """Like `tables.leave_game`, but leaving a waiting table also leaves its room."""
    if game.status == Game.Status.WAITING and (room := find_room(game)):
        if game.host_id != account.pk:
            require_seat_number(account, game)
        leave_room(account, room)
    else:
        tables.leave_game(account, game)


def leave_room(account: Account, room: Room) -> None:
    with lock_room(room) as room:
        room.members.filter(account=account, status=Member.Status.PRESENT).update(
            status=Member.Status.LEFT, is_queued=False
        )
        _release_seat(account, room)


def add_member(account: Account, room: Room) -> Member:
    """Make `account` a present member of the locked `room`."""
    member = find_member(account, room)
    if member and member.status == Member.Status.REMOVED:
        raise Forbidden("removed", _("The host has removed you from this room."))
    if member is None or member.status != Member.Status.PRESENT:
        if room.members.filter(status=Member.Status.PRESENT).count() >= MAX_PRESENT_MEMBERS:
            raise Conflict("room_full", _("A room holds at most %(limit)d people.") % {"limit": MAX_PRESENT_MEMBERS})
        present = {"status": Member.Status.PRESENT}
        member = Member.objects.update_or_create(room=room, account=account, defaults=present)[0]
    _resolve_name_conflict(account, room)
    return member


def admit_member(account: Account, room: Room, player_id: int) -> None:
    """Admit someone who asked to enter, or who was removed."""
    with lock_room(room) as room:
        member = _get_member_for_host(account, room, player_id)
        if not can_play_in_league(account, room.game.league):
            raise Forbidden("members_only", _("Only a host who plays in this league can let someone in."))
        member.is_admitted = True
        if member.status == Member.Status.REMOVED:
            member.status, member.is_queued = Member.Status.PRESENT, True
        member.save()
        seat_queued_members(room)


def remove_member(account: Account, room: Room, player_id: int) -> None:
    with lock_room(room) as room:
        member = _get_member_for_host(account, room, player_id)
        if member.account_id in (account.pk, room.founder_id):
            raise Forbidden("may_not_remove", _("You cannot remove yourself, or whoever opened the room."))
        with edit_current_game(room) as game:
            if game.status == Game.Status.RUNNING and get_seat_number(member.account, game):
                raise Conflict("already_started", _("Seats can change only before a game starts."))
        member.status, member.is_admitted, member.is_queued = Member.Status.REMOVED, False, False
        member.save()
        _release_seat(member.account, room)
        disconnect_account(member.account)


def hand_over_room(account: Account, room: Room, player_id: int) -> None:
    with lock_room(room) as room:
        member = _get_member_for_host(account, room, player_id)
        if not is_participant(member.account, room):
            raise _create_no_member_error()
        _set_host(member.account, room)


def take_over_room(account: Account, room: Room) -> None:
    with lock_room(room) as room:
        if room.game.host_id != account.pk and not can_take_over(account, room):
            raise Conflict("host_present", _("The host is still here."))
        _set_host(account, room)


def record_host_presence(room: Room) -> None:
    now = timezone.now()
    if room.host_seen_at is None or now - room.host_seen_at > HOST_PRESENCE_INTERVAL:
        Room.objects.filter(pk=room.pk).update(host_seen_at=now)


def seat_queued_members(room: Room) -> None:
    """Give the free seats of the locked `room` to queued members, in their order of arrival."""
    for member in room.members.filter(is_queued=True).select_related("account__player").order_by("pk"):
        if room.game.status == Game.Status.WAITING and can_play_game(member.account, room.game):
            with suppress(Conflict), edit_current_game(room) as game:  # No seat is open.
                if game.status == Game.Status.WAITING:
                    seat_account(member.account, room, game)
                    room.members.filter(pk=member.pk).update(is_queued=False)


def _enter_locked_room(account: Account, room: Room) -> None:
    require_not_banned(account, room.game.league)
    require_active_league(room.game.league)
    member = add_member(account, room)
    member.is_queued = room.game.over or not get_seat_number(account, room.game)
    member.save()
    seat_queued_members(room)


def _release_seat(account: Account, room: Room) -> None:
    if room.game.status == Game.Status.WAITING:
        with edit_current_game(room) as game:
            if game.status == Game.Status.WAITING:
                unseat_account(account, room, game)
        seat_queued_members(room)


def _set_host(account: Account, room: Room) -> None:
    with edit_current_game(room) as game:
        game.host, room.host_seen_at = account, timezone.now()


def _get_member_for_host(account: Account, room: Room, player_id: int) -> Member:
    if room.game.host_id != account.pk or not can_play_game(account, room.game):
        raise NotHost
    if member := room.members.filter(account__player=player_id).select_related("account__player").first():
        return member
    raise _create_no_member_error()


def _create_no_member_error() -> NotFound:
    return NotFound("no_such_member", _("That person is not in this room."))


def _list_players(room: Room) -> list[Player]:
    """Members who have left are included: they can return, and their names stay in the score."""
    return list(Player.objects.filter(account__room_memberships__room=room).select_related("account"))


def _resolve_name_conflict(account: Account, room: Room) -> None:
    """If `account` and another member have one name, append a number to that of the guest among them."""
    name, others = account.player.name, [player for player in _list_players(room) if player.pk != account.player.pk]
    namesake = next((player.account for player in others if are_names_confusable(name, player.name)), None)
    guest = account if account.is_guest else namesake
    if namesake and guest and guest.is_guest:
        candidates = (f"{guest.player.name[: MAX_NAME_LENGTH - 4]} {number}" for number in count(2))
        taken_names = [name, *(player.name for player in others)]
        rename_guest(
            guest, next(new for new in candidates if not any(are_names_confusable(new, n) for n in taken_names))
        )
