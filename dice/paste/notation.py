"""Dice notation, such as 3d10+2, which several formats share."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dice.asks import Typed
from dice.errors import Refused, counted
from dice.paste.chat import refusal

TERM = r"(?<!\w)(?P<count>\d{0,3})[dD](?P<faces>\d{1,4})(?!\d)(?P<operators>[a-z!<>][a-z!<>\d]{0,15})?"
TERMS = re.compile(TERM)
PART = r"(?:\d{0,3}[dD]\d{1,4}(?:[a-z!<>][a-z!<>\d]{0,15})?|\d{1,4})(?: ?\[[^\[\]]{1,30}\])?"
FORMULA = rf"(?=[^dD]{{0,20}}[dD]\d){PART}(?: ?[-+] ?{PART}){{0,40}}+"
"""Dice and whole numbers, added and taken away, each perhaps with a note in square brackets."""
NUMBERS = re.compile(r" ?\d{1,9}(?: ?[,+] ?\d{1,9})* ?")


class Term(NamedTuple):
    count: int  # type: ignore[assignment]
    faces: int
    operators: str

    @classmethod
    def of(cls, found: re.Match[str]) -> "Term":
        return cls(int(found["count"] or 1), int(found["faces"]), found["operators"] or "")

    def thrown(self, listed: str) -> list[Typed]:
        """The dice that a bot has listed for this term."""
        if self.operators or not NUMBERS.fullmatch(listed):
            raise altered()
        faces = re.findall(r"\d+", listed)
        if len(faces) != self.count:
            said = counted(self.count, "die", "dice")
            raise refusal(f"“{self.count}d{self.faces}” means {said}, but the text shows {len(faces)}.")
        return [Typed(int(face), self.faces) for face in faces]


def terms_of(formula: str) -> list[Term]:
    return [Term.of(found) for found in TERMS.finditer(formula)]


def thrown(terms: Sequence[Term], lists: Sequence[str]) -> list[Typed]:
    if len(terms) != len(lists):
        raise altered() if len(lists) > len(terms) else total_only(terms)
    return [die for term, listed in zip(terms, lists, strict=True) for die in term.thrown(listed)]


def altered() -> Refused:
    return refusal("A die was dropped or rerolled. Type the one that counts.")


def total_only(terms: Sequence[Term]) -> Refused:
    dice = counted(sum(term.count for term in terms), "die", "dice")
    return refusal(f"Only the total is here, and not the {dice}. Unfold the roll, or type what each shows.")


def sorted_by(bot: str, cure: str) -> Refused:
    return refusal(f"{bot} sorts its dice, so lane 1 would always get the best or the worst. {cure}")
