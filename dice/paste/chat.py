"""A paste as lines of plain text, and what is known so far of who is speaking.

Every pattern in this package is anchored, or has bounded repeats, so that reading takes time in proportion to the text.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from dice.asks import Typed
from dice.errors import Refused

TEXT_LENGTH = 4000

CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?!\d)(?:[AP]M| ?(?i:[ap]\.?m\.?)(?!\w))?"
DAY = r"(?i:today|yesterday)|\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|[A-Z][a-z]{2,8} \d{1,2}, \d{4}"
STAMP = rf"(?:(?:{DAY}),? (?:at )?)?{CLOCK}"
LEADING_STAMP = re.compile(rf"^[\[(]?{STAMP}[\])]? ?")
LANE_AND_DIE = re.compile(r"([1-9]\d?): ?(1\d|20)(?![\d:])([\d ,;:]*)")
# A star between two digits is a product, and stays.
MARKUP = re.compile(r"[`\\\u200b-\u200f\u2060-\u2069\ufe0f\ufeff\ue000-\uf8ff]|(?<!\d)\*|\*(?!\d)")
WORD = re.compile(r"[^\s,;:=]+|[:=]")


class Pasted(NamedTuple):
    """One roll in the text."""

    dice: list[Typed]
    speaker: str = ""
    label: str = ""
    """What the roll was said to be for. It may be a runner's name, or any remark."""


@dataclass
class Chat:
    lines: deque[str]
    """Those that are still to be read."""
    known: Container[str]
    """The `name_of` each name that stands for a runner."""
    author: str = ""
    """Who wrote the message that is being read. For a bot's, whom it answers, if it says."""
    label: str = ""
    chatter: str = ""
    """The line before this one, if no format knew it."""
    heading: tuple[str, str] = ("", "")
    """The author and text of the last line that was only a name, until a roll follows it."""
    last_to_talk: str = ""
    commands: list[tuple[str, str]] = field(default_factory=list)
    """The author and text of each formula that has been sent to a bot."""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The next line, if all of it matches."""
        if found := pattern.fullmatch(self.lines[0]) if self.lines else None:
            self.lines.popleft()
        return found

    def begin_message(self, author: str) -> None:
        self.author, self.label = author, ""


def refusal(cause: str) -> Refused:
    return Refused(cause, field="dice")


def plain(text: str) -> str:
    return MARKUP.sub("", unicodedata.normalize("NFKC", text))


def name_of(name: str) -> str:
    """What the spellings of a name in chat share, whatever their case, quotes, commas and markup."""
    words = WORD.findall(plain(name).casefold().replace("’", "'").removeprefix("@"))
    return " ".join(word for word in words if word not in ":=")


def lines_of(text: str) -> deque[str]:
    # Counted again once it is plain, since one character may stand for eighteen.
    if len(text) > TEXT_LENGTH or len(text := plain(text)) > TEXT_LENGTH:
        raise refusal(f"That is {len(text):,} characters of dice; the most is {TEXT_LENGTH:,}.")
    lines = (_unstamped(" ".join(line.split())) for line in text.splitlines())
    return deque(line for line in lines if line)


def _unstamped(line: str) -> str:
    if not (found := LANE_AND_DIE.fullmatch(line)):
        return LEADING_STAMP.sub("", line)
    lane, die, rest = found.groups()
    if ":" not in rest and re.search(r"\d", rest) and line.startswith(f"{lane}:{die}"):
        raise refusal(f"“{lane}:{die}” may be a time or a die. Leave a time out, or type lane {lane}: {die}.")
    return line
