"""The REST endpoint of the leaderboard."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from league.accounts.models import Player
from league.api import AccountView
from league.leagues.selectors import get_visible_league
from league.pagination import ListPagination
from league.ratings.leaderboard import Leaderboard, LeaderboardRow
from league.ratings.statistics import list_counter_keys, list_statistics

_SORT_KEYS = ", ".join(
    f"`{key}`" for key in ("rating", "games", *(statistic.key for statistic in list_statistics()), "form")
)


class SideSerializer(serializers.Serializer):
    games = serializers.IntegerField(source="total")
    wins = serializers.IntegerField(source="count")
    win_rate = serializers.FloatField(source="rate", allow_null=True)


class StandingSerializer(serializers.Serializer):
    rank = serializers.IntegerField(help_text="The place in the chosen order, among the chosen players.")
    player = serializers.IntegerField(source="standing.player_id")
    name = serializers.CharField(source="standing.player.name")
    kind = serializers.CharField(source="standing.player.kind", help_text="person, agent, model or ai.")
    rating = serializers.SerializerMethodField()
    deviation = serializers.SerializerMethodField(help_text="The rating's standard deviation.")
    provisional = serializers.BooleanField(source="standing.is_provisional")
    games = serializers.IntegerField(source="standing.games")
    sides = serializers.DictField(child=SideSerializer())
    form = serializers.CharField(source="standing.form", help_text="W, L or D for the last ten games, newest last.")

    def get_fields(self) -> dict[str, serializers.Field]:
        """Insert the counters of the registered statistics before `form`."""
        fields = super().get_fields()
        form_field = fields.pop("form")
        counter_fields = {key: serializers.IntegerField(source=f"counters.{key}") for key in list_counter_keys()}
        return {**fields, **counter_fields, "form": form_field}

    def get_rating(self, row: LeaderboardRow) -> float:
        return round(row.standing.rating, 1)

    def get_deviation(self, row: LeaderboardRow) -> float:
        return round(row.standing.deviation, 1)


class StandingsView(AccountView, ListAPIView):
    serializer_class = StandingSerializer
    pagination_class = ListPagination

    @extend_schema(
        operation_id="league_standings",
        summary="A league's leaderboard",
        parameters=[
            OpenApiParameter("game", description="The kind of game, such as `werewolf`."),
            OpenApiParameter("season", description="A season's id, or `all`. Default: the open season, or else all."),
            OpenApiParameter("kind", enum=Player.Kind.values),
            OpenApiParameter("established", bool, description="Leave out provisional players."),
            OpenApiParameter("sort", description=f"{_SORT_KEYS} or a side; `-` puts the highest first."),
        ],
    )
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        leaderboard = Leaderboard(get_visible_league(request.user, kwargs["slug"]), request.query_params)
        paginator = ListPagination()
        player_ids = paginator.paginate_list(leaderboard.player_ids, request)
        assert paginator.page is not None
        rows = leaderboard.load_rows(player_ids, paginator.page.start_index())
        return paginator.get_paginated_response(StandingSerializer(rows, many=True).data)
