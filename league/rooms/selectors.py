"""Queries on rooms: access, the host's presence, the score and the chat."""

from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count, Q
from django.utils import timezone

from league.accounts.models import Account
from league.leagues.models import League
from league.leagues.selectors import Visitor, can_play_in_league, is_banned
from league.rooms.models import Member, Message, Room
from league.tables.models import Game, Seat
from league.tables.selectors import can_play_game

HOST_ABSENCE_TIMEOUT = timedelta(minutes=2)
MAX_LISTED_MESSAGES = 50


class ScoreRow(NamedTuple):
    name: str
    win_count: int
    game_count: int


def find_room(game: Game) -> Room | None:
    """Return the room of which `game` is the current table or an earlier one."""
    return Room.objects.select_related("game__league").filter(tables__game=game).first()


def get_room_code(game: Game) -> str | None:
    """Return None unless `game` is waiting."""
    if game.status != Game.Status.WAITING:
        return None
    return Room.objects.filter(game=game).values_list("code", flat=True).first()


def find_member(visitor: Visitor, room: Room) -> Member | None:
    return room.members.filter(account=visitor).first() if isinstance(visitor, Account) else None


def needs_admission(account: Account, league: League) -> bool:
    """Whether the host must admit `account`. On a site with no open sign-up, that applies to every guest."""
    return (league.is_private or not settings.SIGN_UP_IS_OPEN) and not can_play_in_league(account, league)


def has_room_access(account: Account, game: Game) -> bool:
    """Whether membership of its room lets `account` view and play `game`."""
    members = Member.objects.filter(room__tables__game=game, account=account).exclude(status=Member.Status.REMOVED)
    if (member := members.first()) is None or is_banned(account, game.league):
        return False
    return member.is_admitted or not needs_admission(account, game.league)


def is_participant(visitor: Visitor, room: Room) -> bool:
    """Whether `visitor` is present in `room` and has access to it."""
    member = find_member(visitor, room)
    return member is not None and member.status == Member.Status.PRESENT and can_play_game(visitor, room.game)


def can_take_over(visitor: Visitor, room: Room) -> bool:
    """Whether `visitor` may become the host with no handover."""
    game = room.game
    if not isinstance(visitor, Account) or game.host_id == visitor.pk or not is_participant(visitor, room):
        return False
    if room.founder_id == visitor.pk or game.host_id is None:
        return True
    if game.status == Game.Status.RUNNING or not (room.host_seen_at or game.room_table.number > 1):
        return False
    last_activity_at = max(filter(None, [room.host_seen_at, game.created_at, game.ended_at]))
    return timezone.now() - last_activity_at > HOST_ABSENCE_TIMEOUT


def list_scores(room: Room) -> list[ScoreRow]:
    """Return the wins of each person and agent in the room's finished games, most wins first."""
    seats = Seat.objects.filter(game__in=room.tables.values("game"), bot="").exclude(result="")
    totals = seats.values("player", "player__name").annotate(
        win_count=Count("pk", filter=Q(result=Seat.Result.WON)), game_count=Count("pk")
    )
    rows = totals.order_by("-win_count", "game_count", "player").values_list("player__name", "win_count", "game_count")
    return [ScoreRow(*row) for row in rows]


def list_messages(room: Room, limit: int = MAX_LISTED_MESSAGES) -> list[Message]:
    """Return the latest messages, oldest first."""
    messages = Message.objects.filter(table__room=room).select_related("author__account").order_by("-pk")
    return list(messages[:limit])[::-1]
