"""The replay and review pages. Both reveal every secret, so they redirect to the table until the game is over."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from league.accounts.guests import allow_guests
from league.tables.models import Game
from league.tables.selectors import get_seat_number, read_stored_events
from werewolf.knowledge.models import Review
from werewolf.knowledge.reports import build_review_report
from werewolf.knowledge.selectors import get_page_language
from werewolf.rules import get_role
from werewolf.web.descriptions import build_rules_page_data
from werewolf.web.game_type import WEREWOLF, compute_deal_hash
from werewolf.web.selectors import get_roster, get_visible_table
from werewolf.web.table_rules import get_board, get_rule_options, is_spoken


def _is_review_pending(game: Game) -> bool:
    return Review.objects.filter(game=game, state=Review.State.DUE).exists()


def _describe_role(key: str) -> dict[str, str]:
    role = get_role(key)
    return {"role_name": role.get_text(get_page_language()).name, "side": role.side}


@allow_guests
@require_safe
def show_replay(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game = get_visible_table(request.user, game_id)
    if not game.over or not game.step_count:
        return redirect(WEREWOLF.table_route, game.pk)
    replay_data = {
        **build_rules_page_data(get_board(game), get_rule_options(game), get_page_language()),
        "language": game.language,
        "spoken": is_spoken(game),
        "events": read_stored_events(game),
        "seats": {seat["number"]: seat for seat in get_roster(game)},
        "coach_seats": list(game.seats.filter(bot__startswith="league:").values_list("number", flat=True)),
        "deal_hash": compute_deal_hash(game.deal),
        **WEREWOLF.get_result_fields(game),
        "report": build_review_report(game),
    }
    context = {"game": game, "replay": replay_data, "review_due": _is_review_pending(game)}
    return render(request, "replay/replay.html", context)


@allow_guests
@require_safe
def show_review(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """Render the game's report and one seat's decisions: `?seat=`, else the user's seat, else the best player's."""
    game = get_visible_table(request.user, game_id)
    if game.status != Game.Status.FINISHED:
        return redirect(WEREWOLF.table_route, game.pk)
    requested_number, own_number = request.GET.get("seat", ""), str(get_seat_number(request.user, game))
    report = build_review_report(game, preferred_seats=[requested_number, own_number])
    context: dict[str, Any] = {"game": game, "report": report, "review_due": _is_review_pending(game)}
    if report:
        seats: dict[str, dict[str, Any]] = {
            str(seat["seat"]): {**seat, **roster_entry, **_describe_role(seat["role"])}
            for seat, roster_entry in zip(report["seats"], get_roster(game), strict=True)
        }
        own_seat = seats.get(own_number)
        best_player = seats[str(report["best_player"]["seat"])]
        selected_seat = seats.get(requested_number) or own_seat or best_player
        for decision in selected_seat["decisions"]:
            for seat_reference in filter(None, [decision["target"], *decision["suspects"]]):
                seat_reference["details"] = seats[str(seat_reference["seat"])]
        context |= {
            "seats": seats.values(),
            "best_player": best_player,
            "selected_seat": selected_seat,
            "is_own_seat": selected_seat is own_seat,
            "substitute_count": sum(decision["substitute"] for decision in selected_seat["decisions"]),
            "key_decisions": [selected_seat["decisions"][index] for index in selected_seat["mattered_most"]],
        }
    return render(request, "replay/review.html", context)
