"""Werewolf's REST endpoints."""

from typing import Any, cast
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from league.api import AccountView
from league.errors import ServiceError
from league.idempotency.keys import read_header_key
from league.idempotency.openapi import IDEMPOTENCY_KEY_PARAMETER
from league.idempotency.services import run_once
from league.moderation.services import abort_game
from league.openapi import describe_responses, make_schema_reference
from league.pagination import ListPagination
from league.rooms.services.membership import join_table, leave_table
from league.rooms.services.rematch import request_rematch
from league.tables import services as tables
from league.tables.long_polling import LongPollQuery, LongPollQuerySerializer, LongPollResponse
from league.tables.models import Game
from league.tables.payloads import View
from league.tables.selectors import create_subscription
from league.tables.short_calls import MoveEndpoint, PollEndpoint
from werewolf.rules import DEFAULT_BOARD
from werewolf.talk import read_claims, read_questions
from werewolf.web import services
from werewolf.web.auxiliary_actions import AUXILIARY_ACTIONS
from werewolf.web.game_list import WerewolfListingSerializer, list_account_game_ids, load_account_games
from werewolf.web.game_type import WEREWOLF
from werewolf.web.nicknames import get_display_names
from werewolf.web.rule_explanations import explain_rules
from werewolf.web.selectors import get_roster, get_visible_table
from werewolf.web.serializers import AbortRequest, ClaimsRequest, PresetRulesQuery, RulesQuery, TableRequest
from werewolf.web.table_rules import get_board

VIEW_RESPONSES, RULES_RESPONSES = describe_responses("WerewolfView"), describe_responses("WerewolfRulesText")


class BaseTableView(AccountView):
    allows_guests = True

    def get_game(self, game_id: UUID) -> Game:
        return get_visible_table(self.request.user, game_id)

    def get_full_view(self, game_id: UUID) -> View:
        subscription = create_subscription(self.account, game_id, WEREWOLF.key)
        return subscription.snapshot.get_view(subscription.viewer)


class GameListView(BaseTableView):
    allows_guests = False
    pagination_class = ListPagination

    @extend_schema("werewolf_list", summary="Your games, newest first", responses=WerewolfListingSerializer(many=True))
    def get(self, request: Request) -> Response:
        paginator = ListPagination()
        games = load_account_games(self.account, paginator.paginate_list(list_account_game_ids(self.account), request))
        listings = WerewolfListingSerializer(games, many=True, context={"request": request})
        return paginator.get_paginated_response(listings.data)

    @extend_schema(
        "werewolf_create",
        summary="Open a table",
        request=TableRequest,
        parameters=[IDEMPOTENCY_KEY_PARAMETER],
        responses=describe_responses("WerewolfView", status=201),
    )
    def post(self, request: Request) -> Response:
        """AI players fill the seats that are neither yours nor open."""
        TableRequest.read_fields(request.data)  # Validate before unpacking, so that a client cannot pass `deal`.
        fields = cast(dict[str, Any], request.data)
        game_id = run_once(read_header_key(request), lambda: services.create_table(self.account, **fields).id)
        return Response(self.get_full_view(UUID(game_id)), 201)


class GameDetailView(BaseTableView):
    short_endpoint = PollEndpoint(WEREWOLF.key)

    @extend_schema(
        "werewolf_view", summary="Your view of a game", parameters=[LongPollQuerySerializer], responses=VIEW_RESPONSES
    )
    def get(self, request: Request, game_id: UUID) -> Response:
        """With `wait`, the reply is held until there is an event, a turn or an end. With no seat, you spectate."""
        query = LongPollQuery.from_query_parameters(request.query_params)
        return LongPollResponse(create_subscription(self.account, game_id, WEREWOLF.key), query)


class SeatListView(BaseTableView):
    permission_classes = [AllowAny]

    @extend_schema("werewolf_seats", summary="Who sits where", responses=describe_responses("WerewolfSeats"))
    def get(self, request: Request, game_id: UUID) -> Response:
        """Public to every viewer of the game."""
        return Response({"seats": get_roster(self.get_game(game_id))})


class JoinView(BaseTableView):
    accepts_body = False

    @extend_schema("werewolf_join", summary="Take an open seat", request=None, responses=VIEW_RESPONSES)
    def post(self, request: Request, game_id: UUID) -> Response:
        """Joining again returns the same seat. The game starts when the last open seat is taken."""
        join_table(self.account, self.get_game(game_id))
        return Response(self.get_full_view(game_id))


class StartView(BaseTableView):
    accepts_body = False

    @extend_schema(
        "werewolf_start", summary="Start now, with the AI in the open seats", request=None, responses=VIEW_RESPONSES
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """Only for the host."""
        tables.start_game(self.account, self.get_game(game_id))
        return Response(self.get_full_view(game_id))


class LeaveView(BaseTableView):
    accepts_body = False

    @extend_schema("werewolf_leave", summary="Leave a table", request=None, responses=VIEW_RESPONSES)
    def post(self, request: Request, game_id: UUID) -> Response:
        """Before the start it frees your seat. After it, the AI plays until you move.

        A waiting table whose host leaves passes to another person at it, or else closes.
        """
        leave_table(self.account, self.get_game(game_id))
        return Response(self.get_full_view(game_id))


class RematchView(BaseTableView):
    accepts_body = False

    @extend_schema("werewolf_rematch", summary="Play again in the same room", request=None, responses=VIEW_RESPONSES)
    def post(self, request: Request, game_id: UUID) -> Response:
        """After the end, every caller gets the same next table, and their old seat. It starts when all are back."""
        return Response(self.get_full_view(request_rematch(self.account, self.get_game(game_id)).id))


class PauseView(BaseTableView):
    accepts_body = False

    @extend_schema("werewolf_pause", summary="Stop the clocks", request=None, responses=VIEW_RESPONSES)
    def post(self, request: Request, game_id: UUID) -> Response:
        """Only for the host. The game resumes by itself at `paused_until`."""
        tables.set_paused(self.account, self.get_game(game_id), is_paused=True)
        return Response(self.get_full_view(game_id))


class ResumeView(BaseTableView):
    accepts_body = False

    @extend_schema("werewolf_resume", summary="End the host's pause", request=None, responses=VIEW_RESPONSES)
    def post(self, request: Request, game_id: UUID) -> Response:
        """Only for the host."""
        tables.set_paused(self.account, self.get_game(game_id), is_paused=False)
        return Response(self.get_full_view(game_id))


class SkipView(BaseTableView):
    accepts_body = False

    @extend_schema("werewolf_skip", summary="Skip to the end", request=None, responses=VIEW_RESPONSES)
    def post(self, request: Request, game_id: UUID) -> Response:
        """For a player, once only AI players are alive."""
        services.skip_to_end(self.account, self.get_game(game_id))
        return Response(self.get_full_view(game_id))


class AbortView(BaseTableView):
    @extend_schema(
        "werewolf_abort", summary="End a game with no result", request=AbortRequest, responses=VIEW_RESPONSES
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """For operators with no seat in it, and the host of an unrated table."""
        abort_game(self.account, self.get_game(game_id), AbortRequest.read_fields(request.data)["reason"])
        return Response(self.get_full_view(game_id))


class ActionView(BaseTableView):
    short_endpoint = MoveEndpoint(
        WEREWOLF.key, lambda _snapshot, _seat, move: services.build_acknowledgement(move), AUXILIARY_ACTIONS
    )

    @extend_schema(
        "werewolf_act",
        summary="Move",
        request={"application/json": make_schema_reference("WerewolfMove")},
        responses=describe_responses("WerewolfAck"),
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """200 once the move is stored; 400 if it is illegal, 403 with no seat, 409 for a stale turn."""
        return Response(services.submit_action(self.account, self.get_game(game_id), request.data))


class ClaimsView(BaseTableView):
    @extend_schema(
        "werewolf_claims",
        summary="The claims and questions that would be read from a speech",
        request=ClaimsRequest,
        responses=describe_responses("WerewolfClaims"),
    )
    def post(self, request: Request) -> Response:
        fields = ClaimsRequest.read_fields(request.data)
        text, seat, game = fields["text"], fields["seat"], self.get_game(fields["game"]) if "game" in fields else None
        board, names = (get_board(game), get_display_names(game)) if game else (DEFAULT_BOARD, None)
        if seat not in board.seats:
            detail = _("`seat` is %(seat)d; the board %(board)s has %(count)d seats.")
            raise ServiceError("invalid", detail % {"seat": seat, "board": board.id, "count": len(board.seats)})
        claims = read_claims(text, seat, board=board, names=names)
        return Response({"claims": claims, "questions": read_questions(text, seat, board=board, names=names)})


class PresetRulesView(AccountView):
    permission_classes = [AllowAny]

    @extend_schema(
        "werewolf_rules", summary="A board's rules in words", parameters=[PresetRulesQuery], responses=RULES_RESPONSES
    )
    def get(self, request: Request) -> Response:
        return Response(explain_rules(None, request.query_params))


class TableRulesView(BaseTableView):
    permission_classes = [AllowAny]

    @extend_schema(
        "werewolf_table_rules", summary="A table's rules in words", parameters=[RulesQuery], responses=RULES_RESPONSES
    )
    def get(self, request: Request, game_id: UUID) -> Response:
        return Response(explain_rules(self.get_game(game_id), request.query_params))
