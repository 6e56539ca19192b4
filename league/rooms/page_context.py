"""What a room's page shows to one visitor. It holds nothing from a game's deal or step log."""

from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest

from league.accounts.models import Account, Player
from league.rooms import selectors
from league.rooms.models import Member, Message, Room
from league.tables.game_types import Variant, get_game_type
from league.tables.models import Game
from league.tables.selectors import can_play_game, can_view_game, has_outsider


@dataclass(frozen=True)
class SeatRow:
    number: int
    name: str = ""
    # Null for an AI seat and an open one.
    account: Account | None = None
    is_reserved: bool = False


class RoomPage:
    def __init__(self, request: HttpRequest, room: Room) -> None:
        self.room, self.game, self.game_type = room, room.game, get_game_type(room.game)
        self.account = request.user if isinstance(request.user, Account) else None
        self.member = selectors.find_member(self.account, room)
        self.can_view = can_view_game(self.account, self.game)
        self.is_participant = selectors.is_participant(self.account, room)
        self.is_host = self.is_participant and self.game.host_id == request.user.pk
        self.is_waiting = self.game.status == Game.Status.WAITING
        self.is_running = self.game.status == Game.Status.RUNNING

    @cached_property
    def seats(self) -> list[SeatRow]:
        names, rows = self.game_type.get_seat_names(self.game), []
        for seat in self.game.seats.select_related("player__account", "reserved_for__account").order_by("number"):
            holder = seat.player or seat.reserved_for
            name = names.get(str(seat.number)) or str(holder or "")
            rows.append(SeatRow(seat.number, name, holder.account if holder else None, bool(seat.reserved_for)))
        return rows

    @cached_property
    def own_seat(self) -> SeatRow | None:
        """It may be only reserved."""
        return next((seat for seat in self.seats if self.account and seat.account == self.account), None)

    @property
    def is_seated(self) -> bool:
        return self.own_seat is not None and not self.own_seat.is_reserved

    @property
    def extra_seats(self) -> list[SeatRow]:
        """The seats that the table would add for someone who chose one."""
        max_seat_count = self.variants[-1].seat_count if self.room.follows_head_count else 0
        return [SeatRow(number) for number in range(len(self.seats) + 1, max_seat_count + 1)]

    @property
    def seat_numbers(self) -> range:
        return range(1, len(self.seats) + len(self.extra_seats) + 1)

    @cached_property
    def variants(self) -> list[Variant]:
        """The variants that have a seat for everyone."""
        head_count = sum(bool(seat.name) for seat in self.seats)
        return [variant for variant in self.game_type.list_variants() if variant.seat_count >= head_count]

    @property
    def variant_key(self) -> str:
        return self.game_type.get_variant(self.game) if self.room.is_variant_chosen else ""

    @cached_property
    def variant_text(self) -> tuple[str, str]:
        return self.game_type.describe_variant(self.game)

    @cached_property
    def open_seat_count(self) -> int:
        return sum(not seat.name or seat.is_reserved for seat in self.seats)

    @property
    def has_reservations(self) -> bool:
        return any(seat.is_reserved for seat in self.seats)

    @property
    def is_rated(self) -> bool:
        accounts = [seat.account for seat in self.seats if seat.account]
        return self.game.rated and not has_outsider(self.game.league, accounts)

    @property
    def standing(self) -> str:
        """The visitor's relation to the room."""
        if self.member is None or self.member.status == Member.Status.LEFT:
            return "outside"
        if self.member.status == Member.Status.REMOVED:
            return "removed"
        if not self.is_participant:
            return "pending"
        return "queued" if self.member.is_queued else "inside"

    @property
    def can_take_over(self) -> bool:
        return selectors.can_take_over(self.account, self.room)

    @cached_property
    def unseated_players(self) -> dict[str, list[Player]]:
        """For the host: the other members with no seat, by `pending`, `queued` and `removed`."""
        groups: dict[str, list[Player]] = {"pending": [], "queued": [], "removed": []}
        members = self.room.members.filter(is_queued=True) | self.room.members.filter(status=Member.Status.REMOVED)
        for member in members.select_related("account__player").order_by("pk"):
            if member.status == Member.Status.REMOVED:
                groups["removed"].append(member.account.player)
            else:
                groups["queued" if can_play_game(member.account, self.game) else "pending"].append(
                    member.account.player
                )
        return groups

    @cached_property
    def scores(self) -> list[selectors.ScoreRow]:
        return selectors.list_scores(self.room)

    @cached_property
    def messages(self) -> list[Message]:
        return selectors.list_messages(self.room)
