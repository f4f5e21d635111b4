"""Insert and delete many rows at once.

Building a model instance for each row would take most of the time, so these inserts use none.
"""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import BinaryField, Field, JSONField, Model, QuerySet

from ground.batching import batched

_VALUES_PER_STATEMENT = 4000
_ROWS_PER_RUN = 50
_IDS_IN_MEMORY = 100_000
_FEW_ROWS = 256


def insert_rows(
    model: type[Model],
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    replace_on: Sequence[str] = (),
) -> None:
    """Insert tuples of database values. Each other column gets one default for all the rows.

    `replace_on` names a unique set of columns: a stored row that matches on them is overwritten.
    """
    others = [field for field in _fields_of(model) if field.column not in columns]
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in others]
    names = [*columns, *(field.column for field in others)]
    ending = ""
    if replace_on:
        updates = (f'"{name}" = excluded."{name}"' for name in names if name not in replace_on)
        ending = f"ON CONFLICT ({_listed(replace_on)}) DO UPDATE SET {', '.join(updates)}"
    _insert(model, names, ((*row, *defaults) for row in rows), ending)


def insert_records(model: type[Model], records: Iterable[Mapping[str, Any]]) -> list[int]:
    """Insert dictionaries of Python values by column, and return the new ids in the same order.

    A column that a record lacks gets its default, made afresh, and other keys are ignored.
    """
    database, fields = connections[DEFAULT_DB_ALIAS], _fields_of(model)

    def values_of(record: Mapping[str, Any]) -> Iterator[Any]:
        for field in fields:
            value = record[field.column] if field.column in record else field.get_default()
            is_plain = value is None or isinstance(value, int | float | str)
            yield value if is_plain else field.get_db_prep_save(value, database)

    names = [field.column for field in fields]
    ids = _insert(model, names, map(values_of, records), returning_ids=True)
    # A connection keeps its plan for checking a foreign key until the table is counted again. One
    # that was made for a small table reads it whole, so the table is counted each time it doubles.
    if ids and ids[-1] >= _FEW_ROWS and ids[-1].bit_length() > (ids[0] - 1).bit_length():
        transaction.on_commit(lambda: update_statistics(model), robust=True)
    return ids


def insert_serialised(
    model: type[Model], fields: Sequence["Field[Any, Any]"], rows: Sequence[Sequence[Any]]
) -> None:
    """Insert whole rows, ids included, whose values are as a backup's JSON holds them."""
    is_postgres = connection.vendor == "postgresql"
    converters = map(_for_copy if is_postgres else _for_insert, fields)
    by_column = zip(converters, zip(*rows, strict=True), strict=True)
    converted = zip(*(map(convert, values) for convert, values in by_column), strict=True)
    names = [str(field.column) for field in fields]
    if not is_postgres:
        _insert(model, names, converted)
        return
    text = io.StringIO("".join(["\t".join(row) + "\n" for row in converted]))
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f'COPY "{model._meta.db_table}" ({_listed(names)}) FROM STDIN', text)


def delete_in_batches(
    rows: QuerySet[Any], after_batch: Callable[[int], object] | None = None, size: int = 400
) -> None:
    """Delete in short transactions, so that judges can go on saving meanwhile.

    `after_batch` is given the batch's size inside its transaction, and undoes it by raising.
    """
    while ids := list(rows.values_list("pk", flat=True)[:_IDS_IN_MEMORY]):
        for batch in batched(ids, size):
            with transaction.atomic():
                rows.model.objects.filter(pk__in=batch).delete()
                if after_batch:
                    after_batch(len(batch))


def update_statistics(*models: type[Model]) -> None:
    """Until Postgres has counted many new rows, it plans every query as if they were few."""
    if connection.vendor == "postgresql":
        tables = _listed(model._meta.db_table for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {tables}")


def _insert(
    model: type[Model],
    columns: Sequence[str],
    rows: Iterable[Iterable[Any]],
    ending: str = "",
    *,
    returning_ids: bool = False,
) -> list[int]:
    start = f'INSERT INTO "{model._meta.db_table}" ({_listed(columns)}) VALUES'
    places = f"({', '.join(['%s'] * len(columns))})"
    if returning_ids:
        ending += " RETURNING id"
    elif connection.vendor == "sqlite" and connection.in_atomic_block:
        # SQLite reuses one short statement faster than it parses a long one. Each run of it lets
        # other threads in while the write lock is held, so a run takes several rows.
        rows = list(rows)
        whole = len(rows) - len(rows) % _ROWS_PER_RUN
        if whole:
            runs = (list(chain.from_iterable(run)) for run in batched(rows[:whole], _ROWS_PER_RUN))
            with connection.cursor() as cursor:
                statement = f"{start} {', '.join([places] * _ROWS_PER_RUN)} {ending}"
                cursor.executemany(statement, list(runs))
        rows = rows[whole:]
    ids: list[int] = []
    for batch in batched(rows, _VALUES_PER_STATEMENT // len(columns)):
        with connection.cursor() as cursor:
            statement = f"{start} {', '.join([places] * len(batch))} {ending}"
            cursor.execute(statement, list(chain.from_iterable(batch)))
            if returning_ids:
                # Ids rise in the order of insertion, but SQLite may return them in any order.
                ids += sorted(row[0] for row in cursor.fetchall())
    return ids


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


@cache
def _fields_of(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]


def _for_insert(field: "Field[Any, Any]") -> Callable[[Any], Any]:
    database = connections[DEFAULT_DB_ALIAS]  # Going through `connection` costs more than the rest.
    return lambda value: field.get_db_prep_save(field.to_python(value), database)


def _for_copy(field: "Field[Any, Any]") -> Callable[[Any], str]:
    """Postgres reads a backup's times, UUIDs and numbers as they are."""
    if isinstance(field, JSONField):
        return lambda value: _copy_cell(None if value is None else json.dumps(value))
    if isinstance(field, BinaryField):
        return lambda value: _copy_cell(
            None if value is None else rf"\x{field.to_python(value).hex()}"
        )
    return _copy_cell


def _copy_cell(value: Any) -> str:
    if isinstance(value, str):
        escaped = value.replace("\\", r"\\")
        return escaped.replace("\t", r"\t").replace("\n", r"\n").replace("\r", r"\r")
    return r"\N" if value is None else str(value)
