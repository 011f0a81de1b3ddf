"""Reading one cell. Each reader raises ValueError, with the cause, for what it will not guess at."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

from dice.rules import clean_name
from stables import looks
from stables.models.horses import NAME_LENGTH
from stables.sheets.rows import MOST_WORDED_DATES

BLANKS = {"", "-", "–", "—", "?", "n/a", "#n/a", "null", "nan", "unknown"}
YES = {"yes", "y", "true", "1", "x", "✓", "wahr", "vrai"}
NO = {"no", "n", "false", "0", "falsch", "faux"}
OUT = {
    "pulled up": "pu pulled-up",
    "fell": "f fe fall faller bd",
    "thrown": "ur u unseated",
    "refused": "r ref",
    "did not finish": "dnf out injured",
    "disqualified": "dsq dq disq",
}
NOT_STARTS = {
    "scr",
    "scratched",
    "nr",
    "non-runner",
    "wv",
    "wv-a",
    "wx",
    "wx-a",
    "tnp",
    "wd",
    "withdrawn",
    "dns",
}
PLACES = {"won": 1, "win": 1, "winner": 1, "🥇": 1, "🏆": 1, "🥈": 2, "🥉": 3} | {
    word: place
    for place, word in enumerate(
        ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"], 1
    )
}
_CODES = {code: why for why, codes in OUT.items() for code in (why, *codes.split())}
_POSITION = re.compile(
    r"(=|dh|tied?|t)?[\s-]*(?<!^-)(\d{1,3})(?:[.,]0+|\.|\s?(?:st|nd|rd|th|er|ère|ème|e|o|°|着)\.?)?"
    r"\s*(=|\(?(?:dh|dead[ -]heat|tied?|t)\)?)?(?:\s*(?:of|/)\s*(\d{1,3}))?"
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?"
_NUMERIC_DATE = re.compile(
    rf"(?:{_WEEKDAY},? )?(\d{{1,4}}) ?[./\-年 ] ?(\d\d?) ?[./\-月 ] ?(\d{{1,4}})[.日]?"
    rf"(?:,? \(?{_WEEKDAY}\)?)?(?:,?[ t]\d\d?(?:[:.]\d\d| ?[ap]m).*)?"
)
_INVISIBLE = dict.fromkeys(map(ord, "\0\u00ad\u200b\u2060\ufeff"))
_CURRENCY = re.compile(r"^[$€£¥]\s?|\s?(?:[$€£¥]|gp|g|gold(?: pieces| coins)?|coins?|gil)\.?$")
MOST_EARNINGS = 10**12
SILKS = ("silk", "pattern", "trim", "cap")
SYNONYMS = {
    "horse": "stallion",
    "h": "stallion",
    "entire": "stallion",
    "g": "gelding",
    "c": "colt",
    "f": "female",
    "sorrel": "chestnut",
    "paint": "pinto",
    "piebald": "pinto",
    "skewbald": "pinto",
    "buckskin": "dun",
}
DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
NO_DATE = datetime(1, 1, 2, tzinfo=UTC)


def text(cell: Any) -> str:
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.translate(_INVISIBLE)).strip()
    return (
        "" if cell is None else str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
    )


def _folded(cell: Any) -> str:
    return " ".join(unicodedata.normalize("NFKC", text(cell)).casefold().split())


def is_blank(cell: Any) -> bool:
    return _folded(cell) in BLANKS and text(cell) not in ("Nan", "Null")


def name(cell: Any) -> str:
    if "\n" in (typed := text(cell)) and len(typed) > NAME_LENGTH:
        raise ValueError("runs over several rows; look for a quote that is never closed")
    if typed not in ("", "Unknown") and is_blank(typed):
        raise ValueError("is not a name")
    typed = clean_name(" ".join(typed.split()))
    if len(typed) > NAME_LENGTH:
        raise ValueError(f"has {len(typed)} characters, and the most is {NAME_LENGTH}")
    return typed


def whole(cell: Any) -> int:
    if isinstance(cell, float) and not cell.is_integer():  # As text, 1.234 would pass for thousands.
        raise ValueError("is not a whole number")
    typed = re.sub(r"^[$€£¥]\s?|\s?[$€£¥]$", "", _folded(cell)).replace("−", "-").replace("–", "-")
    typed = re.sub(r"^\((.*)\)$|^(.*\d)-$", lambda negative: f"-{negative[1] or negative[2]}", typed)
    if match := re.fullmatch(
        r"([+-]?[1-9]\d{0,2}(?:([.,'’ ])\d{3})(?:\2\d{3}){0,3}|[+-]?\d{1,15})(?:[.,]0{1,2})?", typed
    ):
        return int(re.sub(r"[^\d+-]", "", match[1]))
    raise ValueError("is not a whole number")


def within(least: int, most: int, cell: Any) -> int:
    if not least <= (number := whole(cell)) <= most:
        raise ValueError(f"is not from {least} to {most:,}")
    return number


def money(cell: Any) -> Decimal:
    """In gold or any one currency, perhaps with a fraction."""
    if isinstance(cell, float) and 0 <= cell <= MOST_EARNINGS:
        return Decimal(str(cell))
    typed = _CURRENCY.sub("", _folded(cell))
    # Three digits after a mark are thousands, and one or two are a fraction.
    units, fraction = found.groups() if (found := re.fullmatch(r"(.*\d)[.,](\d\d?)", typed)) else (typed, "0")
    try:
        return Decimal(f"{within(0, MOST_EARNINGS, units)}.{fraction}")
    except ValueError as error:
        raise ValueError(f"is not a sum from 0 to {MOST_EARNINGS:,}, such as 600 or 1,100 gp") from error


def race(cell: Any) -> str:
    if len(name := " ".join(text(cell).split())) > 200:
        raise ValueError("is over 200 characters; look for a quote that is never closed")
    return name


def silks(cell: Any) -> dict[str, str] | None:
    """As an export writes them. Any other description of silks leaves a new stable with random ones."""
    found = dict(zip(SILKS, _folded(cell).split(), strict=False))
    known = (found.get(part) in (looks.PATTERNS if part == "pattern" else looks.COLOURS) for part in SILKS)
    return found if all(known) else None


def yes_or_no(cell: Any) -> bool:
    if (typed := _folded(cell)) not in YES | NO:
        raise ValueError("is neither yes nor no")
    return typed in YES


def one_of(cell: Any, choices: Iterable[str]) -> str | None:
    typed = _folded(cell).replace(" ", "-").replace("gray", "grey")
    shade_of = [last] if (last := typed.rpartition("-")[2]) in looks.COATS else []  # Such as a dapple grey.
    return next(
        (choice for choice in (typed, SYNONYMS.get(typed, typed), *shade_of) if choice in choices), None
    )


class Finish(NamedTuple):
    position: int | None
    dead_heat: bool = False
    out: str = ""
    field: int | None = None


def finish(cell: Any) -> Finish | None:
    """None for a horse that did not start."""
    typed = _folded(cell).rstrip("!")
    if typed in NOT_STARTS:
        return None
    if typed in _CODES:
        return Finish(None, out=_CODES[typed])
    if typed in PLACES:
        return Finish(PLACES[typed])
    if (match := _POSITION.fullmatch(typed)) and 0 < int(match[2]) <= int(match[4] or match[2]):
        return Finish(int(match[2]), bool(match[1] or match[3]), field=int(match[4]) if match[4] else None)
    raise ValueError(
        f"is {'not a position' if typed else 'empty'}; use 1, 2nd, Won or 1 DH, DNF for no position, or SCR for no start"
    )


class When(NamedTuple):
    at: datetime
    precision: str
    """`day`, `month`, `year` or `none`."""


def date_orders(cell: Any) -> set[str]:
    """The orders of day and month in which a cell could be read, where the order matters."""
    match = _NUMERIC_DATE.fullmatch(_folded(cell)) if isinstance(cell, str) else None
    if not match or len(match[1]) > 2 or int(match[1]) == int(match[2]):
        return set()
    return {order for order, month in ((DAY_FIRST, match[2]), (MONTH_FIRST, match[1])) if int(month) <= 12}


def when(cell: Any, order: str) -> When:
    def on(day: date, precision: str = "day") -> When:
        if day.year == 1:  # Taken by NO_DATE, and what some programs write for none.
            return When(NO_DATE, "none")
        return When(datetime(day.year, day.month, day.day, 12, tzinfo=UTC), precision)

    if isinstance(cell, date):
        return on(cell)
    if (typed := re.sub(r"^(\d+)[.,]0$", r"\1", _folded(cell))) in BLANKS:
        return When(NO_DATE, "none")
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"\d{4}", typed):
            return on(date(int(typed), 1, 1), "year")
        if month := re.fullmatch(r"(\d{4})-(\d\d)", typed):
            return on(date(int(month[1]), int(month[2]), 1), "month")
        if month := re.fullmatch(r"(\d\d?)[./-](\d{4})", typed):
            return on(date(int(month[2]), int(month[1]), 1), "month")
        if re.fullmatch(r"[2-7]\d{4}([.,]\d+)?", typed):  # A spreadsheet's own count of days
            return on(date(1899, 12, 30) + timedelta(int(typed[:5])))
        if re.fullmatch(r"\d{8}", typed):
            return on(date.fromisoformat(typed))
        if match := _NUMERIC_DATE.fullmatch(typed):
            first, second, third = map(int, match.groups())
            if len(match[1]) == 4:
                return on(date(first, second, third))
            if len(match[1]) == 3 or len(match[3]) % 2:
                raise ValueError  # A digit has been dropped from the year.
            year = third if len(match[3]) > 2 else third + (2000 if third < 69 else 1900)
            return on(date(year, first, second) if order == MONTH_FIRST else date(year, second, first))
        if in_words(typed):
            parsed = _parsed(typed)
            numbers = re.findall(r"\d+", typed)
            whole_enough = {"day": len(numbers) > 1, "month": any(len(number) == 4 for number in numbers)}
            if parsed.date_obj and whole_enough.get(parsed.period):
                return on(parsed.date_obj, parsed.period)
    raise ValueError("is not a date; write it as 2026-03-14 or 14 March 2026, or give only the year")


def in_words(cell: Any) -> bool:
    """Whether a date needs the slow parser. It would guess at the order of figures, so it gets only a named month."""
    if not isinstance(cell, str) or len(typed := _folded(cell)) >= 60 or _NUMERIC_DATE.fullmatch(typed):
        return False
    has_both = re.search(r"[^\W\d_]", typed) and re.search(r"\d", typed)
    return bool(has_both) and not re.search(r"\d ?[./-] ?\d\d? ?[./-] ?\d", typed)


@lru_cache(MOST_WORDED_DATES)
def _parsed(typed: str) -> Any:
    return _date_parser().get_date_data(typed)


@cache
def _date_parser() -> Any:
    from dateparser import DateDataParser  # Slow to load, and only dates in words need it.

    settings: Any = {
        "PARSERS": ["absolute-time"],
        "REQUIRE_PARTS": ["year", "month"],
        "PREFER_DAY_OF_MONTH": "first",
        "DATE_ORDER": "DMY",
    }
    return DateDataParser(
        languages=["en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "pl", "ru"], settings=settings
    )
