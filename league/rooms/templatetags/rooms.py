"""Parts of a room that other pages include."""

from typing import Any

from django import template
from django.template import RequestContext

from league.rooms import codes
from league.rooms.selectors import find_room
from league.tables.models import Game
from league.tables.selectors import get_seat_number

register = template.Library()


@register.inclusion_tag("rooms/invitation.html", takes_context=True)
def room_invitation(context: RequestContext, game: Game) -> dict[str, Any]:
    room = find_room(game)
    if room is None or room.code is None:
        return {}
    url = codes.build_room_url(context.request, room)
    return {"room": room, "url": url, "is_unreachable": codes.is_loopback_url(url)}


@register.inclusion_tag("rooms/end_screen.html", takes_context=True)
def room_end_screen(context: RequestContext, game: Game) -> dict[str, Any]:
    return _build_context(context, game)


@register.inclusion_tag("rooms/spectator_notice.html", takes_context=True)
def room_spectator_notice(context: RequestContext, game: Game) -> dict[str, Any]:
    return _build_context(context, game)


def _build_context(context: RequestContext, game: Game) -> dict[str, Any]:
    user = context.request.user
    is_involved = bool(get_seat_number(user, game)) or (user.is_authenticated and game.host_id == user.pk)
    return {"game": game, "room": find_room(game), "user": user, "is_involved": is_involved}
