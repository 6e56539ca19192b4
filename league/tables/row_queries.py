"""Indexed single-row queries for code on the event loop. They return the database's values, with no conversion.

A switch to a thread and back costs several times as much as such a query on SQLite, whose readers wait for no lock
in WAL mode. So the event loop has its own read-only SQLite connection. PostgreSQL is queried in the request pool.
"""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from django.db import OperationalError, connection
from django.db.models import Field, QuerySet

from league.prepared_queries import CompiledQuery
from league.tables.request_pool import request_pool

POOL_TIMEOUT_SECONDS = 2

type Row = tuple[Any, ...]
type QueryBuilder = Callable[..., QuerySet[Any, Any]]


def prepare_row_query(*fields: Field) -> Callable[[QueryBuilder], Callable[..., Awaitable[Row | None]]]:
    """Like `prepare_query`, for a `values_list` queryset of at most one row. It raises Django's database errors."""

    def decorate(build: QueryBuilder) -> Callable[..., Awaitable[Row | None]]:
        compile_query = cache(partial(CompiledQuery, build, fields))

        async def fetch_row(*values: Any) -> Row | None:
            compiled = compile_query()
            params, database = compiled.bind_params(values), compiled.compiler.connection
            if database.vendor == "sqlite":
                return _fetch_from_sqlite(database.settings_dict["NAME"], compiled.sql, params)
            return await _fetch_in_pool(compiled.sql, params)

        return fetch_row

    return decorate


def _fetch_from_sqlite(path: str | Path, sql: str, params: Sequence[Any]) -> Row | None:
    try:
        # Fetching every row ends the read transaction, so the next query sees later commits.
        rows = _connect_to_sqlite(path).execute(_convert_placeholders(sql), params).fetchall()
    except sqlite3.Error as error:
        raise OperationalError(*error.args) from error
    return rows[0] if rows else None


@cache
def _connect_to_sqlite(path: str | Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", timeout=0, uri=True)


@cache
def _convert_placeholders(sql: str) -> str:
    return sql.replace("%s", "?")


async def _fetch_in_pool(sql: str, params: Sequence[Any]) -> Row | None:
    try:
        async with asyncio.timeout(POOL_TIMEOUT_SECONDS):
            return await asyncio.wrap_future(request_pool.submit(_fetch_with_django, sql, params))
    except TimeoutError:
        raise OperationalError(f"The query had no result after {POOL_TIMEOUT_SECONDS} s.") from None


def _fetch_with_django(sql: str, params: Sequence[Any]) -> Row | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute(sql, params)
            return cursor.fetchone()
    finally:
        # The check makes the next query start with a health check, which would double the round trips.
        if connection.errors_occurred or connection.close_at is not None:
            connection.close_if_unusable_or_obsolete()
