"""Game lists for a lobby. They hold only public information: no phase, turn or move time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from django.db.models import CharField, Count, IntegerField, OuterRef, QuerySet, Subquery
from django.urls import reverse
from django.utils import timezone

from league.accounts.models import Account
from league.leagues.models import League
from league.leagues.selectors import Visitor, can_view_league
from league.prepared_queries import prepare_list_query
from league.tables.game_type_info import GameTypeInfo
from league.tables.models import Game, Seat

MAX_LISTED_GAMES = 12
MAX_LISTED_RESULTS = 5


@dataclass(frozen=True)
class GameListing:
    game: Game
    free_seats: int = 0

    @property
    def game_type(self) -> GameTypeInfo:
        return self.game.game_type

    @property
    def url(self) -> str:
        route = self.game_type.replay_route if self.game.status == Game.Status.FINISHED else self.game_type.table_route
        return reverse(route, kwargs={"game_id": self.game.pk})

    @property
    def timestamp(self) -> datetime:
        return self.game.ended_at or self.game.created_at

    @property
    def is_recent(self) -> bool:
        return timezone.now() - self.timestamp < timedelta(minutes=1)

    @property
    def winner(self) -> str:
        return str(self.game_type.sides.get(self.game.winner, ""))


def list_own_games(visitor: Visitor) -> list[GameListing]:
    """Return the unfinished games in which `visitor` has a seat, across all visible leagues."""
    games = _query_own_games(visitor.pk) if isinstance(visitor, Account) else []
    return _build_listings(game for game in games if can_view_league(visitor, game.league))


def list_lobby_games(visitor: Visitor, league: League) -> dict[str, list[GameListing]]:
    own_games = list_own_games(visitor)
    own_ids = {listing.game.pk for listing in own_games}
    game_lists = {"own_games": own_games, "finished": _build_listings(_query_finished_games(league.pk))}
    for status in Game.UNFINISHED:
        games = _query_unfinished_games(league.pk, status)
        game_lists[status] = _build_listings(game for game in games if game.pk not in own_ids)
    return game_lists


# These queries are compiled once, because every open lobby polls them.
@prepare_list_query(IntegerField())
def _query_own_games(account_id: int) -> QuerySet[Game]:
    seats = Seat.objects.filter(game__in=Game.objects.filter(status__in=Game.UNFINISHED), player__account=account_id)
    return _add_listing_fields(Game.objects.filter(pk__in=seats.values("game"))).order_by("-created_at")


@prepare_list_query(IntegerField(), CharField())
def _query_unfinished_games(league_id: int, status: str) -> QuerySet[Game]:
    games = Game.objects.filter(league=league_id, status=status, fault="").order_by("-created_at")
    # The visitor's own games, at most `MAX_LISTED_GAMES`, are removed afterwards.
    latest_games = Game.objects.filter(pk__in=games.values("pk")[: 2 * MAX_LISTED_GAMES])
    return _add_listing_fields(latest_games).order_by("-created_at")


@prepare_list_query(IntegerField())
def _query_finished_games(league_id: int) -> QuerySet[Game]:
    games = Game.objects.filter(league=league_id, status=Game.Status.FINISHED).order_by("-ended_at")
    return _add_listing_fields(games)[:MAX_LISTED_RESULTS]


def _add_listing_fields(games: QuerySet[Game]) -> QuerySet[Game]:
    free_seat_counts = (
        Seat.objects.filter(game=OuterRef("pk"), player=None, reserved_for=None)
        .values("game")
        .annotate(n=Count("pk"))
        .values("n")
    )
    games = games.select_related("league", "host__player").defer("deal", "options")
    return games.annotate(free_seat_count=Subquery(free_seat_counts))


def _build_listings(games: Iterable[Any]) -> list[GameListing]:
    return [GameListing(game, game.free_seat_count or 0) for game in islice(games, MAX_LISTED_GAMES)]
