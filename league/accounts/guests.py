"""Guests: accounts with no password, which exist for one browser and play only in rooms.

A guest is anonymous in every view that is not marked with `allows_guests`, so a new feature excludes guests by default.
"""

import secrets
from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import get_user
from django.contrib.auth.models import AnonymousUser, update_last_login
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import SimpleLazyObject

from league.accounts.models import Account, Player
from league.accounts.names import normalize_name
from league.accounts.reserved_names import require_unreserved_name


def allow_guests[ViewT: Callable[..., Any]](view: ViewT) -> ViewT:
    """Mark a function view. A class-based view sets `allows_guests = True`."""
    view.allows_guests = True  # type: ignore[attr-defined]
    return view


class GuestMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_arguments: Any) -> None:
        if not getattr(getattr(view, "view_class", view), "allows_guests", False):
            request.user = SimpleLazyObject(  # type: ignore[assignment]
                lambda: AnonymousUser() if find_session_guest(request) else get_user(request)
            )


def find_session_guest(request: HttpRequest) -> Account | None:
    """Return the guest of the request's session, in any view."""
    user = get_user(request)
    return user if isinstance(user, Account) and user.is_guest else None


def extend_guest_session(request: HttpRequest) -> None:
    """Postpone the expiry of the guest and of its cookie."""
    if guest := find_session_guest(request):
        update_last_login(Account, guest)
        request.session.modified = True


@transaction.atomic
def create_guest(name: str, language: str = "") -> Account:
    """The username is random, so a guest takes no name from other accounts. `name` is that of its player."""
    name, username = normalize_name(name), f"guest-{secrets.token_hex(8)}"
    require_unreserved_name(name)
    guest = Account(username=username, name_key=username, name_skeleton=username, language=language, is_guest=True)
    guest.last_login = timezone.now()
    guest.set_unusable_password()
    guest.save()
    Player.objects.create(name=name, kind=Player.Kind.PERSON, account=guest)
    return guest


def rename_guest(guest: Account, name: str) -> None:
    guest.player.name = name
    guest.player.save(update_fields=["name"])
