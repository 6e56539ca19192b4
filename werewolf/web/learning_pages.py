"""Pages that show the AI's learning at a table: what a game taught, and a game against an earlier generation."""

from uuid import UUID

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from league.accounts.authentication import get_request_account
from league.accounts.guests import allow_guests
from league.errors import ServiceError
from league.idempotency.keys import read_form_key
from league.idempotency.services import run_once
from league.leagues.selectors import get_default_table_language, get_visible_league
from league.tables.models import Game
from league.tables.selectors import get_seat_number
from werewolf.knowledge.review_lessons import build_learned_context
from werewolf.knowledge.selectors import get_page_language
from werewolf.web.game_type import WEREWOLF
from werewolf.web.selectors import get_visible_table
from werewolf.web.services import create_table


class GenerationForm(forms.Form):
    generation = forms.IntegerField(min_value=0)
    board = forms.CharField(required=False, empty_value=None)


@require_POST
def start_generation_game(request: HttpRequest, slug: str) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect_to_login(reverse("league-evolution", args=[slug]), reverse("sign-up"))
    league, form = get_visible_league(request.user, slug), GenerationForm(request.POST)
    if not form.is_valid():
        raise ServiceError("invalid", _("Choose one generation."))
    account = get_request_account(request)
    fields = {**form.cleaned_data, "league": slug, "language": get_default_table_language(league)}
    game_id = run_once(read_form_key(request), lambda: create_table(account, **fields).id)
    return redirect(WEREWOLF.table_route, game_id)


@allow_guests
@require_safe
@never_cache
def show_learned_lessons(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """Render the fragment for the end screen. The status is 202 while the review is due, and 204 if it has none."""
    game = get_visible_table(request.user, game_id)
    if game.status != Game.Status.FINISHED:
        return HttpResponse(status=204)
    context = build_learned_context(game, get_seat_number(request.user, game), get_page_language())
    return render(
        request, "knowledge/learned.html", {**context, "is_compact": True}, status=202 if context["is_pending"] else 200
    )


urlpatterns = [
    path("leagues/<slug:slug>/evolution/play/", start_generation_game, name="werewolf-play-generation"),
    path("werewolf/<uuid:game_id>/learned/", show_learned_lessons, name="werewolf-learned"),
]
