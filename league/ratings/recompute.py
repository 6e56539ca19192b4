"""Recomputes a ladder from its first result after a result is voided or corrected.

Games can finish meanwhile, so the ladder is locked only to store one batch and, at the end, to apply the results that
arrived last. `Result.needs_recompute` stays set until then, so a crashed replay is restarted.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import batched
from typing import Any

from django.db import transaction
from django.db.models.functions import Coalesce

from league.bulk_writes import save_instances
from league.ratings.models import Change, Ladder, Result, Standing
from league.ratings.standings_updater import StandingsUpdater, list_unrated_players
from league.tables.models import Seat

BATCH_SIZE = 200
_SEAT_COLUMNS = ("game_id", "player_id", "bot", "side", "role", "result", "abandoned", "stats")


class _ReplaySuperseded(Exception):
    """Another result was voided or corrected, or another process finished the same replay."""


def recompute_ladder(ladder: Ladder) -> None:
    if pending_results := _list_pending_results(ladder):
        with suppress(_ReplaySuperseded):
            _LadderReplay(ladder, pending_results).run()


def _list_pending_results(ladder: Ladder) -> dict[int, datetime]:
    """Return the time of each pending result's latest change. A void result cannot be corrected."""
    results = ladder.results.filter(needs_recompute=True)
    return dict(results.values_list("pk", Coalesce("voided_at", "corrected_at")))


class _LadderReplay:
    def __init__(self, ladder: Ladder, pending_results: dict[int, datetime]) -> None:
        self._ladder, self._pending_results = ladder, pending_results
        closed_seasons = ladder.league.seasons.filter(ends_at__lte=min(pending_results.values()))
        self._closed_season_ids = set(closed_seasons.values_list("pk", flat=True))
        self._updater = StandingsUpdater(ladder)
        self._last_result_id = 0

    def run(self) -> None:
        has_more = True
        while has_more:
            results = self._read_next_results(BATCH_SIZE)
            changes, has_more = self._replay_results(results), len(results) == BATCH_SIZE
            # Results before the voided one are stored too, since `list_unrated_players` may have changed for them.
            with self._lock_ladder():
                self._replace_changes(results, changes)

        player_ids = {player_id for _season_id, player_id in self._updater.standings}
        player_ids.update(self._ladder.standings.values_list("player", flat=True))
        for batch in batched(player_ids, BATCH_SIZE, strict=False):
            with self._lock_ladder():
                self._replace_standings(set(batch))

        with self._lock_ladder():
            results = self._read_next_results()
            self._replace_changes(results, self._replay_results(results))
            seats = Seat.objects.filter(game__in=[result.game_id for result in results])
            self._replace_standings(set(seats.values_list("player", flat=True)))
            self._updater.save_advantages()
            self._ladder.results.filter(needs_recompute=True).update(needs_recompute=False)

    @contextmanager
    def _lock_ladder(self) -> Iterator[None]:
        with transaction.atomic():
            Ladder.objects.select_for_update().get(pk=self._ladder.pk)
            if _list_pending_results(self._ladder) != self._pending_results:
                raise _ReplaySuperseded
            yield

    def _read_next_results(self, limit: int | None = None) -> list[Result]:
        results = list(self._ladder.results.filter(pk__gt=self._last_result_id).order_by("pk")[:limit])
        if results:
            self._last_result_id = results[-1].pk
        return results

    def _replay_results(self, results: Sequence[Result]) -> list[Change]:
        valid_results = [result for result in results if result.voided_at is None]
        game_ids = [result.game_id for result in valid_results]
        seats: dict[Any, list[Any]] = defaultdict(list)
        for seat in Seat.objects.filter(game__in=game_ids).values_list(*_SEAT_COLUMNS, named=True):
            seats[seat.game_id].append(seat)
        unrated_players, changes = list_unrated_players(seats), []
        for result in valid_results:
            season_id = None if result.season_id in self._closed_season_ids else result.season_id
            changes += self._updater.apply_result(
                result, season_id, seats[result.game_id], unrated_players[result.game_id]
            )
        return changes

    def _replace_changes(self, results: Sequence[Result], changes: Sequence[Change]) -> None:
        Change.objects.filter(result__in=results).delete()
        save_instances(changes)

    def _replace_standings(self, player_ids: set[int]) -> None:
        self._ladder.standings.filter(player__in=player_ids).exclude(season__in=self._closed_season_ids).delete()
        standings = [standing for standing in self._updater.standings.values() if standing.player_id in player_ids]
        Standing.objects.bulk_create(standings)
