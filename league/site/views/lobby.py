"""The list of leagues, and a league's lobby."""

from typing import cast
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.accounts.models import Account
from league.leagues.models import OPEN_SLUG, League, Membership
from league.leagues.selectors import can_moderate_league, can_play_in_league, get_role, get_visible_league
from league.site.signals import challenges_requested
from league.tables.game_types import GAME_TYPES
from league.tables.lobby import list_lobby_games, list_own_games

LEAGUES_PER_PAGE = 24


@require_safe
def list_leagues(request: HttpRequest) -> HttpResponse:
    joined_league_ids = Membership.objects.filter(account=request.user.pk).values("league")
    is_open_or_joined = Q(slug=OPEN_SLUG) | Q(pk__in=joined_league_ids)
    other_leagues = League.objects.filter(is_private=False, archived_at=None).exclude(is_open_or_joined).order_by("pk")
    context = {
        "own_games": list_own_games(request.user),
        "leagues": League.objects.filter(is_open_or_joined).order_by("pk"),
        "page": Paginator(other_leagues, LEAGUES_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "leagues/list.html", context)


@require_safe
def show_lobby(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_visible_league(request.user, slug)
    context = {
        "league": league,
        "game_types": GAME_TYPES.values(),
        "role": get_role(request.user, league),
        "can_play": can_play_in_league(request.user, league),
        "can_invite": league.is_private and can_moderate_league(request.user, league),
        **_build_game_lists(request, league),
    }
    return render(request, "leagues/lobby.html", context)


@require_safe
@never_cache
def show_game_lists(request: HttpRequest, slug: str) -> HttpResponse:
    """Render the HTML fragment that the lobby page polls."""
    league = get_visible_league(request.user, slug)
    return render(request, "leagues/tables.html", {"league": league, **_build_game_lists(request, league)})


def _build_game_lists(request: HttpRequest, league: League) -> dict[str, object]:
    """A challenge is listed for its recipient only, and not among the open tables."""
    recipient_ids: dict[UUID, int] = {}
    for _receiver, response in challenges_requested.send(League, league=league):
        recipient_ids |= cast("dict[UUID, int]", response)
    player_id = request.user.player.pk if isinstance(request.user, Account) else None
    own_ids = [game_id for game_id, recipient_id in recipient_ids.items() if recipient_id == player_id]
    game_lists = list_lobby_games(request.user, league)
    return {
        **game_lists,
        "waiting": [listing for listing in game_lists["waiting"] if listing.game.pk not in recipient_ids],
        "challenges": league.games.filter(pk__in=own_ids).select_related("host").order_by("-created_at"),
    }
