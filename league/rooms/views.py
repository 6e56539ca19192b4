"""A room's pages. They are addressed by the id of any of its tables, so only `/r/` ever takes a code."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from league.accounts import throttle
from league.accounts.forms import GuestForm
from league.accounts.guests import allow_guests, extend_guest_session
from league.accounts.models import Account
from league.callers import get_network
from league.errors import ServiceError
from league.idempotency.keys import read_form_key
from league.idempotency.services import run_once
from league.rooms import codes
from league.rooms.models import MAX_MESSAGE_LENGTH, Room
from league.rooms.page_context import RoomPage
from league.rooms.selectors import find_member
from league.rooms.services.membership import enter_as_guest, enter_room
from league.rooms.services.rematch import request_rematch
from league.tables.errors import GameNotFound, NotSeated
from league.tables.selectors import can_view_game, get_seat_number, get_visible_game

# The id of the room whose code the visitor last entered.
ROOM_SESSION_KEY = "room"


def get_reachable_room(request: HttpRequest, game_id: UUID) -> Room:
    """Return the room if the visitor can view its games, has entered its code, or has asked to enter it."""
    room = Room.objects.select_related("game__league").filter(tables__game=game_id).first()
    if room is None or not (
        can_view_game(request.user, room.game)
        or request.session.get(ROOM_SESSION_KEY) == room.pk
        or find_member(request.user, room)
    ):
        raise GameNotFound
    return room


@allow_guests
@require_safe
@never_cache
def follow_code(request: HttpRequest, code: str = "") -> HttpResponse:
    code = code or request.GET.get("code", "")
    if not code:
        return render(request, "rooms/code.html")
    try:
        room = codes.resolve_code(code, _get_request_network(request), request.GET.get("s", ""))
    except ServiceError as error:
        return render(request, "rooms/code.html", {"error": error}, status=error.status)
    if not can_view_game(request.user, room.game):
        request.session[ROOM_SESSION_KEY] = room.pk
    return redirect(room)


@allow_guests
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def show_room(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """POST enters the room. An anonymous visitor becomes a guest."""
    room = get_reachable_room(request, game_id)
    form = GuestForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_bound:
        try:
            if isinstance(request.user, Account):
                enter_room(request.user, room)
                extend_guest_session(request)
                return redirect(room)
            if form.is_valid():
                _sign_in_as_guest(request, room, form.cleaned_data["name"])
                return redirect(room)
        except ServiceError as error:
            if request.user.is_authenticated:
                messages.error(request, str(error))
            else:
                form.add_error("name", str(error))
    page = RoomPage(request, room)
    if page.is_participant:
        codes.mark_room_known(room, _get_request_network(request))
    if page.is_running and page.is_participant and page.is_seated:
        return redirect(room.game)
    context = {"page": page, "game": room.game, "form": form, "max_message_length": MAX_MESSAGE_LENGTH}
    return render(request, "rooms/room.html", context)


@allow_guests
@require_POST
def start_rematch(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game = get_visible_game(request.user, game_id)
    if not isinstance(request.user, Account):
        raise NotSeated
    next_game = request_rematch(request.user, game)
    if get_seat_number(request.user, game) and not get_seat_number(request.user, next_game):
        enter_room(request.user, get_reachable_room(request, game_id))  # It has started, so queue for the next.
    extend_guest_session(request)
    return redirect("room-detail", next_game.pk)


@allow_guests
@require_safe
@never_cache
def show_qr_code(request: HttpRequest, game_id: UUID) -> HttpResponse:
    room = get_reachable_room(request, game_id)
    if room.code is None:
        raise GameNotFound
    return HttpResponse(codes.render_qr_code(codes.build_signed_room_url(request, room)), "image/svg+xml")


def _sign_in_as_guest(request: HttpRequest, room: Room, name: str) -> None:
    throttle.record_attempt({throttle.GUEST_LIMIT_PER_IP: _get_request_network(request)})
    key = read_form_key(request, per_account=False)
    guest_id = run_once(key, lambda: enter_as_guest(name, room, get_language() or "").pk)
    # A repeated request must not sign in to a guest that has since become an account.
    if guest := Account.objects.filter(pk=guest_id, is_guest=True, is_active=True).first():
        login(request, guest)


def _get_request_network(request: HttpRequest) -> str:
    return get_network(request.META.get("REMOTE_ADDR", ""))
