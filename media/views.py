"""Views that serve pictures and accept avatar uploads."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.functional import lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, require_safe

from league.accounts.authentication import get_request_account
from league.accounts.models import Player
from league.accounts.throttle import RateLimit, record_attempt
from league.errors import NotFound, ServiceError
from media import images, selectors, services
from media.art.roles import GENERIC_ROLE
from media.slots import PICTURE_SIZES, SLOT_NAMES, Slot, SlotKind, get_player_slot

UPLOAD_RATE_LIMIT = RateLimit("avatar upload", max_attempts=30, window_minutes=10)


@require_safe
@gzip_page
@conditional_page
@cache_control(public=True, no_cache=True)
def serve_picture(request: HttpRequest, kind: str, key: str, size: str) -> HttpResponse:
    """A slot's URL is constant, so browsers cache the response and revalidate it by ETag."""
    slot = Slot(kind, key)
    if size not in PICTURE_SIZES.get(kind, ()):
        raise Http404
    if kind == SlotKind.ROLE and slot not in SLOT_NAMES:
        # A plug-in role has no slot, and this package cannot list the registered roles.
        return _make_svg_response(Slot(kind, GENERIC_ROLE), "", size)
    try:
        seed = selectors.get_portrait_seed(slot)
    except NotFound:
        raise Http404 from None
    if stored := selectors.get_current_picture(slot):
        with suppress(FileNotFoundError):  # A database may have been restored without its image files.
            return HttpResponse(stored.get_file_path(size).read_bytes(), content_type="image/webp")
    return _make_svg_response(slot, seed, size)


def _make_svg_response(slot: Slot, seed: str, size: str) -> HttpResponse:
    return HttpResponse(selectors.render_builtin_picture(slot, seed, size), content_type="image/svg+xml")


@login_required
def edit_avatar(request: HttpRequest) -> HttpResponse:
    """Change the account's own avatar or, with `?player=ID`, the avatar of one of its agents."""
    account = get_request_account(request)
    players = Player.objects.filter(Q(account=account) | Q(account__owner=account)).order_by("pk")
    requested_id = request.GET.get("player", str(account.player.pk))
    player = next((player for player in players if str(player.pk) == requested_id), None)
    if player is None:
        raise Http404
    slot, error_message, status = get_player_slot(player), "", 200
    if request.method == "POST":
        try:
            if "remove" in request.POST:
                services.remove_avatar(slot)
            else:
                record_attempt({UPLOAD_RATE_LIMIT: str(account.person_id)})
                services.upload_avatar(slot, read_uploaded_file(request))
            messages.success(request, _("The picture has been changed."))
            return redirect(request.get_full_path())
        except ServiceError as error:
            error_message, status = str(error), error.status
    context = {
        "players": players,
        "player": player,
        "current_picture": selectors.get_current_picture(slot),
        "megabytes": images.MAX_FILE_BYTES >> 20,
        "accepts_heic": images.is_heic_supported(),
        "error_message": error_message,
    }
    return render(request, "media/avatar.html", context, status=status)


# Shown when the server has discarded a body that exceeds its own, higher limit.
edit_avatar.too_large_message = lazy(images.format_too_large_message, str)()  # type: ignore[attr-defined]


def read_uploaded_file(request: HttpRequest) -> bytes:
    """Read the `file` upload, up to `MAX_FILE_BYTES` + 1 bytes, which is enough to detect an oversized file."""
    for file in request.FILES.getlist("file"):
        return file.read(images.MAX_FILE_BYTES + 1)
    raise ServiceError("no_file", _("Choose a picture first."))
