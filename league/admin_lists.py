"""Mixins that keep the admin's change lists fast."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import PAGE_VAR, SEARCH_VAR
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

# How many rows after the requested page are counted.
MAX_COUNTED_ROWS = 1000
MAX_PAGE_NUMBER = 10**9


class PlainCheckboxMixin:
    def action_checkbox(self, obj: Any) -> SafeString:
        """Return Django's markup without its widget, which renders three templates for each row."""
        label = gettext("Select %(name)s") % {"name": obj}
        markup = '<input type="checkbox" name="{}" value="{}" class="action-select" aria-label="{}">'
        return format_html(markup, ACTION_CHECKBOX_NAME, obj.pk, label)


class _LowerBound(int):
    def __str__(self) -> str:
        return f"{self:d}+"


class _BoundedPaginator(Paginator):
    def __init__(self, rows: QuerySet[Any], per_page: int, counted_rows: QuerySet[Any], max_count: int) -> None:
        super().__init__(rows, per_page)
        self._counted_rows, self._max_count = counted_rows, max_count

    @cached_property
    def count(self) -> int:
        count = self._counted_rows.values("pk")[: self._max_count + 1].count()
        return count if count <= self._max_count else _LowerBound(self._max_count)


class BoundedCountMixin:
    """For a list that grows with every game. Its count is shown as, for example, "1025+"."""

    def get_paginator(self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any) -> Paginator:
        page_number = 1
        with suppress(ValueError):
            page_number = min(max(int(request.GET.get(PAGE_VAR, "")), 1), MAX_PAGE_NUMBER)
        # A search's order selects the index that it needs. Any other count is faster with no order.
        counted_rows = queryset if request.GET.get(SEARCH_VAR) else queryset.order_by()
        return _BoundedPaginator(queryset, per_page, counted_rows, page_number * per_page + MAX_COUNTED_ROWS)
