"""Reads and writes of the step log. It is the hottest path, so a batch needs a constant number of raw statements."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db import connection

from league.bulk_writes import build_placeholders, execute_with_rows, to_database_uuid
from league.json_codec import decode_json, encode_json
from league.tables.models import Game, Step
from league.tables.payloads import AddressedEvent

# The values stored in `Step.action`.
type StepAction = Literal[
    "start",
    "move",  # `data` is the move.
    "forced",  # The server played `data`, a human's only possible move.
    "timeout",
    "resume",  # A pause ended.
    "alive",  # The seat reported activity, which extends its deadline.
    "lease",  # A process claimed a slow bot's turn. `data` is the lease's expiry time.
    "away",  # The substitute took the seat.
    "bar",  # The substitute took the seat permanently.
    "back",  # The human took the seat back.
    "restart",  # The open turns and the pause got their time again, after downtime or a clock change.
    "suspend",  # The host paused the game. `data` is the time at which it continues by itself.
    "continue",  # The host's pause ended.
    "hurry",  # Pauses and bot delays are skipped from here on.
    "end",  # `data` is the list of final summaries, indexed by viewer.
]


class StepRecord(NamedTuple):
    number: int
    at: float
    action: StepAction
    seat: int
    data: Any
    events: Sequence[AddressedEvent]


def read_steps(game: Game, after: int = 0) -> list[StepRecord]:
    """Return the steps from `after + 1` to `game.step_count`, so the result is consistent with `game` with no lock."""
    steps = Step.objects.filter(game=game, number__gt=after, number__lte=game.step_count).order_by("number")
    return [
        StepRecord(number, at, action, seat, decode_json(data), decode_json(events))
        for number, at, action, seat, data, events in steps.values_list(*StepRecord._fields)
    ]


def append_steps(steps_by_game: Sequence[tuple[Game, Sequence[StepRecord]]]) -> None:
    """Insert the steps and update the `Game` columns derived from them. The caller must hold the games' locks."""
    step_rows, game_rows = [], []
    for game, steps in steps_by_game:
        key = to_database_uuid(game.id)
        step_rows += [
            (key, *step[:4], encode_json(step.data).decode(), encode_json(step.events).decode()) for step in steps
        ]
        game_rows.append((key, game.step_count, game.phase, game.moved_at, game.due_at))
    execute_with_rows("INSERT INTO tables_step (game_id, number, at, action, seat, data, events) VALUES {}", step_rows)
    execute_with_rows(
        "UPDATE tables_game SET step_count = new.column2, phase = new.column3,"
        " moved_at = CAST(new.column4 AS double precision), due_at = CAST(new.column5 AS double precision)"
        " FROM (VALUES {}) AS new WHERE id = new.column1",
        game_rows,
    )


def find_stale_games(versions: Mapping[UUID, int]) -> set[UUID]:
    """Return the ids in `versions` whose game is deleted or has another version."""
    if not versions or _are_versions_current(versions):
        return set()
    rows = Game.objects.filter(pk__in=versions).values_list("pk", "step_count", "revision")
    return set(versions) - {pk for pk, step_count, revision in rows if step_count + revision == versions[pk]}


def lock_games(versions: Mapping[UUID, int], *, skip_locked: bool) -> tuple[set[UUID], set[UUID]]:
    """Lock the games in id order. Return the ids of those that are stale, and of those that were skipped."""
    if not connection.features.has_select_for_update:  # A SQLite transaction already locks the whole database.
        return find_stale_games(versions), set()
    if _are_versions_current(versions, "ORDER BY id FOR UPDATE" + " SKIP LOCKED" * skip_locked):
        return set(), set()
    games = Game.objects.filter(pk__in=versions)
    rows = games.select_for_update(skip_locked=skip_locked).order_by("pk").values_list("pk", "step_count", "revision")
    locked_versions = {pk: step_count + revision for pk, step_count, revision in rows}
    skipped_ids = set(games.filter(pk__in=versions.keys() - locked_versions.keys()).values_list("pk", flat=True))
    return {pk for pk in versions.keys() - skipped_ids if locked_versions.get(pk) != versions[pk]}, skipped_ids


def _are_versions_current(versions: Mapping[UUID, int], lock_clause: str = "") -> bool:
    placeholders = build_placeholders(len(versions))
    subquery = f"SELECT step_count + revision AS version FROM tables_game WHERE id IN {placeholders} {lock_clause}"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT COUNT(*), SUM(version) FROM ({subquery}) AS games", [*map(to_database_uuid, versions)])
        # Versions only increase, so equal sums imply equal versions, and the common case fetches one row.
        return bool(cursor.fetchone() == (len(versions), sum(versions.values())))


def list_due_games(due_before: float, limit: int) -> list[tuple[UUID, int, float]]:
    """Return the `id`, `step_count` and `due_at` of up to `limit` games, earliest `due_at` first."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT id, step_count, due_at FROM tables_game WHERE due_at <= %s ORDER BY due_at LIMIT %s",
            [due_before, limit],
        )
        return [(UUID(str(key)), step_count, due_at) for key, step_count, due_at in cursor.fetchall()]
