"""Keyset pagination. It runs no COUNT query, so its cost is independent of the row count."""

from contextlib import suppress
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

PAGE_SIZE = 20


def paginate_newest_first(rows: QuerySet, request: HttpRequest) -> tuple[list[Any], int | None]:
    """Return the rows with a pk below `?before=`, newest first, and the next page's cursor or None."""
    with suppress(ValueError):
        rows = rows.filter(pk__lt=int(request.GET.get("before", "")))
    page_rows = list(rows.order_by("-pk")[: PAGE_SIZE + 1])
    return page_rows[:PAGE_SIZE], page_rows[PAGE_SIZE - 1].pk if len(page_rows) > PAGE_SIZE else None
