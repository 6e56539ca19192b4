"""Usage statistics. Displayed queries start from `list_public_calls`, because a running game's calls reveal roles."""

from collections.abc import Hashable, Iterable
from datetime import timedelta
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models import Avg, Count, Exists, F, IntegerField, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from league.prepared_queries import prepare_query
from league.tables.models import Game, Seat
from werewolf.llm.client.completions import FailureCause
from werewolf.llm.models import CAUSE_LABELS, Call

TRUNCATION_WARNING_PERIOD = timedelta(weeks=1)

_IS_MOVE = Q(purpose=Call.Purpose.MOVE)
_AGGREGATES = {
    "games": Count("game", distinct=True),
    "calls": Count("pk"),
    "decisions": Count("pk", filter=_IS_MOVE),
    "fallbacks": Count("pk", filter=_IS_MOVE & ~Q(fallback="")),
    "request_count": Sum("requests"),
    "prompt": Sum("prompt_tokens"),
    "cached": Sum("cached_tokens"),
    "completion": Sum("completion_tokens"),
    "mean_seconds": Avg("seconds", filter=_IS_MOVE & Q(requests__gt=0)),
    "total_cost": Sum("cost"),
    "unpriced_games": Count("game", distinct=True, filter=Q(cost=None, requests__gt=0)),
}


def list_public_calls() -> QuerySet[Call]:
    return Call.objects.exclude(Exists(Game.objects.filter(pk=OuterRef("game"), status__in=Game.UNFINISHED)))


@prepare_query(IntegerField())
def find_league_call(league_id: int) -> QuerySet[Call]:
    """Every page of a league runs this query."""
    return list_public_calls().filter(league=league_id).only("pk")[:1]


def list_recent_game_ids(league_id: int, limit: int) -> list[UUID]:
    """Return the league's latest finished games with model calls, by their last call."""
    calls = list_public_calls().filter(league=league_id)
    game_ids: dict[UUID, None] = {}
    for game_id in calls.order_by("-pk").values_list("game", flat=True).iterator(chunk_size=200):
        game_ids[game_id] = None
        if len(game_ids) == limit:
            break
    return list(game_ids)


@lru_cache(maxsize=64)
def get_league_usage(league_id: int, _version: Hashable) -> tuple[list[Any], list[dict[str, Any]]]:
    """Return the usage by model and the fallback causes. They read every call, so are cached by `_version`."""
    calls = list_public_calls().filter(league=league_id)
    return aggregate_usage(calls, "model"), count_fallback_causes(calls)


def list_truncating_models() -> list[str]:
    """Return the names of the models whose endpoints truncated a prompt recently."""
    since = timezone.now() - TRUNCATION_WARNING_PERIOD
    # SQLite tests the conditions in this order, and the first one is the cheap one.
    calls = Call.objects.filter(problem=FailureCause.PROMPT_TRUNCATED, at__gte=since) & list_public_calls()
    return list(calls.order_by("model").values_list("model", flat=True).distinct())


def list_fallback_players(game_ids: Iterable[UUID]) -> set[tuple[UUID, int]]:
    """Return `(game_id, player_id)` for each model seat whose fallback player made over half of the requested moves."""
    counts = (
        Call.objects.filter(_IS_MOVE, game__in=game_ids)
        .values("game", "seat")
        .annotate(decisions=_AGGREGATES["decisions"], fallbacks=_AGGREGATES["fallbacks"])
    )
    seat_keys = set(counts.filter(decisions__lt=2 * F("fallbacks")).values_list("game", "seat"))
    seats = Seat.objects.filter(game__in={game_id for game_id, _number in seat_keys})
    return {
        (seat.game_id, seat.player_id) for seat in seats if seat.player_id and (seat.game_id, seat.number) in seat_keys
    }


def aggregate_usage(calls: QuerySet[Call], *fields: str) -> list[Any]:
    return list(calls.values(*fields).annotate(**_AGGREGATES).order_by(*fields))


def count_fallback_causes(calls: QuerySet[Call]) -> list[dict[str, Any]]:
    counts = calls.filter(_IS_MOVE).exclude(fallback="").values("model", "fallback").annotate(count=Count("pk"))
    return [{**row, "cause": CAUSE_LABELS[FailureCause(row["fallback"])]} for row in counts.order_by("model", "-count")]
