"""Moderation actions on a game. Each is audited. An operator with a stake may only hide text, once it is over."""

import logging
import time
from collections.abc import Sequence
from functools import partial

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.db.models import IntegerField, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.accounts.models import Account
from league.errors import Conflict, Forbidden, ServiceError
from league.prepared_queries import prepare_list_query
from league.rooms.models import Message
from league.tables.game_types import Identity, get_game_type
from league.tables.live import commands
from league.tables.live.command_processor import command_processor
from league.tables.live.game_session import GameSession
from league.tables.models import Game
from league.tables.payloads import SPECTATOR, Event
from league.tables.selectors import has_stake, list_person_seats, read_stored_events
from league.tables.services import cancel_game, edit_game
from league.tables.signals import speech_hidden

logger = logging.getLogger(__name__)

# Stored in English, so that a filter finds these entries regardless of the operator's language.
SECRET_ACCESS_MESSAGE = gettext_noop("Looked at the secrets.")

# Events by index in the game's full event list. The indexes are secret: gaps reveal how many events are not public.
type EventsByIndex = dict[int, Event]


class IdentityRow(Identity):
    seat: int
    # Both are None for an open seat.
    player: str | None
    player_kind: str | None


def require_uninvolved_operator(account: Account, game: Game) -> None:
    if not account.is_staff or has_stake(account, game):
        raise Forbidden("may_not_oversee", _("Only an operator with no seat at this table can do that."))


def require_hiding_permission(account: Account, game: Game) -> None:
    """Once `game` is over, hiding text changes no result, so a stake is no obstacle."""
    if not (account.is_staff and game.over):
        require_uninvolved_operator(account, game)


def list_staked_games(account: Account) -> list[Game]:
    """Return the unfinished games for which `has_stake(account, game)` is true, newest first."""
    return _query_staked_games(account.person_id)


@prepare_list_query(IntegerField())
def _query_staked_games(person_id: int) -> QuerySet[Game]:
    """Every admin page runs this query."""
    games = Game.objects.filter(status__in=Game.UNFINISHED, pk__in=list_person_seats(person_id).values("game"))
    return games.order_by("-created_at")


def has_secrets_permission(account: Account) -> bool:
    """Require an explicit grant to `account` or one of its groups. `has_perm` is true for every superuser."""
    granted = Permission.objects.filter(Q(user=account) | Q(group__user=account))
    return granted.filter(content_type__app_label="tables", codename="view_secrets").exists()


def require_secret_access(account: Account, game: Game) -> None:
    require_uninvolved_operator(account, game)
    if not has_secrets_permission(account):
        raise Forbidden("may_not_see_secrets", _("Seeing a running game's secrets takes a permission of its own."))


def read_public_events(game: Game) -> EventsByIndex:
    events = read_stored_events(game)
    return {index: event for index, (audience, event) in enumerate(events) if audience >> SPECTATOR & 1}


def read_reviewable_events(game: Game) -> EventsByIndex:
    """Return every event that an operator may review. Until `game` is over, display them only via `access_secrets`."""
    if game.over or game.game_type.allows_secret_review:
        return {index: event for index, (_audience, event) in enumerate(read_stored_events(game))}
    return read_public_events(game)


def access_secrets(account: Account, game: Game) -> EventsByIndex:
    """Return the reviewable events. Until `game` is over, this requires `view_secrets` and is audited."""
    if not game.over:
        require_secret_access(account, game)
        write_audit_entry(account, game, SECRET_ACCESS_MESSAGE)
    elif not account.is_staff:
        require_uninvolved_operator(account, game)
    return read_reviewable_events(game)


def get_identity_table(account: Account, game: Game) -> list[IdentityRow]:
    """Return every seat's identity, subject to the permission check and audit of `access_secrets`."""
    return build_identity_table(game, list(access_secrets(account, game).values()))


def build_identity_table(game: Game, events: Sequence[Event]) -> list[IdentityRow]:
    """Return every seat's identity, revealing no more than `events` do."""
    seats = list(game.seats.select_related("player").order_by("number"))
    identities = get_game_type(game).get_identities(seats, events)
    return [
        {
            "seat": seat.number,
            "player": str(seat.player) if seat.player else None,
            "player_kind": seat.player.kind if seat.player else None,
            **identities[seat.number],
        }
        for seat in seats
    ]


def abort_game(account: Account, game: Game, reason: str = "") -> None:
    """Allowed for an operator with no stake in `game`, and for the host of an unrated game."""
    is_uninvolved_operator = account.is_staff and not has_stake(account, game)
    if not is_uninvolved_operator and (game.rated or game.host_id != account.pk):
        detail = _("Only an operator with no seat at this table, or the host of an unrated one, can abort it.")
        raise Forbidden("may_not_abort", detail)
    reason = reason or gettext_noop("The game was called off.")
    cancel_game(game.id, reason)
    if is_uninvolved_operator and not game.over:
        write_audit_entry(account, game, _("Aborted: %(reason)s") % {"reason": reason})


def skip_turns(account: Account, game: Game, expected_event_count: int | None = None) -> None:
    """Time out all open turns. If `expected_event_count` is not the current number of public events, raise."""

    def skip_if_unchanged(session: GameSession, now: float) -> None:
        if expected_event_count not in (None, len(session.feeds.by_viewer[SPECTATOR])):
            raise Conflict("moved_on", _("The game has moved on since you looked, so nothing was skipped."))
        commands.time_out_open_turns(session, now)

    require_uninvolved_operator(account, game)
    command_processor.execute(game.id, skip_if_unchanged)
    write_audit_entry(account, game, _("Skipped a turn."))


def assign_substitute(account: Account, game: Game, seat: int) -> None:
    """Give a human's seat to the AI for the rest of the game."""
    require_uninvolved_operator(account, game)
    command_processor.execute(game.id, partial(commands.assign_substitute, seat=seat, permanently=True))
    write_audit_entry(account, game, _("Handed seat %(seat)d to the AI.") % {"seat": seat})


def hide_speech(account: Account, game: Game, event_index: int) -> None:
    """Redact the speech at `event_index` of `read_stored_events` for every viewer, live and in replays."""
    require_hiding_permission(account, game)
    with edit_game(game.id) as game:
        events = read_stored_events(game)
        if not 0 <= event_index < len(events) or not get_game_type(game).is_speech(events[event_index][1]):
            raise ServiceError("no_such_speech", _("There is no such speech."))
        game.hidden = sorted({*game.hidden, event_index})
        speech_hidden.send(Game, game=game)
        # The entry omits the seat: the speaker of a secret speech is a secret too.
        write_audit_entry(account, game, _("Hid a speech."))


def hide_message(account: Account, game: Game, message_id: int) -> None:
    """Erase a chat message of the room of `game`."""
    require_hiding_permission(account, game)
    if not Message.objects.filter(pk=message_id, table__room__tables__game=game).update(text="", is_hidden=True):
        raise ServiceError("no_such_message", _("There is no such message."))
    write_audit_entry(account, game, _("Hid a chat message."))


def retry_game(account: Account, game: Game) -> None:
    """Clear `game.fault` and return the game to the scheduler."""
    require_uninvolved_operator(account, game)
    with edit_game(game.id) as game:
        if not game.fault or game.over:
            raise Conflict("not_set_aside", _("This game has no fault."))
        game.fault, game.due_at = "", time.time()
        write_audit_entry(account, game, _("Retried the game."))


def write_audit_entry(account: Account, game: Game, message: str) -> None:
    """Also write to the server's log, because a `LogEntry` is deleted with its account."""
    LogEntry.objects.create(
        user=account,
        content_type=ContentType.objects.get(app_label="tables", model="game"),
        object_id=str(game.pk),
        object_repr=str(game),
        action_flag=CHANGE,
        change_message=message,
    )
    logger.info("Operator %r, game %s: %s", account.username, game.pk, message)
