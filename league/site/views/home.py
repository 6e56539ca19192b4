"""The home page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from league.accounts.guests import allow_guests
from league.tables.lobby import GameListing, list_own_games
from league.tables.selectors import get_featured_game


@allow_guests
@require_safe
def show_home(request: HttpRequest) -> HttpResponse:
    game = get_featured_game()
    context = {
        "own_games": list_own_games(request.user),
        "featured": game and GameListing(game),
        "seats": game and game.seats.select_related("player").order_by("number"),
    }
    return render(request, "site/home.html", context)
