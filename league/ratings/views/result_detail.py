"""The page of one finished game: its seats, its best players and, if it was entered, its history."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from league.accounts.authentication import get_request_account
from league.accounts.guests import allow_guests
from league.errors import ServiceError
from league.leagues.selectors import can_moderate_league
from league.ratings import best_players
from league.ratings.entries.formats import ENTRY_FORMATS
from league.ratings.entries.selectors import list_revisions
from league.ratings.models import BestPlayerAward, Change, Result
from league.ratings.points.forms import BestPlayersForm
from league.tables.lobby import GameListing
from league.tables.models import Game, Seat
from league.tables.selectors import get_seat_number, get_visible_game

# By the prefix of the form that calls the service.
_SERVICES = {"vote": best_players.vote_best_players, "award": best_players.award_best_players}


@allow_guests
@require_http_methods(["GET", "HEAD", "POST"])
def show_result(request: HttpRequest, game_id: UUID) -> HttpResponse:
    if request.method == "POST" and not request.user.is_authenticated:
        return redirect_to_login(request.path)
    game = get_visible_game(request.user, game_id)
    if game.status != Game.Status.FINISHED:
        return redirect(game)
    seats = list(game.seats.select_related("player").order_by("number"))
    result = Result.objects.filter(game=game).select_related("season", "voided_by").first()
    is_closed = bool(result and result.season and result.season.has_closed)
    can_edit = can_moderate_league(request.user, game.league) and not is_closed
    awards = list(BestPlayerAward.objects.filter(seat__game=game).select_related("seat", "author"))

    forms = {}
    if (own_number := get_seat_number(request.user, game)) and best_players.is_voting_open(game):
        candidates = [seat for seat in seats if seat.number != own_number]
        forms["vote"] = _build_form(game, candidates, "vote", best_players.list_own_votes(request.user, game))
    if can_edit and best_players.has_best_players(game):
        forms["award"] = _build_form(game, seats, "award", {award.seat.side: award.seat.number for award in awards})
    if (action := request.POST.get("action")) in _SERVICES:
        form = forms[action] = _build_form(game, seats, action, {}, request.POST)
        try:
            if form.is_valid():
                _SERVICES[action](get_request_account(request), game, form.list_seat_numbers())
                messages.success(request, _("Your choice is saved."))
                return redirect(request.path)
        except ServiceError as error:
            form.add_error(None, error.detail)

    gains: dict[int | None, float] = dict(Change.objects.filter(result__game=game).values_list("player", "gain"))
    best_seat_ids, roles = best_players.list_best_seat_ids(game), {**game.game_type.sides, **game.game_type.roles}
    entry_format = ENTRY_FORMATS.get(game.kind)
    context = {
        "league": game.league,
        "listing": GameListing(game),
        "result": result,
        "seats": [
            (seat, roles.get(seat.role or seat.side, seat.role), gains.get(seat.player_id), seat.pk in best_seat_ids)
            for seat in seats
        ],
        "awards": awards,
        "forms": forms,
        "can_edit": can_edit,
        "variant": entry_format and entry_format.get_variant_labels().get(game.options["variant"], ""),
        "revisions": list_revisions(game),
    }
    return render(request, "ratings/result.html", context)


def _build_form(
    game: Game, seats: list[Seat], prefix: str, initial: dict[str, int], data: object = None
) -> BestPlayersForm:
    return BestPlayersForm(game.game_type, seats, prefix=prefix, initial=initial, data=data, label_suffix="")
