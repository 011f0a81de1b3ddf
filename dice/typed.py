"""Reads dice as a host types them, or as a chat bot printed them."""

import re
import unicodedata
from dataclasses import dataclass

from dice.errors import Refused, counted

TEXT_LENGTH = 4000
NOTATION = re.compile(
    r"(?<![\w])(\d{0,3})d(\d{1,4})(?!\w)|(?<![\w])(?:(\d{1,3})\s+)?(\d{1,4})[- ]sided\s+di(?:ce|e)\b", re.I
)
BRACKETS = re.compile(r"[(\[{]([\d\s,;+]*\d[\d\s,;+]*)[)\]}]")
TOTAL = re.compile(r"(?:=|\b(?:for a )?(?:total|sum)(?: of)?\b)[\s:=]*(\d{1,9})\W*$", re.I)
LEAD_IN = re.compile(r"^(?:[\s:>→⟶]|->|=>)*(?:(?:and )?(?:got|gets|rolls?|rolled|results?)\b)?[\s:=]*", re.I)


@dataclass(frozen=True, slots=True)
class Typed:
    face: int
    faces: int | None = None
    """The kind of die, where the text says."""


def read_dice(text: str) -> list[Typed]:
    """Every die in the text, in order. Text that could be read two ways is refused."""
    if len(text) > TEXT_LENGTH:
        raise Refused(f"That is {len(text):,} characters of dice; the most is {TEXT_LENGTH:,}.", field="dice")
    plain = re.sub(r"[*_`~]", "", unicodedata.normalize("NFKC", text))
    dice = [die for line in plain.splitlines() for die in _read_line(line)]
    if not dice:
        raise Refused("No dice found. Type the numbers thrown, such as 2 4 6 2 3 6.", field="dice")
    return dice


def _read_line(line: str) -> list[Typed]:
    # Chat puts a time and a name, either of which may hold digits, before the roll.
    marks = list(NOTATION.finditer(line))
    if not marks:
        speaker = re.match(r".*[^\W\d].*:", line)
        return [Typed(face) for face in _faces(line[speaker.end() :] if speaker else line)]
    dice = []
    ends = [mark.start() for mark in marks[1:]] + [len(line)]
    for mark, end in zip(marks, ends, strict=True):
        number, faces = mark[1] or mark[3], int(mark[2] or mark[4])
        thrown = _faces(line[mark.end() : end], alone=len(marks) == 1, faces=faces)
        if thrown and number and len(thrown) != int(number):
            said = counted(int(number), "die", "dice")
            raise Refused(f"“{mark[0]}” means {said}, but the line shows {len(thrown)}.", field="dice")
        dice += [Typed(face, faces) for face in thrown]
    return dice


def _faces(text: str, *, alone: bool = True, faces: int | None = None) -> list[int]:
    text = LEAD_IN.sub("", text, count=1)
    total = TOTAL.search(text)
    listed = text[: total.start()] if total else text
    if brackets := BRACKETS.findall(listed):
        if faces is None and re.search(r"\d", BRACKETS.sub("", listed)):
            raise Refused("Some numbers are in brackets and some are not. Type only the dice.", field="dice")
        # What stands outside the brackets is a modifier or the bot's own sum.
        listed, total = " ".join(brackets), None
    words = [word for word in re.split(r"[\s,;+|/、]+|\band\b", listed.strip(" .!([")) if word]
    for word in words:
        if not (word.isdecimal() and len(word) <= 9):
            message = f"“{word[:20]}” is not a die. Type whole numbers, such as 2 4 6 2 3 6."
            raise Refused(message, field="dice")
    thrown = [int(word) for word in words]
    if total and alone and int(total[1]) not in (sum(thrown), sum(face or 10 for face in thrown)):
        raise Refused(f"Those dice add up to {sum(thrown)}, but the line says {total[1]}.", field="dice")
    return thrown
