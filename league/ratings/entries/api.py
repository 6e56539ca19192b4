"""REST endpoints for entering and correcting results."""

import re
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from league.api import AccountView
from league.idempotency.keys import read_header_key
from league.idempotency.openapi import IDEMPOTENCY_KEY_PARAMETER
from league.idempotency.services import find_result, run_once
from league.leagues.models import League
from league.leagues.selectors import Rank, get_visible_league, require_rank
from league.ratings.entries import services
from league.ratings.entries.formats import get_default_entry_format
from league.ratings.entries.selectors import build_correction_validator, get_entered_game
from league.ratings.entries.validation import EntryValidator
from league.ratings.services import MAX_REASON_LENGTH
from league.rest import StrictSerializer
from league.tables.models import Game

_SEAT_KEY_PATTERN = "^[1-9][0-9]?$"


@extend_schema_field(
    {"type": "object", "propertyNames": {"pattern": _SEAT_KEY_PATTERN}, "additionalProperties": {"type": "string"}}
)
class SeatMapField(serializers.DictField):
    child = serializers.CharField(max_length=200)

    def to_internal_value(self, data: Any) -> dict[Any, str]:
        values = super().to_internal_value(data)
        if not all(re.fullmatch(_SEAT_KEY_PATTERN, key) for key in values):
            raise serializers.ValidationError(_("Each key must be a seat number, counting from 1."))
        return {int(key): value for key, value in values.items()}


class BaseResultRequest(StrictSerializer):
    board = serializers.JSONField(
        required=False, help_text='An id or `{"roles": {…}}`. Default: inferred from `roles`.'
    )
    players = SeatMapField(help_text="Names by seat. A name that no member has becomes a member with no account.")
    roles = SeatMapField(help_text="Roles by seat.")
    winner = serializers.CharField(max_length=200, help_text="The winning side, such as `village`.")
    best_players = serializers.ListField(
        child=serializers.IntegerField(min_value=1), required=False, max_length=2, help_text="Seats, one for each side."
    )


class ResultRequest(BaseResultRequest):
    played_on = serializers.DateField(required=False, help_text="Default: now.")


class CorrectionRequest(BaseResultRequest):
    reason = serializers.CharField(max_length=MAX_REASON_LENGTH)


class EnteredResultSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    entered = serializers.BooleanField()
    board = serializers.CharField()
    players = serializers.DictField(child=serializers.CharField())
    roles = serializers.DictField(child=serializers.CharField())
    winner = serializers.CharField()
    unregistered = serializers.ListField(child=serializers.CharField(), help_text="The players with no account.")
    url = serializers.URLField()


class BaseResultView(AccountView):
    def get_moderated_league(self, slug: str) -> League:
        league = get_visible_league(self.account, slug)
        require_rank(self.account, league, Rank.MODERATOR)
        return league

    def build_response(self, game: Game, status: int) -> Response:
        seats = list(game.seats.select_related("player").order_by("number"))
        result = {
            "id": game.pk,
            "entered": True,
            "board": game.options["variant"],
            "players": {seat.number: seat.player for seat in seats},
            "roles": {seat.number: seat.role for seat in seats},
            "winner": game.winner,
            "unregistered": [seat.player for seat in seats if seat.player and seat.player.is_unregistered],
            "url": self.request.build_absolute_uri(game.get_absolute_url()),
        }
        return Response(EnteredResultSerializer(result).data, status)


class ResultListView(BaseResultView):
    @extend_schema(
        "league_enter_result",
        summary="Enter a game played away from the site",
        request=ResultRequest,
        parameters=[IDEMPOTENCY_KEY_PARAMETER],
        responses={201: EnteredResultSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """For moderators. The game is rated and marked as entered, and no AI learns from it."""
        league, fields, key = (
            self.get_moderated_league(slug),
            ResultRequest.read_fields(request.data),
            read_header_key(request),
        )
        if (game_id := find_result(key)) is None:
            entry = EntryValidator(league, get_default_entry_format()).validate_entry(**fields)
            game_id = run_once(key, lambda: services.enter_result(league, self.account, entry).pk)
        return self.build_response(get_entered_game(league, UUID(game_id)), 201)


class CorrectionView(BaseResultView):
    @extend_schema(
        "league_correct_result",
        summary="Correct an entered game",
        request=CorrectionRequest,
        responses=EnteredResultSerializer,
    )
    def post(self, request: Request, slug: str, game_id: UUID) -> Response:
        """For moderators. Send the whole game. Sending the same correction again changes nothing."""
        game, fields = (
            get_entered_game(self.get_moderated_league(slug), game_id),
            CorrectionRequest.read_fields(request.data),
        )
        reason = fields.pop("reason")
        services.correct_result(game, self.account, build_correction_validator(game).validate_entry(**fields), reason)
        return self.build_response(game, 200)
