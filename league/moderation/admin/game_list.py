"""Queries and display values for the admin's lists of games."""

import re
import time
from contextlib import suppress
from uuid import UUID

from django.db.models import Case, F, IntegerChoices, Q, QuerySet, Value, When
from django.db.models.lookups import Exact
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from league.accounts.models import Account
from league.leagues.models import League
from league.moderation.services import list_staked_games
from league.tables.game_types import GAME_TYPES, get_game_type
from league.tables.models import Game

# A running server processes a game within two seconds of its `due_at`.
OVERDUE_SECONDS = 60
IDLE_SECONDS = 600
MAX_SORTED_GAMES = 2000


class DisplayStatus(IntegerChoices):
    """In descending order of urgency."""

    FAULTED = 1, _("Faulted")
    STUCK = 2, _("Stuck")
    IDLE = 3, _("Idle")
    RUNNING = 4, _("Running")
    WAITING = 5, _("Waiting")
    FINISHED = 6, _("Finished")
    ABORTED = 7, _("Aborted")


ATTENTION_STATUSES = (DisplayStatus.FAULTED, DisplayStatus.STUCK)


def list_moderated_games(account: Account) -> QuerySet[Game]:
    """Return all games but `list_staked_games(account)`, annotated with `display_status`."""
    now = time.time()
    display_status = Case(
        When(status=Game.Status.FINISHED, then=Value(DisplayStatus.FINISHED)),
        When(status=Game.Status.ABORTED, then=Value(DisplayStatus.ABORTED)),
        When(status=Game.Status.WAITING, then=Value(DisplayStatus.WAITING)),
        When(~Q(fault=""), then=Value(DisplayStatus.FAULTED)),
        When(due_at__lt=now - OVERDUE_SECONDS, then=Value(DisplayStatus.STUCK)),
        When(moved_at__lt=now - IDLE_SECONDS, then=Value(DisplayStatus.IDLE)),
        default=Value(DisplayStatus.RUNNING),
    )
    # Usually there is no staked game, and then an index covers the count of the list.
    games = Game.objects.exclude(pk__in=[game.pk for game in list_staked_games(account)])
    return games.filter(kind__in=GAME_TYPES).annotate(display_status=display_status).order_by("-created_at")


def filter_live_games(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.filter(status__in=Game.UNFINISHED).order_by("display_status", "created_at")  # type: ignore[misc]


def search_games(games: QuerySet[Game], term: str, *, includes_finished: bool) -> QuerySet[Game]:
    """Match `term` to a username, a league slug, a game URL or a game id prefix."""
    if not term.isprintable():
        return games.none()
    query = Q()
    if league := League.objects.filter(slug=term.lower()).first():
        # For a large league, `+ 0` makes the database read games in the list's order, instead of sorting them all.
        is_large = league.games.all()[MAX_SORTED_GAMES:].exists()
        query |= Q(Exact(F("league") + 0, league.pk)) if is_large else Q(league=league)
    if id_prefix := re.search(r"\b[0-9a-f]{8,32}\b", term.lower()):
        query |= Q(pk__range=[UUID(id_prefix[0].ljust(32, digit)) for digit in "0f"])
    with suppress(Account.DoesNotExist):
        player = Account.objects.get_by_natural_key(term).player
        if includes_finished and not query:
            # Seats are created with their game, and in this order the database stops after one page.
            return games.filter(seats__player=player).order_by("-seats__pk")
        query |= Q(pk__in=player.seats.values("game"))
    return games.filter(query) if query else games.none()


def get_display_status(game: Game) -> DisplayStatus:
    """`game` must come from `list_moderated_games`."""
    return DisplayStatus(game.display_status)  # type: ignore[attr-defined]


def get_phase_name(game: Game) -> str:
    """Return the name of the phase that spectators see."""
    return get_game_type(game).get_phase_name(game.phase) if game.phase and not game.over else ""


def format_idle_time(game: Game) -> str:
    if game.over:
        return ""
    minutes = int(time.time() - (game.moved_at or game.created_at.timestamp())) // 60
    if minutes < 1:
        return str(_("under a minute"))
    if minutes < 120:
        return ngettext("%d minute", "%d minutes", minutes) % minutes
    return ngettext("%d hour", "%d hours", minutes // 60) % (minutes // 60)
