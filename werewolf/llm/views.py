"""Pages that show model usage for a league or a game."""

from operator import itemgetter
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from league.leagues.selectors import get_visible_league
from league.tables.selectors import get_visible_game
from werewolf.llm.selectors import (
    aggregate_usage,
    count_fallback_causes,
    get_league_usage,
    list_public_calls,
    list_recent_game_ids,
)

MAX_LISTED_GAMES = 20


@require_safe
def show_league_usage(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_visible_league(request.user, slug)
    game_ids = list_recent_game_ids(league.pk, MAX_LISTED_GAMES)
    games = aggregate_usage(list_public_calls().filter(game__in=game_ids), "game", "game__ended_at")
    # A new call, or the end of a game with calls, changes the latest games' counts.
    models, causes = (
        get_league_usage(league.pk, tuple((row["game"], row["calls"]) for row in games)) if games else ([], [])
    )
    games = [{**row, "ended_at": row["game__ended_at"]} for row in games]
    context = {
        "league": league,
        "models": models,
        "causes": causes,
        "games": sorted(games, key=itemgetter("ended_at"), reverse=True),
    }
    return render(request, "llm/league.html", context)


@require_safe
def show_game_usage(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game = get_visible_game(request.user, game_id, "werewolf")
    if not game.over:
        return redirect(game)
    calls = list_public_calls().filter(game=game)
    context = {"game": game, "seats": aggregate_usage(calls, "seat", "model"), "causes": count_fallback_causes(calls)}
    return render(request, "llm/game.html", context)
