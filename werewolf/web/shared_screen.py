"""The shared screen of a table: a page for a TV, with the spectator's view, in the game's language."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from league.accounts.guests import allow_guests
from league.site.assets.early_socket import allow_early_socket
from league.tables.payloads import SPECTATOR
from werewolf.web.pages import build_table_context
from werewolf.web.selectors import get_visible_table


@allow_guests
@require_safe
@never_cache
@gzip_page
@allow_early_socket
def show_shared_screen(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """The account only grants access to the game; its seat is ignored."""
    game = get_visible_table(request.user, game_id)
    with translation.override("zh-hans" if game.language == "zh" else "en"):
        context = build_table_context(game, SPECTATOR, storage_owner="screen")
        context["page_data"]["urls"]["socket"] += "screen/"
        context["is_shared_screen"] = True
        return render(request, "werewolf/shared_screen.html", context)


urlpatterns = [
    path("werewolf/<uuid:game_id>/screen/", show_shared_screen, name="werewolf-screen"),
]
