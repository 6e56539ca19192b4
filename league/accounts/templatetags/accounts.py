"""Links to the sign-in page, and players' labels."""

from urllib.parse import urlencode

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext

from league.accounts.models import Player

register = template.Library()

# Pages that sign a visitor in. They pass on their own `next` parameter.
_ENTRY_ROUTES = frozenset({"sign-in", "sign-up", "sign-up-by-link", "password-reset"})


@register.simple_tag
def get_sign_in_url(request: HttpRequest) -> str:
    """Return the URL of a sign-in that leads back to the page of `request`."""
    is_entry_page = request.resolver_match and request.resolver_match.url_name in _ENTRY_ROUTES
    next_url = request.GET.get("next") if is_entry_page else request.method == "GET" and request.get_full_path()
    return reverse("sign-in") + (f"?{urlencode({'next': next_url}, safe='/')}" if next_url else "")


@register.filter
def format_player_label(player: Player) -> str:
    """Return the avatar, the linked name and any badge. An included template would slow the long tables."""
    is_person = player.kind == Player.Kind.PERSON
    badge = player.is_unregistered and gettext("No account") if is_person else player.get_kind_display()
    return format_html(
        '<span class="user-label"><img class="avatar small" src="{}" width="28" height="28" alt="" loading="lazy">'
        '<span><a href="{}"><bdi>{}</bdi></a>{}</span></span>',
        reverse("picture", args=["player", player.pk, 40]),
        player.get_absolute_url(),
        player,
        format_html(' <span class="badge">{}</span>', badge) if badge else "",
    )
