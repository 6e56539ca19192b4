"""A player's profile: ratings, rating history, results by role and games."""

from collections import Counter

from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from league.accounts.authentication import get_request_account
from league.accounts.models import Player
from league.ratings.chart import build_chart
from league.ratings.models import Standing
from league.ratings.selectors import (
    get_visible_player,
    list_open_season_standings,
    list_played_seats,
    list_player_standings,
    list_skill_history,
)
from league.ratings.skill import INITIAL_SKILL
from league.ratings.statistics import Ratio, list_statistics
from league.ratings.views.pagination import paginate_newest_first
from league.tables.game_type_info import GameTypeInfo
from league.tables.game_types import GAME_TYPES
from league.tables.lobby import GameListing
from league.tables.models import Seat

MAX_CHARTED_GAMES = 200
MAX_LISTED_RATINGS = 24


@require_safe
def show_profile(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_visible_player(request.user, pk)
    standings = list(list_player_standings(player, request.user)[:MAX_LISTED_RATINGS])
    season_standings = {standing.ladder_id: standing for standing in list_open_season_standings(player)}
    context = {
        "player": player,
        "ratings": [
            (standing, GAME_TYPES[standing.ladder.kind], season_standings.get(standing.ladder_id))
            for standing in standings
        ],
        **_build_games_context(request, player, list_played_seats(player, request.user).exclude(result="")),
    }
    if standings:
        ladder_id = request.GET.get("ladder")
        context |= _build_standing_context(
            next((standing for standing in standings if str(standing.ladder_id) == ladder_id), standings[0])
        )
    return render(request, "ratings/profile.html", context)


@login_required
@require_safe
def list_own_games(request: HttpRequest) -> HttpResponse:
    """Unlike the profile, this includes unfinished and aborted games."""
    player = get_request_account(request).player
    context = _build_games_context(request, player, list_played_seats(player, request.user))
    return render(request, "ratings/own_games.html", context)


def _build_games_context(request: HttpRequest, player: Player, seats: QuerySet[Seat]) -> dict[str, object]:
    first_seats, next_cursor = paginate_newest_first(seats, request)
    role_counts = {seat.game_id: Counter[str]() for seat in first_seats}
    results = {seat.game_id: set[str]() for seat in first_seats}
    for seat in player.seats.filter(game__in=role_counts).exclude(result="").order_by("number"):
        role_counts[seat.game_id][seat.role or seat.side] += 1
        results[seat.game_id].add(seat.result)
    games = [
        {
            "seat": seat,
            "listing": GameListing(seat.game),
            "roles": [
                (_get_role_label(seat.game.game_type, role), count) for role, count in role_counts[seat.game_id].items()
            ],
            "is_on_both_sides": len(results[seat.game_id]) > 1,
        }
        for seat in first_seats
    ]
    return {"games": games, "next_cursor": next_cursor}


def _build_standing_context(standing: Standing) -> dict[str, object]:
    game_type = GAME_TYPES[standing.ladder.kind]
    history = list_skill_history(standing, MAX_CHARTED_GAMES)
    if len(history) < MAX_CHARTED_GAMES:
        history.insert(0, INITIAL_SKILL)
    return {
        "selected_standing": standing,
        "chart": build_chart(history) if len(history) > 1 else None,
        "roles": [
            (_get_role_label(game_type, role), Ratio(win_count, seat_count))
            for role, (seat_count, win_count) in sorted(standing.roles.items())
        ],
        "statistics": [
            (statistic.label, statistic.get_ratio(standing.statistics)) for statistic in list_statistics(game_type.key)
        ],
    }


def _get_role_label(game_type: GameTypeInfo, role: str) -> str:
    return str({**game_type.sides, **game_type.roles}.get(role, role))
