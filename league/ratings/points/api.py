"""REST endpoints of the points table and of best-player voting."""

from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from league.api import AccountView
from league.leagues.selectors import get_visible_league
from league.pagination import ListPagination
from league.ratings import best_players
from league.ratings.points.table import PointsTable
from league.rest import StrictSerializer
from league.tables.models import Game
from league.tables.selectors import get_visible_game


class PointsRowSerializer(serializers.Serializer):
    rank = serializers.IntegerField(help_text="Equal totals share a rank.")
    player = serializers.IntegerField(source="player.pk")
    name = serializers.CharField(source="player.name")
    points = serializers.FloatField()
    games = serializers.IntegerField(source="game_count")
    wins = serializers.IntegerField(source="win_count")
    best_player = serializers.IntegerField(source="best_player_count")
    penalty = serializers.FloatField(source="penalty_points", help_text="Already subtracted from `points`.")


class BestPlayerVoteRequest(StrictSerializer):
    seats = serializers.ListField(child=serializers.IntegerField(), max_length=2, help_text="At most one of each side.")


class BestPlayersSerializer(serializers.Serializer):
    is_open = serializers.BooleanField(help_text="Whether votes are being accepted.")
    best_players = serializers.DictField(child=serializers.IntegerField(), help_text="The leading seat, by side.")
    votes = serializers.DictField(child=serializers.IntegerField(), help_text="The caller's own votes, by side.")


class PointsView(AccountView):
    pagination_class = ListPagination

    @extend_schema(
        "league_points",
        summary="A season's points table",
        parameters=[
            OpenApiParameter("game", description="The kind of game, such as `werewolf`."),
            OpenApiParameter("season", description="A season's id. Default: the latest to have opened."),
        ],
        responses=PointsRowSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        table = PointsTable(get_visible_league(self.account, slug), request.query_params)
        paginator = ListPagination()
        rows = table.build_rows(paginator.paginate_list(table.totals, request))
        return paginator.get_paginated_response(PointsRowSerializer(rows, many=True).data)


class BestPlayersView(AccountView):
    allows_guests = True

    def build_response(self, game: Game) -> Response:
        best_seats = game.seats.filter(pk__in=best_players.list_best_seat_ids(game))
        state = {
            "is_open": best_players.is_voting_open(game),
            "best_players": dict(best_seats.values_list("side", "number")),
            "votes": best_players.list_own_votes(self.account, game),
        }
        return Response(BestPlayersSerializer(state).data)

    @extend_schema(
        "result_best_players", summary="A game's best players", tags=["leagues"], responses=BestPlayersSerializer
    )
    def get(self, request: Request, game_id: UUID) -> Response:
        return self.build_response(get_visible_game(self.account, game_id))

    @extend_schema(
        "result_vote",
        summary="Vote for the best player of each side",
        tags=["leagues"],
        request=BestPlayerVoteRequest,
        responses=BestPlayersSerializer,
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """For the game's players, within 24 hours of its end. It replaces the caller's earlier votes."""
        game = get_visible_game(self.account, game_id)
        best_players.vote_best_players(self.account, game, BestPlayerVoteRequest.read_fields(request.data)["seats"])
        return self.build_response(game)
