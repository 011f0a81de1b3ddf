"""Loads a backup into the schema that it was taken from, and migrates that forward.

Both databases can roll back a change of schema, so all of it is one transaction: whatever stops it, even a
power cut, leaves the installation as it was.
"""

from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.exceptions import InconsistentMigrationHistory
from django.db.models import Model

from dice.errors import Refused
from homestretch import installation
from homestretch.backup import archive, tables
from homestretch.backup.archive import Manifest
from homestretch.backup.progress import Progress
from homestretch.server import schema


def restore(path: Path) -> Manifest:
    with archive.verified(path) as (file, manifest), installation.database():
        present = schema.models()
        _check_empty(present)  # First without a lock, so that a mistaken restore stalls no race.
        try:
            # SQLite changes a schema only with foreign keys off, and cannot turn them off in a transaction.
            with (
                closing(Progress("Preparing", lambda: manifest.rows)) as progress,
                connection.constraint_checks_disabled(),
                transaction.atomic(),
            ):
                _clear(present)
                schema.migrate_to(manifest.migrations)
                _load(file, manifest, progress)
                progress.now("Migrating")
                schema.migrate_in_transaction()
                if connection.vendor != "sqlite":
                    _execute(f"ANALYZE {_names(schema.models())}")  # Or the first pages are planned blind.
        except (_DoesNotFit, DataError, IntegrityError, InconsistentMigrationHistory) as error:
            cause = str(error).splitlines()[0].rstrip(".")
            raise Refused(f"{path} does not load, and nothing was changed: {cause}.") from error
    return manifest


class _DoesNotFit(Exception):
    """The checksums hold, but the content is not what its own migrations describe or the database takes."""


def _check_empty(models: list[type[Model]]) -> None:
    for model in models:
        ignored = model._meta.label_lower in tables.LEFT_OUT | tables.MADE_BY_MIGRATE
        if not ignored and model._base_manager.exists():
            raise Refused(
                f"This installation already holds data ({model._meta.db_table}), and a restore overwrites nothing. "
                "Point HOMESTRETCH_DATA at a new folder, or DATABASE_URL at an empty database."
            )


def _clear(models: list[type[Model]]) -> None:
    if not models:
        return
    if connection.vendor == "sqlite":  # The transaction holds the write lock already.
        _check_empty(models)
        for model in models:
            _execute(f"DROP TABLE {_names([model])}")
    else:
        _execute(f"LOCK TABLE {_names(models)}")
        _check_empty(models)
        _execute(f"DROP TABLE {_names(models)}")


def _load(file: ZipFile, manifest: Manifest, progress: Progress) -> None:
    models = {
        model._meta.db_table: model
        for model in schema.models()
        if model._meta.label_lower not in tables.LEFT_OUT
    }
    if odd := models.keys() ^ manifest.tables.keys():
        raise _DoesNotFit(f"its tables and its migrations disagree about {min(odd)}")
    with tables.indexed_afterwards(models.values()):
        progress.now("Loading")
        for name, model in models.items():
            table = manifest.tables[name]
            if sorted(table.columns) != sorted(tables.columns_of(model)):
                raise _DoesNotFit(f"the columns of {name} are not those that its migrations make")
            _execute(f"DELETE FROM {_names([model])}")  # A migration may have put rows there.
            try:
                tables.load(model, table.columns, progress.counting(archive.read_table(file, name)))
            except (DataError, IntegrityError, TypeError, ValueError, OverflowError) as error:
                raise _DoesNotFit(f"in {name}, {error}") from error
            if (rows := model._base_manager.count()) != table.rows:
                raise _DoesNotFit(f"{name} has {rows:,} rows, and should have {table.rows:,}")
            tables.count_on_from(model, table.last_id)
        progress.now("Indexing")
    connection.check_constraints()


def _names(models: list[type[Model]]) -> str:
    return ", ".join(tables.quote(model._meta.db_table) for model in models)


def _execute(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)
