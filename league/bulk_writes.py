"""Writes for hot paths, where the ORM takes longer to build a statement than the database to run it.

They send no signals. Each is one statement, because every call into the driver releases the GIL to another thread.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any, cast
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

# Keeps a statement well below SQLite's limit on the number of parameters.
MAX_ROWS_PER_STATEMENT = 2000

type Row = Sequence[Any]

# The driver takes the values of these field types as they are.
_PLAIN_FIELD_TYPES = (models.IntegerField, models.FloatField, models.BooleanField)


def execute_with_rows(statement: str, rows: Sequence[Row]) -> None:
    """Execute `statement` with `rows` as the VALUES list in place of its `{}`."""
    # `itertools.batched` would allocate a full-size tuple and shrink it, which fragments a server's heap.
    for start in range(0, len(rows), MAX_ROWS_PER_STATEMENT):
        chunk = rows[start : start + MAX_ROWS_PER_STATEMENT]
        placeholders = ", ".join([build_placeholders(len(chunk[0]))] * len(chunk))
        with connection.cursor() as cursor:
            cursor.execute(statement.format(placeholders), list(chain.from_iterable(chunk)))


def insert_rows(model: type[models.Model], field_names: tuple[str, ...], rows: Sequence[Row]) -> None:
    """`rows` hold database values, in the order of `field_names`."""
    execute_with_rows(_build_insert(model, field_names), rows)


def save_instances(instances: Sequence[models.Model], update_fields: tuple[str, ...] = ()) -> None:
    """Insert the `instances` that have no `id`, without setting it, and write `update_fields` of the others."""
    if not instances:
        return
    model = type(instances[0])
    field_names = tuple(field.name for field in model._meta.concrete_fields if field.name != "id")
    new_instances = [instance for instance in instances if instance.pk is None]
    insert_rows(model, field_names, _to_rows(model, field_names, new_instances))
    # An upsert, because an UPDATE from a VALUES list needs a cast for each column on PostgreSQL.
    field_names = ("id", *field_names)
    rows = _to_rows(model, field_names, [instance for instance in instances if instance.pk is not None])
    execute_with_rows(_build_insert(model, field_names, update_fields), rows)


def update_instance(instance: models.Model, field_names: tuple[str, ...]) -> None:
    model = type(instance)
    [row] = _to_rows(model, (*field_names, "id"), [instance])
    with connection.cursor() as cursor:
        cursor.execute(_build_update(model, field_names), row)


def to_database_uuid(value: UUID) -> UUID | str:
    return value if _has_native_uuid() else value.hex


def build_placeholders(count: int) -> str:
    return f"({', '.join(['%s'] * count)})"


@cache
def _has_native_uuid() -> bool:
    return connection.features.has_native_uuid_field


@cache
def _get_fields(model: type[models.Model], field_names: tuple[str, ...]) -> list[models.Field]:
    return [cast("models.Field", model._meta.get_field(name)) for name in field_names]


def _quote_columns(model: type[models.Model], field_names: tuple[str, ...]) -> list[str]:
    return [connection.ops.quote_name(str(field.column)) for field in _get_fields(model, field_names)]


@cache
def _build_insert(model: type[models.Model], field_names: tuple[str, ...], update_fields: tuple[str, ...] = ()) -> str:
    statement = f"INSERT INTO {model._meta.db_table} ({', '.join(_quote_columns(model, field_names))}) VALUES {{}}"
    assignments = ", ".join(f"{column} = excluded.{column}" for column in _quote_columns(model, update_fields))
    return f"{statement} ON CONFLICT (id) DO UPDATE SET {assignments}" if assignments else statement


@cache
def _build_update(model: type[models.Model], field_names: tuple[str, ...]) -> str:
    assignments = ", ".join(f"{column} = %s" for column in _quote_columns(model, field_names))
    return f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s"


def _to_rows(model: type[models.Model], field_names: tuple[str, ...], instances: Sequence[models.Model]) -> list[Row]:
    database, columns = connections[DEFAULT_DB_ALIAS], []
    for field in _get_fields(model, field_names) if instances else ():
        values = [getattr(instance, field.attname) for instance in instances]
        value_field = field.target_field if isinstance(field, models.ForeignKey) else field
        if isinstance(value_field, models.CharField) and not field.null:
            values = list(map(str, values))  # The value of a `TextChoices` member.
        elif not isinstance(value_field, _PLAIN_FIELD_TYPES):
            values = [field.get_db_prep_save(value, database) for value in values]
        columns.append(values)
    return list(zip(*columns, strict=True))
