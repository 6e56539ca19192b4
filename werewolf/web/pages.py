"""Werewolf's pages: quick play, a new table, the table itself and the rules."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods, require_safe

from league.accounts.authentication import get_request_account
from league.accounts.guests import allow_guests
from league.errors import ServiceError
from league.idempotency.keys import read_form_key
from league.idempotency.services import run_once
from league.leagues.models import OPEN_SLUG
from league.leagues.selectors import get_default_table_language, get_visible_league
from league.ratings.models import Change
from league.rooms.services.lifecycle import get_or_open_room
from league.site.assets.early_socket import allow_early_socket
from league.tables.models import Game
from league.tables.selectors import get_seat_number
from werewolf.knowledge.selectors import get_page_language
from werewolf.rules import DEFAULT_BOARD, MAX_TEXT, PRESETS, Board, Options, list_boards, text
from werewolf.web.descriptions import build_rules_page_data, describe_board, list_board_groups
from werewolf.web.forms import TableForm
from werewolf.web.game_type import WEREWOLF
from werewolf.web.phrases import get_board_phrases
from werewolf.web.selectors import get_roster, get_visible_table
from werewolf.web.services import create_table
from werewolf.web.table_rules import get_board, get_rule_options, is_spoken

PENDING_LEAGUE_SESSION_KEY = "werewolf_play_in"
PENDING_FIELDS_SESSION_KEY = "werewolf_play_fields"
# For a request with no idempotency key, such as the GET that follows sign-up.
DOUBLE_SUBMIT_WINDOW = timedelta(seconds=3)


@require_http_methods(["GET", "POST"])
def start_quick_game(request: HttpRequest) -> HttpResponse:
    """Start a game on POST. With a `role`, and optionally a `board`, it is a practice game.

    For an anonymous user the league is saved in the session, and the GET that follows sign-up starts the game. Any
    other GET only redirects.
    """
    slug = (
        request.POST.get("league", OPEN_SLUG)
        if request.method == "POST"
        else request.session.pop(PENDING_LEAGUE_SESSION_KEY, None)
    )
    if slug is None:
        return redirect("league-detail", OPEN_SLUG)
    league = get_visible_league(request.user, slug)
    submitted_fields = request.POST or request.session.pop(PENDING_FIELDS_SESSION_KEY, {})
    fields: dict[str, Any] = {
        name: submitted_fields[name][:50] for name in ("board", "role") if name in submitted_fields
    }
    if not request.user.is_authenticated:
        request.session[PENDING_FIELDS_SESSION_KEY] = fields
        request.session[PENDING_LEAGUE_SESSION_KEY] = league.slug
        return redirect_to_login(request.path, reverse("sign-up"))
    account, key = get_request_account(request), read_form_key(request)
    recent_games = account.hosted.filter(
        league=league,
        kind=WEREWOLF.key,
        status=Game.Status.RUNNING,
        created_at__gt=timezone.now() - DOUBLE_SUBMIT_WINDOW,
    )
    if key is None and (recent_game := recent_games.first()):
        return redirect(recent_game)
    language = get_default_table_language(league)
    game_id = run_once(key, lambda: create_table(account, league=league.slug, language=language, **fields).id)
    return redirect(WEREWOLF.table_route, game_id)


@login_required(login_url="sign-up")
@require_http_methods(["GET", "POST"])
def handle_table_form(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_visible_league(request.user, slug)
    form = TableForm(league, request.POST or None)
    if form.is_valid():
        account, fields = get_request_account(request), form.get_table_fields()
        try:
            game_id = run_once(read_form_key(request), lambda: create_table(account, **fields).id)
            return redirect(WEREWOLF.table_route, game_id)
        except ServiceError as error:
            form.add_error(None, str(error))
    return render(request, "werewolf/new_table.html", {"form": form, "league": league})


@allow_guests
@require_safe
@never_cache
@gzip_page
@allow_early_socket
def show_table(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """Render the table page. It contains no secrets: the seat's view arrives over the WebSocket."""
    game = get_visible_table(request.user, game_id)
    if game.status == Game.Status.WAITING:
        return redirect(get_or_open_room(game))
    context = build_table_context(game, get_seat_number(request.user, game), storage_owner=request.user.pk)
    context["is_host"] = request.user.is_authenticated and game.host_id == request.user.pk
    return render(request, "werewolf/table.html", context)


def build_table_context(game: Game, seat: int, *, storage_owner: int | str | None) -> dict[str, Any]:
    """`storage_owner` keys the drafts and notes in the browser's local storage."""
    board, options = get_board(game), get_rule_options(game)
    return {
        "game": game,
        "seat": seat,
        "rule_sections": text.get_rule_sections(options, get_page_language(), board),
        "board": describe_board(board, get_page_language()),
        "page_data": _build_page_data(game, board, options) | {"player": storage_owner},
    }


def _build_page_data(game: Game, board: Board, options: Options) -> dict[str, Any]:
    language = get_page_language()
    return {
        **build_rules_page_data(board, options, language),
        "claimKinds": board.claim_kinds,
        "game": game.id,
        "spoken": is_spoken(game),
        "roster": game.revision,
        "seats": get_roster(game),
        "maxText": MAX_TEXT,
        "phrases": get_board_phrases(board, game.language),
        "personalities": {name: text.get_personality_name(name, language) for name in text.PERSONALITIES},
        "urls": {
            "socket": f"/ws/werewolf/{game.id}/",
            "game": reverse("api-werewolf-game", args=[game.id]),
            "claims": reverse("api-werewolf-claims"),
            "questions": reverse("werewolf-questions", args=[game.id]),
            "rating": reverse("werewolf-rating", args=[game.id]),
            "league": reverse("league-detail", args=[game.league.slug]),
        },
    }


@login_required
@require_safe
def get_rating_change(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """Return the user's new `rating` and `gain` from this game, or `{}` if the game did not change the rating."""
    change = Change.objects.filter(result__game=game_id, player=get_request_account(request).player).first()
    return JsonResponse({"rating": round(change.rating), "gain": f"{round(change.gain):+}"} if change else {})


@require_safe
def show_rules(request: HttpRequest) -> HttpResponse:
    language = get_page_language()
    preset = request.GET.get("preset", "")
    preset = preset if preset in PRESETS else "classic"
    board = next((board for board in list_boards() if board.id == request.GET.get("board")), DEFAULT_BOARD)
    context = {
        "board": describe_board(board, language),
        "board_groups": list_board_groups(language),
        "selected_preset": preset,
        "presets": {name: text.get_preset_name(name, language) for name in PRESETS},
        "roles": [(role, text.get_role_name(role, language), count) for role, count in board.counts.items()],
        "sections": text.get_rule_sections(board.parse_options(preset), language, board),
    }
    return render(request, "werewolf/rules.html", context)


urlpatterns = [
    path("werewolf/play/", start_quick_game, name="werewolf-play"),
    path("werewolf/rules/", show_rules, name="werewolf-rules"),
    path("werewolf/<uuid:game_id>/", show_table, name="werewolf-table"),
    path("werewolf/<uuid:game_id>/rating/", get_rating_change, name="werewolf-rating"),
    path("leagues/<slug:slug>/werewolf/new/", handle_table_form, name="werewolf-new"),
]
