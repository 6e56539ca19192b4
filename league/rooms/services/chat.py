"""A room's text chat."""

import unicodedata

from django.utils.translation import gettext as _

from league.accounts import throttle
from league.accounts.models import Account
from league.errors import Conflict, Forbidden, ServiceError
from league.rooms.models import MAX_MESSAGE_LENGTH, Message, Room
from league.rooms.selectors import is_participant
from league.rooms.services.lifecycle import lock_room
from league.tables.models import Game

MESSAGE_LIMIT = throttle.RateLimit("chat", max_attempts=20, window_minutes=1)


def post_message(account: Account, room: Room, text: str) -> Message:
    """The chat is closed during a game, in which the dead and spectators must not reach the living."""
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_MESSAGE_LENGTH or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        detail = _("A message needs 1 to %(limit)d characters and no control characters; its length is %(length)d.")
        raise ServiceError("bad_message", detail % {"limit": MAX_MESSAGE_LENGTH, "length": len(text)})
    with lock_room(room) as room:
        if not is_participant(account, room):
            raise Forbidden("not_in_room", _("Only people in this room can use its chat."))
        if room.game.status == Game.Status.RUNNING:
            raise Conflict("game_running", _("The chat is closed during a game."))
        throttle.record_attempt({MESSAGE_LIMIT: str(account.person_id)})
        return Message.objects.create(table_id=room.game_id, author=account.player, text=text)
