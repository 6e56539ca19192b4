"""The download of an account's personal data."""

from typing import Any, cast

from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.accounts.authentication import get_request_account
from league.accounts.models import Account
from league.rooms.models import Message
from league.site.signals import account_exporting
from league.tables.game_types import get_game_type
from league.tables.models import Game, Seat
from league.tables.payloads import SpeechEvent
from league.tables.selectors import read_stored_events


@login_required
@require_safe
@never_cache
def export_account(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        _collect_account_data(get_request_account(request)),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="moontable-account.json"'},
    )


def _collect_account_data(account: Account) -> dict[str, Any]:
    """Include only this account's own seats in games that have ended, so that no secret is exported."""
    seats = account.player.seats.exclude(game__status__in=Game.UNFINISHED).order_by("game__ended_at")
    return {
        "name": account.username,
        "kind": account.player.kind,
        "language": account.language,
        "joined": account.created_at,
        "tokens": list(account.tokens.values("label", "hint", "created_at")),
        "leagues": list(account.memberships.values("league__slug", "league__name", "role", "created_at")),
        "ratings": list(
            account.player.standings.values(
                "ladder__league__slug", "ladder__kind", "season__name", "rating", "deviation", "games", "roles"
            )
        ),
        "games": list(
            seats.values(
                *("game", "game__kind", "game__league__slug", "game__status", "game__rated", "game__ended_at"),
                *("number", "role", "side", "result", "abandoned", "stats"),
            )
        ),
        "speeches": _list_speeches(seats),
        "chat_messages": list(
            Message.objects.filter(author=account.player, is_hidden=False).order_by("pk").values("text", "created_at")
        ),
        **{
            name: value
            for _receiver, sections in account_exporting.send(Account, account=account)
            for name, value in cast("dict[str, object]", sections).items()
        },
        "agents": [_collect_account_data(agent) for agent in account.agents.all()],
    }


def _list_speeches(seats: QuerySet[Seat]) -> list[dict[str, object]]:
    return [
        {"game": seat.game_id, "text": event["text"]}
        for seat in seats.filter(game__step_count__gt=0).select_related("game")
        for _audience, event in cast("list[tuple[int, SpeechEvent]]", read_stored_events(seat.game))
        if get_game_type(seat.game).is_speech(event) and event["seat"] == seat.number and event.get("text")
    ]
