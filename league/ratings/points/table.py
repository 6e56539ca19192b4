"""Computes a season's points table from its standings, best players and penalties."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
lazy import numpy as np

from league.accounts.models import Player
from league.leagues.models import League
from league.query_expressions import fetch_integer_columns
from league.ratings.exclusions import list_excluded_player_ids
from league.ratings.leaderboard import get_season, parse_game_type
from league.ratings.models import BestPlayer, Ladder, Penalty, SidePoints, Standing

# Totals are computed in hundredths of a point, because integers are several times as fast as decimals.
SCALE = 100

type Total = tuple[int, int, int, int]  # The player's id, the points, the game count and the win count.


@dataclass(frozen=True)
class PointsRow:
    player: Player
    rank: int
    points: Decimal
    game_count: int
    win_count: int
    best_player_count: int
    penalty_points: Decimal


class PointsTable:
    """Selected by the query parameters `season` (default: the latest to have opened) and `game`."""

    def __init__(self, league: League, query: Mapping[str, Any]) -> None:
        self.league = league
        self.seasons = league.seasons.filter(starts_at__lte=timezone.now()).order_by("-starts_at")
        self.season = get_season(league, query.get("season", "")) or self.seasons.first()
        side_points = list(SidePoints.objects.filter(season=self.season))
        self.game_type = parse_game_type(query, {points.kind for points in side_points})
        self.side_points = {points.side: points for points in side_points if points.kind == self.game_type.key}

    def list_penalties(self) -> QuerySet[Penalty]:
        penalties = Penalty.objects.filter(season=self.season, kind=self.game_type.key)
        return penalties.select_related("player", "author", "withdrawn_by").order_by("-pk")

    @cached_property
    def totals(self) -> Any:
        """An array with a `Total` for every player, the highest first. The site's AI players are left out."""
        if self.season is None or not self.side_points:
            return np.empty((0, 4), int)
        standings = Standing.objects.filter(ladder=self._ladder, season=self.season)
        columns = np.array(fetch_integer_columns(standings, "player", "games", "first_wins", "second_wins"), int)
        penalized_ids = np.array(list(self._penalty_points), int)
        player_ids = np.concatenate([columns[0], penalized_ids[~np.isin(penalized_ids, columns[0])]])
        game_counts, *side_win_counts = np.pad(columns[1:], [(0, 0), (0, len(player_ids) - columns.shape[1])])

        points_by_id = np.zeros(player_ids.max(initial=0) + 1, int)
        points_by_id[penalized_ids] -= np.array(list(self._penalty_points.values()), int)
        for side, win_counts in zip(self.game_type.sides, side_win_counts, strict=True):
            (best_ids,) = fetch_integer_columns(self._best_players.filter(side=side), "player")
            best_counts = np.bincount(np.array(best_ids, int), minlength=len(points_by_id))[: len(points_by_id)]
            points_by_id += best_counts * int(self.side_points[side].best_player * SCALE)
            points_by_id[player_ids] += win_counts * int(self.side_points[side].win * SCALE)

        points = points_by_id[player_ids]
        totals = np.column_stack([player_ids, points, game_counts, sum(side_win_counts)])
        totals = totals[np.lexsort([player_ids, game_counts, -points])]
        ai_player_ids = Player.objects.filter(key__isnull=False).values_list("pk", flat=True)
        return totals[~np.isin(totals[:, 0], [*ai_player_ids, *list_excluded_player_ids(self.league, self.season)])]

    def build_rows(self, totals: Iterable[Total]) -> list[PointsRow]:
        """Return the rows for some of `self.totals`. Equal totals share a rank."""
        totals = np.array(list(totals)).tolist()
        players = Player.objects.in_bulk([player_id for player_id, *_counts in totals])
        best_players = self._best_players.filter(side__in=self.side_points, player__in=players)
        best_player_counts = Counter(best_players.values_list("player", flat=True))
        negated_points = -self.totals[:, 1]
        return [
            PointsRow(
                player=players[player_id],
                rank=int(negated_points.searchsorted(-points)) + 1,
                points=Decimal(points) / SCALE,
                game_count=game_count,
                win_count=win_count,
                best_player_count=best_player_counts[player_id],
                penalty_points=Decimal(self._penalty_points[player_id]) / SCALE,
            )
            for player_id, points, game_count, win_count in totals
        ]

    @cached_property
    def _ladder(self) -> Ladder | None:
        return self.league.ladders.filter(kind=self.game_type.key).first()

    @property
    def _best_players(self) -> QuerySet[BestPlayer]:
        return BestPlayer.objects.filter(season=self.season, ladder=self._ladder)

    @cached_property
    def _penalty_points(self) -> Counter[int]:
        totals = Counter[int]()
        for player_id, points in self.list_penalties().filter(withdrawn_at=None).values_list("player", "points"):
            totals[player_id] += int(points * SCALE)
        return totals
