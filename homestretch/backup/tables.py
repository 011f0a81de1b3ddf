"""Rows out of a table and into one, in a form that is the same for both databases.

That form is how Django keeps a value in SQLite, which PostgreSQL's COPY reads too. No row becomes a model
instance, which is faster, and leaves `auto_now_add` no chance to overwrite a time.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched
from typing import Any

from django.db import connection
from django.db.models import Field, ForeignKey, Model

from homestretch.backup.archive import Batch

LEFT_OUT = {"sessions.session", "homestretch.receipt"}
"""They depend on the secret key, which stays behind."""
MADE_BY_MIGRATE = {"contenttypes.contenttype", "auth.permission"}
"""An empty installation has these too. A backup holds them only because other rows point at their ids."""

ROWS_AT_ONCE = 1000
PICTURES_AT_ONCE = 20

FROM_POSTGRESQL = {
    "BooleanField": "{}::int",
    "DateTimeField": "{} AT TIME ZONE 'UTC'",
    "DurationField": "(extract(epoch FROM {}) * 1000000)::bigint",
    "JSONField": "{}::text",
    "UUIDField": "replace({}::text, '-', '')",
}


def quote(name: str) -> str:
    return connection.ops.quote_name(name)


def fields_of(model: type[Model]) -> list[Field[Any, Any]]:
    return [field for field in model._meta.local_fields if field.concrete and not field.generated]


def columns_of(model: type[Model]) -> list[str]:
    return [str(field.column) for field in fields_of(model)]


def read(model: type[Model]) -> Generator[Batch]:
    table, kinds = quote(model._meta.db_table), _kinds(model)
    # In SQLite, a unary plus gives the stored value and keeps Django's converters off it.
    columns = [
        ("+{}" if connection.vendor == "sqlite" else FROM_POSTGRESQL.get(kind, "{}")).format(quote(column))
        for column, kind in kinds.items()
    ]
    order = [f"{table}.{quote(str(field.column))}" for field in model._meta.pk_fields]
    blobs = {at: _to_text for at, kind in enumerate(kinds.values()) if kind == "BinaryField"}
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(columns)} FROM {table} ORDER BY {', '.join(order)}")
        while batch := cursor.fetchmany(PICTURES_AT_ONCE if blobs else ROWS_AT_ONCE):
            yield _converted(batch, blobs)


def load(model: type[Model], columns: Sequence[str], batches: Iterable[Batch]) -> None:
    readers: dict[str, Callable[[Any], Any]] = {"BinaryField": b64decode}
    if connection.vendor != "sqlite":
        readers["DurationField"] = "{} microseconds".format
    kinds = _kinds(model)
    changes = {at: readers[kinds[column]] for at, column in enumerate(columns) if kinds[column] in readers}
    rows = (row for batch in batches for row in _converted(batch, changes))
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            insert = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})"
            for some in batched(rows, PICTURES_AT_ONCE if changes else ROWS_AT_ONCE):
                cursor.executemany(insert, some)  # Django would hold every row of an iterator in memory.
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def last_id(model: type[Model]) -> int | None:
    if not (field := model._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [quote(model._meta.db_table), field.column],
            )
        return cursor.fetchone()[0] or None


def count_on_from(model: type[Model], last: int | None) -> None:
    """Make the table's next id follow both `last` and every id in it."""
    if not (field := model._meta.auto_field):
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT max({quote(str(field.column))}) FROM {quote(table)}")
        if not (last := max(last or 0, cursor.fetchone()[0] or 0)):
            return
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [quote(table), field.column, last]
            )


@contextmanager
def indexed_afterwards(models: Iterable[type[Model]]) -> Iterator[None]:
    """Sorting and checking each table once is several times faster than doing so row by row."""
    pairs: list[tuple[str, str]] = []
    with connection.cursor() as cursor:
        for model in models:
            table = quote(model._meta.db_table)
            if connection.vendor == "sqlite":
                cursor.execute(
                    "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = %s AND sql NOT NULL",
                    [model._meta.db_table],
                )
                pairs += [(f"DROP INDEX {quote(name)}", sql) for name, sql in cursor.fetchall()]
                continue
            cursor.execute(
                "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index "
                "WHERE indrelid = %s::regclass AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)",
                [table],
            )
            pairs += [(f"DROP INDEX {name}", sql) for name, sql in cursor.fetchall()]
            cursor.execute(
                "SELECT quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint "
                "WHERE conrelid = %s::regclass AND contype = 'f'",
                [table],
            )
            alter = f"ALTER TABLE {table}"
            pairs += [
                (f"{alter} DROP CONSTRAINT {name}", f"{alter} ADD CONSTRAINT {name} {sql}")
                for name, sql in cursor.fetchall()
            ]
        for drop, _ in pairs:
            cursor.execute(drop)
        yield
        for _, create in pairs:
            cursor.execute(create)


def _kinds(model: type[Model]) -> dict[str, str]:
    kinds = {}
    for column, field in zip(columns_of(model), fields_of(model), strict=True):
        while isinstance(field, ForeignKey):
            field = field.target_field
        kinds[column] = field.get_internal_type()
    return kinds


def _to_text(blob: bytes) -> str:
    return b64encode(blob).decode()


def _converted(batch: Batch, changes: dict[int, Any]) -> Batch:
    if not changes:
        return batch
    return [
        [changes[at](value) if at in changes and value is not None else value for at, value in enumerate(row)]
        for row in batch
    ]
