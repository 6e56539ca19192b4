"""Queries for seasons and player history, restricted to the leagues that the visitor can view."""

from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from league.accounts.models import Account, Player
from league.errors import NotFound
from league.leagues.selectors import Visitor, list_visible_leagues
from league.ratings.models import Change, EntryRevision, Season, Standing
from league.ratings.skill import Skill
from league.tables.models import Game, Seat
from league.tables.selectors import list_staked_seats


def list_open_seasons(timestamp: datetime) -> QuerySet[Season]:
    return Season.objects.filter(starts_at__lte=timestamp).exclude(ends_at__lte=timestamp)


def get_visible_player(visitor: Visitor, pk: int) -> Player:
    """An AI's or an unregistered player's name can reveal a private league, so `visitor` must see one of its games."""
    player = Player.objects.select_related("account__owner__player").filter(pk=pk).first()
    if player is None or (
        (player.key or player.is_unregistered)
        and not player.seats.filter(game__league__in=_list_visible_league_ids(visitor)).exists()
    ):
        raise NotFound("no_such_player", _("There is no such player."))
    return player


def list_player_standings(player: Player, visitor: Visitor) -> QuerySet[Standing]:
    """Return the player's all-time standings, by descending game count."""
    standings = player.standings.filter(season=None, ladder__league__in=_list_visible_league_ids(visitor))
    return standings.select_related("ladder__league").order_by("-games", "pk")


def list_skill_history(standing: Standing, limit: int) -> list[Skill]:
    changes = Change.objects.filter(player=standing.player_id, ladder=standing.ladder_id)
    return [Skill(*row) for row in changes.order_by("-result").values_list("rating", "deviation")[:limit]][::-1]


def list_open_season_standings(player: Player) -> QuerySet[Standing]:
    return player.standings.filter(season__in=list_open_seasons(timezone.now())).select_related("season")


def list_played_seats(player: Player, visitor: Visitor) -> QuerySet[Seat]:
    """Return the player's first seat in each game, annotated with the rating `gain`. An AI can hold several seats.

    A seat's role, side and result are blank until its game ends, so this reveals no secret.
    """
    gain = Change.objects.filter(result__game=OuterRef("game"), player=player).values("gain")
    earlier_seats = Seat.objects.filter(game=OuterRef("game"), player=player, number__lt=OuterRef("number"))
    seats = player.seats.filter(~Exists(earlier_seats), game__league__in=_list_visible_league_ids(visitor))
    seats = seats.select_related("game__league", "game__rating").defer("game__deal", "game__options")
    return seats.annotate(gain=Subquery(gain))


def list_voidable_games(account: Account) -> QuerySet[Game]:
    """Return the games in which `account` has no stake, and those whose result it entered."""
    is_staked = Exists(list_staked_seats(account).filter(game=OuterRef("pk")))
    is_entered_by_account = Exists(EntryRevision.objects.filter(game=OuterRef("pk"), author=account, reason=""))
    return Game.objects.filter(~is_staked | is_entered_by_account)


def get_game_season(game: Game) -> Season | None:
    return Season.objects.filter(result__game=game).first()


def _list_visible_league_ids(visitor: Visitor) -> QuerySet:
    return list_visible_leagues(visitor).values("pk")
