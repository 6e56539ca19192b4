"""The JSON endpoints that a room's page calls. They are not part of the public REST API."""

from typing import Any
from uuid import UUID

from django.template.loader import render_to_string
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from league.api import AccountView
from league.idempotency.keys import MAX_KEY_LENGTH, create_key
from league.idempotency.services import run_once
from league.rest import StrictSerializer
from league.rooms.models import Room
from league.rooms.page_context import RoomPage
from league.rooms.services import chat, membership, seating
from league.rooms.views import get_reachable_room
from league.tables.services import start_game

REQUIRED_FIELDS_BY_COMMAND = {
    "start": (),
    "leave": (),
    "take_over": (),
    "choose_variant": ("variant",),
    "move": ("player", "seat"),
    "admit": ("player",),
    "remove": ("player",),
    "hand_over": ("player",),
    "chat": ("text", "key"),
}


class CommandRequest(StrictSerializer):
    command = serializers.ChoiceField(list(REQUIRED_FIELDS_BY_COMMAND))
    player = serializers.IntegerField(min_value=1, max_value=2**63 - 1, required=False)
    seat = serializers.IntegerField(min_value=1, max_value=100, required=False)
    variant = serializers.CharField(allow_blank=True, max_length=100, required=False)
    text = serializers.CharField(allow_blank=True, required=False)
    key = serializers.CharField(max_length=MAX_KEY_LENGTH, required=False)  # The message's idempotency key.

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        for name in REQUIRED_FIELDS_BY_COMMAND[fields["command"]]:
            if name not in fields:
                raise serializers.ValidationError({name: self.fields[name].error_messages["required"]})
        return fields


class RoomView(AccountView):
    allows_guests = True
    schema = None

    def get_room(self, game_id: UUID) -> Room:
        return get_reachable_room(self.request._request, game_id)


class RoomStateView(RoomView):
    permission_classes = [AllowAny]

    def get(self, request: Request, game_id: UUID) -> Response:
        page = RoomPage(request._request, self.get_room(game_id))
        if page.is_host and not page.is_running:
            membership.record_host_presence(page.room)
        context = {"page": page, "game": page.game, "user": request.user}
        state = {
            "game": page.game.pk,
            "status": page.game.status,
            "standing": page.standing,
            "table_url": page.game.get_absolute_url() if page.can_view else None,
            "is_seated": page.is_participant and page.is_seated,
            "fragments": {
                "room-table": render_to_string("rooms/table.html", context) if page.can_view else "",
                "room-messages": render_to_string("rooms/messages.html", context) if page.is_participant else "",
            },
        }
        return Response(state, headers={"Cache-Control": "no-store"})


class RoomCommandView(RoomView):
    def post(self, request: Request, game_id: UUID) -> Response:
        account, room, fields = self.account, self.get_room(game_id), CommandRequest.read_fields(request.data)
        match fields["command"]:
            case "start":
                start_game(account, room.game)
            case "leave":
                membership.leave_room(account, room)
            case "take_over":
                membership.take_over_room(account, room)
            case "choose_variant":
                seating.choose_variant(account, room, fields["variant"])
            case "move":
                seating.move_player(account, room, fields["player"], fields["seat"])
            case "admit":
                membership.admit_member(account, room, fields["player"])
            case "remove":
                membership.remove_member(account, room, fields["player"])
            case "hand_over":
                membership.hand_over_room(account, room, fields["player"])
            case "chat":
                key = create_key(account.pk, fields["key"], [room.pk, fields["text"]])
                run_once(key, lambda: chat.post_message(account, room, fields["text"]).pk)
        return Response({})
