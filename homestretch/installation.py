"""Gets the data folder and the database ready for any command that stores something."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from filelock import FileLock, Timeout

from homestretch import environment
from homestretch.files import written_whole
from homestretch.server import schema


def prepare() -> None:
    environment.make_data_folder()
    with FileLock(environment.data_folder() / "migrating.lock"), database(), _migrating_alone():
        environment.secret_key()
        if not schema.is_current():
            if connection.vendor == "sqlite" and schema.applied() and (pending := schema.pending()):
                _keep_copy(before=f"{pending[0].app_label}-{pending[0].name}")
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        call_command("createcachetable", verbosity=0)


@contextmanager
def _migrating_alone() -> Iterator[None]:
    """Processes on several machines may start together, and only one of them may migrate."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.Database.connect(**connection.get_connection_params(), autocommit=True) as holder:  # type: ignore[attr-defined]
        holder.execute("SELECT pg_advisory_lock(hashtext('homestretch'))")
        yield


@contextmanager
def sole_server() -> Iterator[None]:
    """Without Redis, one process cannot tell another's spectators of a round."""
    if os.environ.get("REDIS_URL"):
        yield
        return
    try:
        held = FileLock(environment.data_folder() / "serving.lock").acquire(blocking=False)
    except Timeout as error:
        raise CommandError(
            f"Another Homestretch is serving {environment.data_folder()}. Two processes need Redis to pass rounds "
            "between them: set REDIS_URL for both, or give this one its own HOMESTRETCH_DATA."
        ) from error
    with held:
        yield


@contextmanager
def database() -> Iterator[None]:
    """The database as it stands, if this version understands it. Any trouble with it becomes one line."""
    where = "that DATABASE_URL names" if connection.vendor != "sqlite" else connection.settings_dict["NAME"]
    try:
        # Around the pool, which would retry for seconds and then hide the cause.
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
        if not schema.is_current() and (newer := schema.unknown(schema.applied())):
            raise CommandError(
                f"A newer version of Homestretch has migrated the database {where} ({newer[0]}). "
                "Upgrade Homestretch, or go back to a copy from before that."
            )
        yield
    except (DatabaseError, connection.Database.Error) as error:  # type: ignore[attr-defined]
        raise CommandError(f"Cannot use the database {where}: {str(error).splitlines()[0]}") from error
    connection.close()


def _keep_copy(*, before: str) -> None:
    """Named for the next migration, so that a server that keeps failing on one does not fill the disk."""
    source = Path(connection.settings_dict["NAME"])
    path = source.with_name(f"{source.stem}-before-{before}.sqlite3")
    try:
        with written_whole(path) as draft, closing(sqlite3.connect(draft)) as copy:
            connection.ensure_connection()
            connection.connection.backup(copy)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(
            f"Cannot keep a copy of the database at {path}, so it has not been migrated: {error}."
        ) from error
    # Not on standard output, which may be carrying an export.
    print(f"Migrating the database. A copy of it as it was is at {path}", file=sys.stderr, flush=True)
