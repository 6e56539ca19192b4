"""Room codes: their generation, the rate limit on guessing them, and the address and QR code that carry one."""

import ipaddress
import secrets
import unicodedata
from contextlib import suppress
from io import BytesIO
from itertools import count
from urllib.parse import urlsplit

from django.conf import settings
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _
lazy import segno

from league.accounts import throttle
from league.errors import NotFound, TooManyRequests
from league.rooms.models import Room

MIN_CODE_LENGTH = 5
COLLISIONS_PER_EXTRA_DIGIT = 3
SIGNATURE_LENGTH = 10

WRONG_CODE_LIMIT = throttle.RateLimit("wrong room code", max_attempts=30, window_minutes=10)
# Not a limit: its one attempt records that a network has used a room. A whole club may share one IP address, so
# WRONG_CODE_LIMIT does not apply to such a room.
KNOWN_ROOM_MARKER = throttle.RateLimit("known room", max_attempts=1, window_minutes=24 * 60)


def assign_code(room: Room) -> None:
    """Save `room` with an unused random code."""
    for collision_count in count():
        smallest_code = 10 ** (MIN_CODE_LENGTH - 1 + collision_count // COLLISIONS_PER_EXTRA_DIGIT)
        room.code = str(smallest_code + secrets.randbelow(9 * smallest_code))
        try:
            with transaction.atomic():
                return room.save()
        except IntegrityError:
            if not Room.objects.filter(code=room.code).exists():
                raise
    return None


def resolve_code(code: str, network: str, signature: str = "") -> Room:
    """Past the limit, a valid `code` that `network` has not used gets the same error as a wrong one."""
    code = "".join(unicodedata.normalize("NFKC", code).split())
    room = Room.objects.filter(code=code).first() if code.isascii() and code.isdigit() else None
    is_exempt = room and (constant_time_compare(signature, _sign_room(room)) or _is_room_known(room, network))
    if not is_exempt:
        try:
            attempts = throttle.record_attempt({WRONG_CODE_LIMIT: network})
        except TooManyRequests as error:
            detail = _("Too many wrong codes have come from your network. Scan the QR code, or try again later.")
            raise TooManyRequests(error.code, detail) from None
        if room:
            throttle.delete_attempts(attempts)
    if room is None:
        raise NotFound("no_such_room", _("No room has this code. Check it with the host."))
    mark_room_known(room, network)
    return room


def mark_room_known(room: Room, network: str) -> None:
    if not _is_room_known(room, network):
        with suppress(TooManyRequests):  # A concurrent request has recorded it.
            throttle.record_attempt({KNOWN_ROOM_MARKER: f"{network} {room.pk}"})


def get_public_origin(request: HttpRequest) -> str:
    """Return the origin of `request`, unless that is a loopback address and the site has one that phones can reach."""
    origins = [f"{request.scheme}://{request.get_host()}", *settings.SITE_URLS]
    return next((origin for origin in origins if not is_loopback_url(origin)), origins[0])


def is_loopback_url(url: str) -> bool:
    hostname = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(hostname).is_loopback
    except ValueError:
        return hostname == "localhost"


def build_room_url(request: HttpRequest, room: Room) -> str:
    return get_public_origin(request) + reverse("room-by-code", args=[room.code])


def build_signed_room_url(request: HttpRequest, room: Room) -> str:
    """The signature exempts the URL from WRONG_CODE_LIMIT."""
    return f"{build_room_url(request, room)}?s={_sign_room(room)}"


def render_qr_code(url: str) -> bytes:
    svg = BytesIO()
    segno.make_qr(url, error="m").save(svg, kind="svg", light="#fff", omitsize=True)
    return svg.getvalue()


def _is_room_known(room: Room, network: str) -> bool:
    return throttle.is_limit_reached(KNOWN_ROOM_MARKER, f"{network} {room.pk}")


def _sign_room(room: Room) -> str:
    return salted_hmac("room code", f"{room.pk} {room.code}", algorithm="sha256").hexdigest()[:SIGNATURE_LENGTH]
