"""Takes a backup from one read snapshot, which holds up no writer on either database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection, transaction
from django.utils import timezone

from dice.errors import Refused
from homestretch import installation
from homestretch.backup import archive, tables
from homestretch.backup.archive import Manifest, Table
from homestretch.backup.progress import Progress
from homestretch.files import written_whole
from homestretch.server import schema


def take(path: Path) -> Manifest:
    """It migrates nothing, so it is safe beside a running server of an older version."""
    if connection.vendor == "sqlite" and not Path(name := connection.settings_dict["NAME"]).exists():
        raise Refused(f"There is nothing to back up: there is no database at {name}.")
    try:
        _check_place(path)
        with installation.database(), written_whole(path.resolve()) as draft:
            with _snapshot(), ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as file:
                manifest = _write(file)
            _check_place(path)
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.") from error
    return manifest


def _check_place(path: Path) -> None:
    if path.is_dir():
        raise Refused(f"{path} is a folder. Name a file in it, such as {path / 'homestretch.zip'}.")
    if path.exists() and not (path.is_file() and archive.is_backup(path)):
        raise Refused(f"{path} exists and is not a Homestretch backup. Choose another name, or remove it.")


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock.
            try:
                yield
            finally:
                connection.connection.rollback()
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield


def _write(file: ZipFile) -> Manifest:
    if not (migrations := schema.applied()):
        raise Refused("There is nothing to back up: Homestretch has never used this database.")
    manifest = Manifest(
        kind=archive.KIND,
        format=archive.FORMAT,
        homestretch=version("homestretch"),
        database=connection.vendor,
        taken_at=timezone.now(),
        migrations=migrations,
        tables={},
    )
    models = [model for model in schema.models() if model._meta.label_lower not in tables.LEFT_OUT]
    with closing(
        Progress("Saving", lambda: sum(model._base_manager.count() for model in models))
    ) as progress:
        for model in models:
            name = model._meta.db_table
            with closing(tables.read(model)) as batches:
                rows, sha256 = archive.write_table(file, name, progress.counting(batches))
            manifest.tables[name] = Table(
                columns=tables.columns_of(model), rows=rows, last_id=tables.last_id(model), sha256=sha256
            )
    file.writestr(archive.MANIFEST, manifest.model_dump_json(indent=1))
    return manifest
