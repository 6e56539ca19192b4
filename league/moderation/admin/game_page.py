"""The template context of a game's admin page."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from django.urls import reverse

from league.accounts.models import Account
from league.errors import ServiceError
from league.moderation import services
from league.moderation.admin import game_list
from league.moderation.admin.audit_log import list_game_entries
from league.ratings.models import Result
from league.ratings.services import MAX_REASON_LENGTH as MAX_VOID_REASON_LENGTH
from league.rooms.selectors import find_room, list_messages
from league.tables.game_types import GameType, get_game_type
from league.tables.models import Game
from league.tables.payloads import SPECTATOR, Event, SpeechEvent, View
from league.tables.selectors import get_snapshot, has_stake
from league.tables.services import MAX_REASON_LENGTH

MAX_AUDIT_ENTRIES = 20
MAX_CHAT_MESSAGES = 200


@dataclass(frozen=True)
class SpeechRow:
    # The index among the events that the page shows.
    index: int
    label: str
    player_name: str | None
    event: SpeechEvent


def build_game_context(account: Account, game: Game, *, show_secrets: bool) -> dict[str, Any]:
    """Until `game` is over, the context has only what spectators see, unless `show_secrets` is set."""
    game_type, shows_secrets = get_game_type(game), show_secrets or game.over
    events_by_index = services.access_secrets(account, game) if shows_secrets else services.read_public_events(game)
    events = list(events_by_index.values())
    spectator_view = _get_spectator_view(game)
    identities = services.build_identity_table(game, events)
    has_substitutes = spectator_view is not None and game_type.get_clock_settings(game).max_consecutive_timeouts > 0
    human_seats = game.seats.filter(bot="").values_list("number", flat=True)
    return {
        "game": game,
        "display_status": game_list.get_display_status(game),
        "phase_name": game_list.get_phase_name(game),
        "idle_time": game_list.format_idle_time(game),
        "winner": game_type.sides.get(game.winner),
        "result": Result.objects.filter(game=game).first(),
        "replay_url": reverse(game_type.replay_route, args=[game.pk]) if game.over and game.step_count else "",
        # An exception's message or location may reveal a role.
        "fault": game.fault if shows_secrets else game.fault.replace(":", " ").partition(" ")[0],
        "has_stake": has_stake(account, game),
        "shows_secrets": shows_secrets,
        "has_secrets": game.status == Game.Status.RUNNING and game_type.allows_secret_review,
        "can_access_secrets": services.has_secrets_permission(account),
        "spectator_view": spectator_view,
        "identities": identities,
        "has_personalities": any(identity["personality"] for identity in identities),
        "has_substitutes": has_substitutes,
        "substitutable_seats": list(human_seats) if has_substitutes else [],
        "report_tables": [table for table in game_type.build_report_tables(game, events) if table.rows],
        "speeches": _list_speeches(game_type, events, identities),
        "chat_messages": list_messages(room, MAX_CHAT_MESSAGES)[::-1] if (room := find_room(game)) else [],
        "max_reason_lengths": {"abort": MAX_REASON_LENGTH, "void": MAX_VOID_REASON_LENGTH},
        "audit_entries": list_game_entries(game)[:MAX_AUDIT_ENTRIES],
    }


def _get_spectator_view(game: Game) -> View | None:
    """Return None unless `game` is in play. If its replay fails, the page must still render so it can be aborted."""
    if game.status == Game.Status.RUNNING and not game.fault:
        with suppress(ServiceError):
            return get_snapshot(game).get_view(SPECTATOR)
    return None


def _list_speeches(
    game_type: GameType, events: Sequence[Event], identities: Sequence[services.IdentityRow]
) -> list[SpeechRow]:
    """Return the non-empty and the hidden speeches, newest first, because reports are usually about recent ones."""
    player_names = {identity["seat"]: identity["player"] for identity in identities}
    speeches = {index: cast("SpeechEvent", event) for index, event in enumerate(events) if game_type.is_speech(event)}
    return [
        SpeechRow(index, game_type.get_speech_label(speech), player_names[speech["seat"]], speech)
        for index, speech in reversed(speeches.items())
        if speech["text"] or speech.get("hidden")
    ]
