"""The REST API of Weak Wins All."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from bidding import selectors, services
from bidding.game_type import BIDDING
from bidding.serializers import (
    MatchListingSerializer,
    MatchQuerySerializer,
    MatchRequestSerializer,
    MoveRequestSerializer,
)
from league.api import AccountView
from league.idempotency.keys import read_header_key
from league.idempotency.openapi import IDEMPOTENCY_KEY_PARAMETER
from league.leagues.selectors import get_visible_league
from league.moderation.services import abort_game
from league.openapi import describe_responses
from league.tables import services as tables
from league.tables.long_polling import LongPollQuery, LongPollQuerySerializer, LongPollResponse
from league.tables.models import Game
from league.tables.selectors import create_subscription, require_seat_number
from league.tables.short_calls import MoveEndpoint, PollEndpoint

VIEW_RESPONSES = describe_responses("BiddingView")


class BaseMatchView(AccountView):
    accepts_body = False

    def get_match(self, game_id: UUID) -> Game:
        return selectors.get_visible_match(self.request.user, game_id)

    def build_view_response(self, game_id: UUID, status: int = 200) -> Response:
        subscription = create_subscription(self.account, game_id, BIDDING.key)
        return Response(subscription.snapshot.get_view(subscription.viewer), status)


class MatchPagination(PageNumberPagination):
    page_size = 50


class MatchListView(BaseMatchView):
    accepts_body = True
    pagination_class = MatchPagination

    @extend_schema(
        operation_id="bidding_list",
        summary="A league's offers and results",
        parameters=[MatchQuerySerializer],
        responses=MatchListingSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        query = MatchQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        filters, paginator = query.validated_data, MatchPagination()
        league = get_visible_league(self.account, filters["league"])
        games = selectors.list_matches(league, filters.get("status"), self.account if filters["mine"] else None)
        return paginator.get_paginated_response(
            MatchListingSerializer(paginator.paginate_queryset(games, request), many=True).data
        )

    @extend_schema(
        operation_id="bidding_create",
        summary="Play a bot, challenge a member or post an offer",
        request=MatchRequestSerializer,
        parameters=[IDEMPOTENCY_KEY_PARAMETER],
        responses=describe_responses("BiddingView", status=201),
    )
    def post(self, request: Request) -> Response:
        game = services.create_match(self.account, request.data, read_header_key(request))
        return self.build_view_response(game.id, 201)


class MatchDetailView(BaseMatchView):
    short_endpoint = PollEndpoint(BIDDING.key)

    @extend_schema(
        operation_id="bidding_view",
        summary="Your view of a match",
        parameters=[LongPollQuerySerializer],
        responses=VIEW_RESPONSES,
    )
    def get(self, request: Request, game_id: UUID) -> Response:
        query = LongPollQuery.from_query_parameters(request.query_params)
        return LongPollResponse(create_subscription(self.account, game_id, BIDDING.key), query)


class JoinView(BaseMatchView):
    @extend_schema(
        operation_id="bidding_join", summary="Accept an offer or a challenge", request=None, responses=VIEW_RESPONSES
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        services.accept_match(self.account, self.get_match(game_id))
        return self.build_view_response(game_id)


class CancelView(BaseMatchView):
    @extend_schema(
        operation_id="bidding_cancel",
        summary="Withdraw an offer, or decline a challenge",
        request=None,
        responses=VIEW_RESPONSES,
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        services.cancel_offer(self.account, self.get_match(game_id))
        return self.build_view_response(game_id)


class AbortView(BaseMatchView):
    @extend_schema(
        operation_id="bidding_abort", summary="End a match with no result", request=None, responses=VIEW_RESPONSES
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        abort_game(self.account, self.get_match(game_id))
        return self.build_view_response(game_id)


class RematchView(BaseMatchView):
    @extend_schema(
        operation_id="bidding_rematch",
        summary="Offer or accept a rematch",
        request=None,
        parameters=[IDEMPOTENCY_KEY_PARAMETER],
        responses=VIEW_RESPONSES,
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        key = read_header_key(request)
        return self.build_view_response(services.request_rematch(self.account, self.get_match(game_id), key).id)


class ActionsView(BaseMatchView):
    accepts_body = True
    short_endpoint = MoveEndpoint(BIDDING.key, lambda snapshot, seat, _move: snapshot.get_view(seat))

    @extend_schema(
        operation_id="bidding_act",
        summary="Commit, reveal or resign",
        request=MoveRequestSerializer,
        responses=VIEW_RESPONSES,
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        seat = require_seat_number(self.account, self.get_match(game_id))
        return Response(tables.submit_move(game_id, seat, tables.parse_move(request.data)).get_view(seat))


class TranscriptView(BaseMatchView):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="bidding_transcript",
        summary="Every message of a finished match",
        responses=describe_responses("BiddingTranscript", 409),
    )
    def get(self, request: Request, game_id: UUID) -> Response:
        headers = {"Content-Disposition": f'attachment; filename="weak-wins-all-{game_id.hex[:8]}.json"'}
        return Response(selectors.get_transcript(self.get_match(game_id)), headers=headers)


class ResultView(BaseMatchView):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="bidding_result",
        summary="A finished match's result and ratings",
        responses=describe_responses("BiddingRatedResult", 409),
    )
    def get(self, request: Request, game_id: UUID) -> Response:
        return Response(selectors.get_result(self.get_match(game_id)))


class ReviewView(BaseMatchView):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="bidding_review",
        summary="Each bid, judged by the solved game",
        responses=describe_responses("BiddingReview", 409),
    )
    def get(self, request: Request, game_id: UUID) -> Response:
        return Response(selectors.get_review(self.get_match(game_id)))
