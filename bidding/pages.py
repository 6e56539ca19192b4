"""HTML views: the home page with the rules, the match form, the match page and the review."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from bidding import selectors
from bidding.forms import MatchForm
from bidding.rules.board import GUEST, HOST, SIDE_BY_SEAT, Board
from bidding.services import create_match
from league.accounts.authentication import get_request_account
from league.accounts.models import Player
from league.errors import ServiceError
from league.idempotency.keys import read_form_key
from league.leagues.models import OPEN_SLUG
from league.leagues.selectors import can_play_in_league, get_visible_league
from league.tables.selectors import get_seat_number

EXAMPLE_BIDS = ((30, 20), (10, 40), (25, 15), (5, 20), (30, 5))
MAX_SUGGESTED_NAMES = 200


@require_safe
def show_home(request: HttpRequest) -> HttpResponse:
    board = Board(100, len(EXAMPLE_BIDS))
    context = {
        "league": get_visible_league(request.user, OPEN_SLUG),
        "example_rounds": [board.play_round(*bids) for bids in EXAMPLE_BIDS],
    }
    return render(request, "bidding/home.html", context)


@login_required
@require_http_methods(["GET", "POST"])
def show_match_form(request: HttpRequest, slug: str) -> HttpResponse:
    league, account = get_visible_league(request.user, slug), get_request_account(request)
    form = MatchForm(league, request.POST or None, request.GET.dict())
    if form.is_valid():
        try:
            return redirect("bidding-match", create_match(account, form.get_match_fields(), read_form_key(request)).id)
        except ServiceError as error:
            form.add_error(None, str(error))
    members = league.memberships.exclude(account=account).order_by("-pk").values_list("account__username", flat=True)
    return render(
        request, "bidding/new.html", {"form": form, "league": league, "members": members[:MAX_SUGGESTED_NAMES]}
    )


@require_safe
@never_cache
def show_match(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """The HTML contains no bids or scores; the page receives them over its WebSocket."""
    game = selectors.get_visible_match(request.user, game_id)
    challenged = Player.objects.filter(pk=game.options["challenged"]).first()
    is_challenged = (
        challenged is not None and request.user.is_authenticated and challenged.account_id == request.user.pk
    )
    context = {
        "game": game,
        "rules": game.options["rules"],
        "challenged": challenged,
        "is_challenged": is_challenged,
        "seat": get_seat_number(request.user, game),
        "can_accept": can_play_in_league(request.user, game.league) and (is_challenged or challenged is None),
        "has_review": selectors.has_review(game),
        "api_url": reverse("api-bidding-game", args=[game.id]),
    }
    return render(request, "bidding/match.html", context)


@require_safe
def show_review(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game = selectors.get_visible_match(request.user, game_id)
    side = request.GET.get("side", "")
    if side not in (HOST, GUEST):
        side = SIDE_BY_SEAT.get(get_seat_number(request.user, game), GUEST)
    rounds = selectors.get_review(game)[side]
    seats = game.seats.select_related("player").order_by("number")
    return render(request, "bidding/review.html", {"game": game, "side": side, "rounds": rounds, "seats": seats})
