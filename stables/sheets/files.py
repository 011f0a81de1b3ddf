"""A file's bytes as rows of cells."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import chardet

from dice.errors import Refused
from stables.sheets import delimited, workbook
from stables.sheets.rows import Judge, Row, holding_something

MOST_BYTES = 30_000_000
SMALL_BYTES, SMALL_LINES = 20_000, 300
_ZIP = b"PK\x03\x04"


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Refused(
            f"The file is {size / 1e6:,.1f} MB, and the most is {MOST_BYTES // 10**6} MB. Split it.",
            field="file",
        )


def is_small(data: bytes) -> bool:
    """Whether it is sure to be read in a moment. A workbook of any size may unpack to a large sheet."""
    lines = max(data.count(b"\n"), data.count(b"\r"))
    return len(data) <= SMALL_BYTES and lines <= SMALL_LINES and not data.startswith(_ZIP)


def read_rows(
    data: bytes, judge: Judge, fits: Callable[[Sequence[Any]], bool], *, encoding: str = "", tab: str = ""
) -> tuple[list[Row], list[str]]:
    """The rows that hold anything, and for a workbook the tab that was read and any other that `fits`."""
    check_size(len(data))
    if data.startswith(_ZIP):
        return workbook.read(data, judge, fits, tab)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refused(
            "This is an old .xls workbook, or one with a password. Save it as .xlsx or CSV.", field="file"
        )
    found = chardet.detect(data, max_bytes=max(len(data), 1))
    if not (encoding := encoding or found["encoding"] or ""):
        kind = found["mime_type"] or ""
        what = "a picture" if kind.startswith("image/") else "not text"
        raise Refused(
            f"This file is {what} ({kind}), whatever its name says. Give a CSV, TSV or xlsx file.",
            field="file",
        )
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        return holding_something(delimited.read(text, judge)), []
    except Refused:
        raise
    except (ValueError, LookupError) as error:
        raise Refused(
            f"The file cannot be read as {encoding} text. Save it as “CSV UTF-8”.", field="file"
        ) from error
