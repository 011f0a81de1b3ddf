"""A line of a picture's caption, in any script that the machine has a font for.

resvg shapes a `text` element as one script, and garbles a mixture. So a line is set as runs of one script each.
"""

import unicodedata
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from PIL import Image

from live.picture.raster import built_in_font, to_png

SIZE, SPACE = 34, 9
TYPEWRITTEN = str.maketrans("‘’“”–—", "''\"\"--")
IN_NO_FONT, RIGHT_TO_LEFT_MARK = "\u0378", "\u200f"


class Run(NamedTuple):
    text: str
    family: str


def side_by_side(
    captions: Sequence[tuple[str, str, int]], span: range
) -> list[tuple[int, list[tuple[int, Run]]]]:
    """Where each caption starts, and each of its runs within it.

    A caption is its words, the plain ones that stand in if no font can spell them, and its indent.
    """
    placed, left = [], float(span.start)
    for number, (words, plain, indent) in enumerate(captions):
        room = (span.stop - left) / (len(captions) - number) - indent - 30
        own, across = [], float(indent)
        for run in runs(shortened(words if can_spell(words) else plain, room)):
            own.append((round(across), run))
            across += width(run)
        placed.append((round(left), own))
        left += across + 40
    return placed


def can_spell(words: str) -> bool:
    return all(_has_glyph(character, run.family) for run in runs(words) for character in run.text)


def shortened(words: str, room: float) -> str:
    def cut(length: int) -> str:
        kept = words[:length].rstrip()
        return kept + "..." + RIGHT_TO_LEFT_MARK * _reads_leftward(kept[-2:])

    def across(line: str) -> float:
        return sum(map(width, runs(line)))

    if across(words) <= room:
        return words
    return cut(bisect(range(1, len(words)), room, key=lambda length: across(cut(length))))


def runs(words: str) -> list[Run]:
    """From left to right. A mark or a space stays with the letter before it."""
    found: list[tuple[str, str]] = []
    leftward = False
    for character in words.translate(TYPEWRITTEN):
        kind = unicodedata.category(character)
        script = "LATIN" if character.isascii() else unicodedata.name(character, "LATIN").split()[0]
        # Digits and stops stay inside right-to-left text too, or its parts would come out in reverse.
        follows = kind[0] in "MZ" or kind in ("Cf", "Lm", "Sk") or (leftward and kind[0] in "NP")
        if found and (follows or script == found[-1][1]):
            found[-1] = (found[-1][0] + character, found[-1][1])
        else:
            found.append((character, script))
            leftward = _reads_leftward(character)
    built_in = built_in_font().getname()[0]
    return [Run(text, built_in if text.isascii() else _families(script) + built_in) for text, script in found]


@lru_cache(1024)
def width(run: Run) -> float:
    if run.text.isascii():
        return float(built_in_font(SIZE).getlength(run.text))
    # Only resvg knows which font it will use, so the run is drawn and its ink measured.
    ink = Image.open(BytesIO(_drawn(run))).getbbox()
    return (ink[2] + 1 if ink else 0) + SPACE * run.text[-1].isspace()


def _reads_leftward(text: str) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL") for character in text)


def _families(script: str) -> str:
    """Left to itself, resvg takes the first font that has a letter, which may be bold or italic."""
    noto = "CJK JP" if script in ("CJK", "HIRAGANA", "KATAKANA", "HANGUL") else script.title()
    return f"'Noto Sans {noto}', 'Noto Sans', 'Segoe UI', 'Helvetica Neue', 'DejaVu Sans', "


@lru_cache(1024)
def _has_glyph(character: str, family: str) -> bool:
    kind = unicodedata.category(character)
    if kind in ("Cc", "Cn", "Cs"):  # XML forbids some of these.
        return False
    if character.isascii() or kind in ("Cf", "Mn", "Zs"):
        return True
    return _drawn(Run(character, family)) != _drawn(Run(IN_NO_FONT, family))


@lru_cache(64)
def _drawn(run: Run) -> bytes:
    size = {"width": str(SIZE * (2 * len(run.text) + 2)), "height": str(SIZE * 2)}
    strip = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    SubElement(
        strip, "text", {"font-family": run.family, "font-size": str(SIZE)}, y=str(SIZE)
    ).text = run.text
    return to_png(tostring(strip, encoding="unicode"))
