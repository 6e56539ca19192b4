"""The leaderboard query that the HTML page, the CSV export and the REST endpoint share."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Exists, Expression, F, FloatField, OrderBy, OuterRef, QuerySet, Value
from django.db.models.functions import Cast, Coalesce, Length, NullIf, Replace
from django.utils import timezone
from django.utils.translation import gettext as _

from league.accounts.models import Account, Player
from league.errors import NotFound, ServiceError
from league.leagues.models import League
from league.leagues.selectors import Visitor
from league.query_expressions import JSONNumber
from league.ratings.exclusions import list_excluded_player_ids
from league.ratings.models import MIN_ESTABLISHED_GAMES, Season, Standing
from league.ratings.selectors import list_open_seasons
from league.ratings.statistics import Ratio, list_counter_keys, list_statistics
from league.tables.game_types import GAME_TYPES, GameType

ALL_TIME = "all"
ROWS_PER_PAGE = 50


@dataclass(frozen=True)
class LeaderboardRow:
    rank: int
    standing: Standing
    sides: dict[str, Ratio]

    @cached_property
    def counters(self) -> dict[str, int]:
        """Every registered counter, including those of other game types, so that all exports have one schema."""
        return {key: self.standing.statistics.get(key, 0) for key in list_counter_keys()}


class Leaderboard:
    """A league's standings, selected by the query parameters `game`, `season`, `kind`, `established` and `sort`."""

    def __init__(self, league: League, query: Mapping[str, Any], *, prefer_played_game: bool = False) -> None:
        self.league = league
        self.season = get_season(league, query.get("season", ""))
        self.game_type = parse_game_type(query, list_played_kinds(league, self.season) if prefer_played_game else ())
        self.kind = _parse_choice(query, "kind", Player.Kind.values)
        self.established_only = _parse_choice(query, "established", ["true", "false"]) == "true"
        first, second = self.game_type.sides
        sort_expressions: dict[str, Expression | F] = {
            "rating": F("rating"),
            "games": F("games"),
            first: _build_ratio_expression("first_wins", "first_games"),
            second: _build_ratio_expression("second_wins", "second_games"),
            **{
                statistic.key: _build_ratio_expression(
                    JSONNumber("statistics", statistic.count_key), JSONNumber("statistics", statistic.total_key)
                )
                for statistic in list_statistics()
            },
            "form": Length("form") - Length(Replace("form", Value("W"))),
        }
        self.sort = (
            _parse_choice(query, "sort", [sign + name for name in sort_expressions for sign in ("-", "")]) or "-rating"
        )
        sort_expression = OrderBy(sort_expressions[self.sort.lstrip("-")], self.sort.startswith("-"), nulls_last=True)
        self._ordering = ["-rating", "player"] if self.sort == "-rating" else [sort_expression, "-rating", "player"]
        self.ladder = league.ladders.filter(kind=self.game_type.key).first()

    @cached_property
    def standings(self) -> QuerySet[Standing]:
        standings = Standing.objects.filter(ladder=self.ladder, season=self.season)
        standings = standings.exclude(player__in=list_excluded_player_ids(self.league, self.season))
        # The subquery selects the smaller set. A join would read the row of every player.
        if self.kind == Player.Kind.PERSON:
            standings = standings.exclude(player__in=Player.objects.exclude(kind=self.kind))
        elif self.kind:
            standings = standings.filter(player__in=Player.objects.filter(kind=self.kind))
        if self.established_only:
            standings = standings.filter(games__gte=MIN_ESTABLISHED_GAMES)
        return standings.select_related("player").defer("roles").order_by(*self._ordering)

    @cached_property
    def player_ids(self) -> list[int]:
        """In rank order. This one query gives the row count, the players of a page and the visitor's rank."""
        return list(self.standings.values_list("player", flat=True))

    @property
    def needs_recompute(self) -> bool:
        return self.ladder is not None and self.ladder.results.filter(needs_recompute=True).exists()

    def build_rows(self, standings: Iterable[Standing], first_rank: int = 1) -> list[LeaderboardRow]:
        first, second = self.game_type.sides
        return [
            LeaderboardRow(
                rank,
                standing,
                {
                    first: Ratio(standing.first_wins, standing.first_games),
                    second: Ratio(standing.second_wins, standing.second_games),
                },
            )
            for rank, standing in enumerate(standings, first_rank)
        ]

    def load_rows(self, player_ids: Iterable[int], first_rank: int) -> list[LeaderboardRow]:
        """Return the rows of consecutive `player_ids`."""
        player_ids = list(player_ids)
        standings = Standing.objects.filter(player__in=player_ids, ladder=self.ladder, season=self.season)
        by_player_id = {each.player_id: each for each in standings.select_related("player").defer("roles")}
        return self.build_rows((by_player_id[pk] for pk in player_ids if pk in by_player_id), first_rank)

    def find_row(self, visitor: Visitor) -> LeaderboardRow | None:
        if not isinstance(visitor, Account) or visitor.player.pk not in self.player_ids:
            return None
        return next(iter(self.load_rows([visitor.player.pk], self.player_ids.index(visitor.player.pk) + 1)), None)


def _build_ratio_expression(count: str | Expression, total: str | Expression) -> Expression:
    """Return `count / total`, or null if `total` is 0. A counter that is absent from the JSON counts as 0."""
    return Coalesce(Cast(count, FloatField()), Value(0.0)) / NullIf(Cast(total, FloatField()), Value(0.0))


def _parse_choice(query: Mapping[str, Any], name: str, allowed: Iterable[str]) -> str:
    value = query.get(name, "")
    if value and value not in allowed:
        detail = _("“%(name)s” must be one of: %(allowed)s.") % {"name": name, "allowed": ", ".join(allowed)}
        raise ServiceError(f"bad_{name}", detail)
    return value


def parse_game_type(query: Mapping[str, Any], preferred_kinds: Container[str] = ()) -> GameType:
    """Return the game type that `query` names; else the first of `preferred_kinds`; else the first registered."""
    kind = _parse_choice(query, "game", GAME_TYPES) or min(GAME_TYPES, key=lambda kind: kind not in preferred_kinds)
    return GAME_TYPES[kind]


def list_played_kinds(league: League, season: Season | None) -> set[str]:
    standings = Standing.objects.filter(ladder=OuterRef("pk"), season=season)
    return set(league.ladders.filter(Exists(standings)).values_list("kind", flat=True))


def get_season(league: League, value: str) -> Season | None:
    if value == ALL_TIME:
        return None
    if not value:
        return list_open_seasons(timezone.now()).filter(league=league).first()
    for season in league.seasons.all():
        if str(season.pk) == value:
            return season
    raise NotFound("no_such_season", _("This league has no such season."))
