"""Write operations on ratings and seasons."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, partial, reduce
from operator import or_
from uuid import UUID

from django.db import transaction
from django.db.models import CharField, DateTimeField, IntegerField, Q, QuerySet, UUIDField
from django.utils import timezone
from django.utils.translation import gettext as _

from league.accounts.models import Account
from league.bulk_writes import save_instances
from league.errors import Conflict, Forbidden, ServiceError
from league.leagues.models import League
from league.leagues.selectors import Rank, require_active_league, require_rank
from league.leagues.services import lock_league
from league.prepared_queries import prepare_list_query, prepare_query
from league.ratings.models import BestPlayer, Ladder, Result, Season, Standing
from league.ratings.recompute import recompute_ladder
from league.ratings.selectors import list_open_seasons, list_voidable_games
from league.ratings.signals import game_voided
from league.ratings.standings_updater import StandingsUpdater, list_unrated_players
from league.tables.game_types import GAME_TYPES, GameType, get_game_type
from league.tables.models import Game
from league.tables.signals import GameWithSeats

# A ladder with more results is recomputed by the worker instead of during the request.
MAX_SYNCHRONOUS_RECOMPUTE_RESULTS = 1000
MAX_REASON_LENGTH = 200
_STANDING_UPDATE_FIELDS = tuple(
    field.name for field in Standing._meta.fields if not (field.primary_key or field.is_relation)
)


@transaction.atomic(savepoint=False)
def rate_games(finished_games: Sequence[GameWithSeats]) -> None:
    """Rate the games inside the transaction that finishes them."""
    games_by_ladder: defaultdict[tuple[int, str], list[tuple[GameWithSeats, str]]] = defaultdict(list)
    for finished_game in finished_games:
        game = finished_game.game
        if game.rated and game.status == Game.Status.FINISHED:
            games_by_ladder[game.league_id, game.kind].append((finished_game, get_game_type(game).get_variant(game)))
    for league_id, kind in sorted(games_by_ladder):  # A fixed lock order prevents deadlock between processes.
        create_results(league_id, GAME_TYPES[kind], games_by_ladder[league_id, kind])


def get_stored_variant(game_type: GameType, variant: str) -> str:
    return "" if variant == game_type.default_variant else variant


def create_results(league_id: int, game_type: GameType, games: Sequence[tuple[GameWithSeats, str]]) -> None:
    """Add `games`, each with its variant, to the league's ladder of `game_type`. Call this inside a transaction."""
    ladder = _lock_existing_ladder(league_id, game_type.key)
    ladder = ladder or Ladder.objects.select_for_update().get_or_create(league_id=league_id, kind=game_type.key)[0]
    find_season = cache(partial(_find_open_season, league_id))
    results, standings, seats_by_game = [], [], {}
    for (game, seats), variant in games:
        if _find_result(game.pk):
            continue
        season = find_season(game.ended_at or timezone.now())
        season_id, variant = season.pk if season else None, get_stored_variant(game_type, variant)
        results.append(Result(game_id=game.pk, ladder_id=ladder.pk, season_id=season_id, variant=variant))
        player_ids = {seat.player_id for seat in seats}
        standings += _prepare_standings_query(len(player_ids))(ladder.pk, season_id, *player_ids)
        seats_by_game[game.pk] = seats
    Result.objects.bulk_create(results)

    updater = StandingsUpdater(ladder, ladder.get_advantages(), standings)
    unrated_players, changes = list_unrated_players(seats_by_game), []
    for result in results:
        game_id = result.game_id
        changes += updater.apply_result(result, result.season_id, seats_by_game[game_id], unrated_players[game_id])
    save_instances(changes)
    save_instances(list(updater.standings.values()), _STANDING_UPDATE_FIELDS)
    updater.save_advantages()


# A game is rated on the writer thread, where every table waits for it.
@prepare_query(IntegerField(), CharField())
def _lock_existing_ladder(league_id: int, kind: str) -> QuerySet[Ladder]:
    return Ladder.objects.select_for_update().filter(league=league_id, kind=kind)


@prepare_query(UUIDField())
def _find_result(game_id: UUID) -> QuerySet[Result]:
    return Result.objects.filter(game=game_id)


@prepare_query(IntegerField(), DateTimeField())
def _find_open_season(league_id: int, timestamp: datetime) -> QuerySet[Season]:
    return list_open_seasons(timestamp).filter(league=league_id).order_by("pk")


@cache
def _prepare_standings_query(player_count: int) -> Callable[..., list[Standing]]:
    @prepare_list_query(*[IntegerField()] * (2 + player_count))
    def list_standings(ladder_id: int, season_id: int | None, *player_ids: int) -> QuerySet[Standing]:
        is_player = reduce(or_, (Q(player=player_id) for player_id in player_ids))  # `in` rejects placeholders.
        return Standing.objects.filter(is_player, Q(season=None) | Q(season=season_id), ladder=ladder_id)

    return list_standings


def parse_reason(reason: str) -> str:
    reason = reason.replace("\u3000", " ").strip()
    if not 0 < len(reason) <= MAX_REASON_LENGTH or not reason.isprintable():
        raise ServiceError(
            "bad_reason", _("Give a reason, on one line of up to %(n)d characters.") % {"n": MAX_REASON_LENGTH}
        )
    return reason


def require_voidable(game: Game, actor: Account) -> None:
    if not list_voidable_games(actor).filter(pk=game.pk).exists():
        raise Forbidden("seated", _("You cannot void a game that you or your agent played in."))


def void_game(game: Game, actor: Account, reason: str) -> None:
    """Exclude `game` from the ratings and recompute its ladder. Closed seasons are unchanged."""
    require_rank(actor, game.league, Rank.MODERATOR)
    require_voidable(game, actor)
    reason = parse_reason(reason)
    with transaction.atomic():
        ladder = lock_ladder(game)
        voided_count = Result.objects.filter(game=game, voided_at=None).update(
            voided_at=timezone.now(), voided_by=actor, void_reason=reason, needs_recompute=True
        )
        if ladder is None or not voided_count:
            raise Conflict("not_rated", _("This game was never rated, or is void already."))
        BestPlayer.objects.filter(seat__game=game).exclude(season__ends_at__lte=timezone.now()).delete()
    game_voided.send(Game, game=game)
    recompute_if_small(ladder)


def lock_ladder(game: Game) -> Ladder | None:
    return Ladder.objects.select_for_update().filter(pk__in=Result.objects.filter(game=game).values("ladder")).first()


def require_unclosed_season(season: Season | None) -> None:
    if season and season.has_closed:
        detail = _("The season “%(name)s” is closed, and its standings are final.")
        raise Conflict("season_closed", detail % {"name": season.name})


def recompute_if_small(ladder: Ladder) -> None:
    if ladder.results.count() <= MAX_SYNCHRONOUS_RECOMPUTE_RESULTS:
        recompute_ladder(ladder)


@transaction.atomic
def create_season(
    league: League, actor: Account, name: str, starts_at: datetime | None = None, ends_at: datetime | None = None
) -> Season:
    """Create a season. A past `starts_at` is clamped to now, so finished games never change season."""
    require_rank(actor, league, Rank.MODERATOR)
    lock_league(league)
    require_active_league(league)
    if _get_season_key(name) in map(_get_season_key, league.seasons.values_list("name", flat=True)):
        raise Conflict("season_name_taken", _("This league already has a season named “%(name)s”.") % {"name": name})
    now = timezone.now()
    starts_at = max(starts_at or now, now)
    if ends_at is not None and ends_at <= starts_at:
        raise ServiceError("season_backwards", _("A season must close in the future, and after it opens."))
    overlapping_seasons = league.seasons.exclude(ends_at__lte=starts_at)
    if overlapping := (overlapping_seasons.filter(starts_at__lt=ends_at) if ends_at else overlapping_seasons).first():
        raise Conflict("season_overlaps", _("That would overlap the season “%(name)s”.") % {"name": overlapping.name})
    return league.seasons.create(name=name, starts_at=starts_at, ends_at=ends_at)


def _get_season_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def close_season(season: Season, actor: Account) -> None:
    """Set an open season's `ends_at` to now, or delete a season that has not opened."""
    require_rank(actor, season.league, Rank.MODERATOR)
    if season.has_closed:
        raise Conflict("season_closed", _("This season is closed already."))
    if season.has_opened:
        season.ends_at = timezone.now()
        season.save(update_fields=["ends_at"])
    else:
        season.delete()
