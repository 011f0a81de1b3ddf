"""The backup file: a ZIP with a manifest, and one member of JSON lines for each table."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any, Final
from zipfile import BadZipFile, ZipFile

from pydantic import AwareDatetime, BaseModel, Field

from dice.errors import Refused
from homestretch.server import schema

KIND: Final = "homestretch-backup"
FORMAT: Final = 1
MANIFEST = "manifest.json"
LARGEST_MANIFEST = 10_000_000
# What zipfile and json raise, according to which byte is wrong.
UNREADABLE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, OSError, RuntimeError)

type Batch = Sequence[Sequence[Any]]


class Table(BaseModel):
    columns: list[str]
    rows: int
    last_id: int | None
    """The highest id ever given out, so that a deleted row's is not given out again."""
    sha256: str


class Manifest(BaseModel):
    kind: str
    format: int
    homestretch: str
    database: str
    taken_at: AwareDatetime
    migrations: list[schema.Step] = Field(min_length=1)
    tables: dict[str, Table]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def member(table: str) -> str:
    return f"tables/{table}.jsonl"


def write_table(archive: ZipFile, table: str, batches: Iterable[Batch]) -> tuple[int, str]:
    """Returns the number of rows, and their checksum."""
    rows, digest = 0, hashlib.sha256()
    # Dates, times and decimals are the values that JSON has no form for.
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=str).encode
    with archive.open(member(table), "w", force_zip64=True) as file:
        for batch in batches:
            line = f"{encode(batch)}\n".encode()
            file.write(line)
            digest.update(line)
            rows += len(batch)
    return rows, digest.hexdigest()


def read_table(archive: ZipFile, table: str) -> Iterator[Batch]:
    with archive.open(member(table)) as file:
        yield from map(json.loads, BufferedReader(file))  # type: ignore[type-var]


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return _heading(archive).get("kind") == KIND
    except UNREADABLE:
        return False


@contextmanager
def verified(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """The open file, once it is known to be whole and to be something that this version can load."""
    try:
        if path.exists() and not path.is_file():
            raise Refused(f"{path} is not a file.")
        file = path.open("rb")
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        try:
            start = file.read(16)
            if start == b"SQLite format 3\0":
                raise Refused(
                    f"{path} is an SQLite database, not a backup. `homestretch backup` makes a backup of one."
                )
            if not start.startswith(b"PK"):
                raise Refused(f"{path} is not a Homestretch backup.")
            archive = ZipFile(file)
            manifest = _manifest(path, archive)
            for name, table in manifest.tables.items():
                with archive.open(member(name)) as content:
                    if hashlib.file_digest(content, "sha256").hexdigest() != table.sha256:  # type: ignore[call-overload]
                        raise Refused(f"{path} is damaged: {name} does not match its checksum.")
        except Refused:
            raise
        except UNREADABLE as error:
            raise Refused(f"{path} is damaged or cut short.") from error
        yield archive, manifest


def _heading(archive: ZipFile) -> dict[str, Any]:
    if MANIFEST not in archive.namelist():
        return {}
    with archive.open(MANIFEST) as file:
        heading = json.loads(file.read(LARGEST_MANIFEST))
    return heading if isinstance(heading, dict) else {}


def _manifest(path: Path, archive: ZipFile) -> Manifest:
    heading = _heading(archive)
    if heading.get("kind") != KIND:
        raise Refused(f"{path} is not a Homestretch backup.")
    if isinstance(number := heading.get("format"), int) and number > FORMAT:
        raise _newer(path, f"backup format {number}")
    manifest = Manifest.model_validate(heading)
    if steps := schema.unknown(manifest.migrations):
        raise _newer(path, f"migration {steps[0]}")
    return manifest


def _newer(path: Path, sign: str) -> Refused:
    return Refused(f"{path} is from a newer version of Homestretch ({sign}). Upgrade, then restore it.")
