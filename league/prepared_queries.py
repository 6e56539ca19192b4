"""Compile-once queries for hot paths, where building a queryset takes longer than executing it.

This replaces `as_sql` and `get_compiler` on copies of Django's private query objects, so review it on each Django
upgrade. tests/league/tables compares its results with the ORM's.
"""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, partial
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet


class _Placeholder(Expression):
    """A query parameter that is replaced by the argument at `position` when the query runs."""

    def __init__(self, position: int, output_field: Field) -> None:
        super().__init__(output_field)
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class CompiledQuery:
    """The SQL of `build`, a function that returns a queryset and whose arguments have the types `fields`."""

    def __init__(self, build: Callable[..., QuerySet[Any, Any]], fields: Sequence[Field]) -> None:
        self._fields = fields
        self.query = build(*(_Placeholder(*indexed_field) for indexed_field in enumerate(fields))).query
        self.compiler = self.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self._template_params = self.compiler.as_sql()

    def bind_params(self, values: Sequence[Any]) -> list[Any]:
        connection = self.compiler.connection  # It may be another thread's; only its features are read.
        prepared = [
            field.get_db_prep_value(value, connection) for field, value in zip(self._fields, values, strict=True)
        ]
        return [prepared[param.position] if type(param) is _Placeholder else param for param in self._template_params]


def prepare_query[M: Model](*fields: Field) -> Callable[[Callable[..., QuerySet[M]]], Callable[..., M | None]]:
    """Like `prepare_list_query`, but the decorated function returns the first row, or None."""

    def decorate(build: Callable[..., QuerySet[M]]) -> Callable[..., M | None]:
        fetch_rows = prepare_list_query(*fields)(build)
        return lambda *values: next(iter(fetch_rows(*values)), None)

    return decorate


def prepare_list_query[M: Model](*fields: Field) -> Callable[[Callable[..., QuerySet[M]]], Callable[..., list[M]]]:
    """Decorate a function that builds a queryset of model instances so that it returns them as a list.

    `fields` are the types of its arguments. It is called once, with placeholders, so it cannot branch on them.
    """

    def decorate(build: Callable[..., QuerySet[M]]) -> Callable[..., list[M]]:
        compile_query = cache(partial(CompiledQuery, build, fields))

        def fetch_rows(*values: Any) -> list[M]:
            compiled = compile_query()
            params = compiled.bind_params(values)
            # The cached objects are shared between threads.
            query: Any = copy(compiled.query)
            compiler: Any = copy(compiled.compiler)
            compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (compiled.sql, params)
            query.get_compiler = lambda using: compiler
            return list(QuerySet(query.model, query))

        return fetch_rows

    return decorate
