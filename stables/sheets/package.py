"""The zip of XML files that a workbook is, read a piece at a time and within limits."""

import io
import posixpath
import zipfile
from collections.abc import Callable, Iterator
from xml.parsers import expat

from dice.errors import Refused

MOST_UNPACKED = 150_000_000
MOST_PARTS = 10_000
MOST_TAGS = 16_000_000
"""In all that is read of one workbook. A cell takes four or six."""
MOST_LISTED = 20_000_000
"""Bytes in a part that lists tabs, links or styles."""
MOST_ENTRIES = 100_000
PIECE = 1 << 16
# The parser keeps these in memory, and no program's workbook comes near them.
LONGEST_TAG, MOST_KINDS_OF_TAG, DEEPEST = 1_000_000, 5000, 100

type Attributes = dict[str, str]


def too_intricate() -> Refused:
    return Refused(
        "The workbook holds too much besides its cells. Copy them to a new one, or save it as CSV.",
        field="file",
    )


def _refuse_doctype(*_: object) -> None:
    raise ValueError("A workbook has no DOCTYPE, whose entities could make it any size.")


class Package:
    def __init__(self, data: bytes) -> None:
        if data.count(b"PK\x01\x02") > MOST_PARTS:
            raise too_intricate()
        self._archive, self._tags = zipfile.ZipFile(io.BytesIO(data)), 0
        parts = self._archive.infolist()
        if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
            raise ValueError("A workbook has no other compression, and no other is unpacked in pieces.")
        # The zip library holds each part to the size that it declares, so this sum is a true bound.
        if (unpacked := sum(part.file_size for part in parts)) > MOST_UNPACKED:
            raise Refused(
                f"The workbook unpacks to {unpacked / 1e6:,.0f} MB, and the most is {MOST_UNPACKED // 10**6} MB.",
                field="file",
            )

    def __contains__(self, part: str) -> bool:
        return part in self._archive.NameToInfo

    def pieces(self, part: str) -> Iterator[bytes]:
        with self._archive.open(part) as file:
            while piece := file.read(PIECE):
                yield piece

    def walk(
        self, part: str, start: Callable[[str, Attributes], None], end: Callable[[str, str], None]
    ) -> Iterator[None]:
        """Tell of each element, by its name with no prefix, and of the text that ends it. Pauses after each piece."""
        names: dict[str, str] = {}
        parser = expat.ParserCreate(intern=names)
        text: list[str] = []
        opened: list[str] = []

        def started(name: str, attributes: Attributes) -> None:
            opened.append(name := name.rpartition(":")[2] if ":" in name else name)
            text.clear()
            start(name, attributes)

        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler, parser.CharacterDataHandler = started, text.append
        parser.EndElementHandler = lambda _: end(opened.pop(), "".join(text))
        fed = 0
        for piece in self.pieces(part):
            parser.Parse(piece)
            self._tags, fed = self._tags + piece.count(b"<"), fed + len(piece)
            held = max(fed - parser.CurrentByteIndex, sum(map(len, text)), sum(map(len, names)))
            if self._tags > MOST_TAGS or len(names) > MOST_KINDS_OF_TAG or len(opened) > DEEPEST:
                raise too_intricate()
            if held > LONGEST_TAG:
                raise Refused(
                    f"The workbook has a cell or a tag of over {LONGEST_TAG:,} characters.", field="file"
                )
            yield
        parser.Parse(b"", True)
        yield

    def listed(self, part: str, *wanted: str) -> list[tuple[str, Attributes]]:
        """A small part's elements that have these names."""
        found: list[tuple[str, Attributes]] = []

        def start(name: str, attributes: Attributes) -> None:
            if name in wanted:
                found.append((name, attributes))

        if self._archive.getinfo(part).file_size > MOST_LISTED:
            raise too_intricate()
        for _ in self.walk(part, start, lambda name, text: None):
            if len(found) > MOST_ENTRIES:
                raise too_intricate()
        return found

    def links(self, source: str) -> dict[str, tuple[str, str]]:
        """By its id, the kind of each link from a part, and the part that it leads to."""
        folder, name = posixpath.split(source)
        return {
            link["Id"]: (
                link["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/"),
            )
            for _, link in self.listed(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
        }
