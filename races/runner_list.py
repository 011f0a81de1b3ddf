"""Reads the runners of a quick race from a typed list, or from cells pasted out of a spreadsheet."""

import csv
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from dice.errors import Refused
from dice.rules import NAME_LENGTH, name_key
from races.systems.base import AnyRacingSystem

SIGNS = str.maketrans("−–—‐‑‒－＋", "-------+")
FIGURE = r"(?:[-+] ?)?\d{1,7}(?:[.,]0{1,4})?"
NUMBER = re.compile(rf"[(\[]?(?:bonus:? ?)?({FIGURE})(?: bonus)?[)\]]?", re.I)
# The ways that a bonus stands beside a name. A number with only a space before it is part of the name: Apollo 13.
BONUSES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?P<name>.+?) ?[(\[{{] ?(?:bonus:? ?)?(?P<bonus>{FIGURE})(?: bonus)? ?[)\]}}]",
        rf"(?P<name>.+?)(?: -|:)? bonus(?: of)? ?[:=]? ?(?P<bonus>{FIGURE})",
        rf"(?P<name>.+?)(?: ?[:=|] ?| - (?=[-+]))(?P<bonus>{FIGURE})(?: bonus)?",
        r"(?P<name>.+?)(?: ?(?=\+)| (?=-))(?P<bonus>[-+] ?\d{1,7})(?: bonus)?",
        r"[(\[]?(?P<bonus>[-+]\d{1,7})[)\]]? (?P<name>.+)",
    )
]
HYPHENED = re.compile(r"(?P<name>.*\w\w)(?P<bonus>-[1-3])")
LIST_MARK = re.compile(r"(?:#?\d{1,2}[.):]|[-*•])\s+")
NAME_HEADINGS = {
    "name",
    "names",
    "horse",
    "horses",
    "horse name",
    "runner",
    "runners",
    "racer",
    "racers",
    "mount",
}
BONUS_HEADINGS = {"mod", "modifier", "+/-", "+"}
OTHER_NUMBERS = {"#", "no", "no.", "number", "post", "lane", "gate", "stall", "age", "id"}
SIGNED = re.compile(r"(?:^|[ (\[|])[-+]\d{1,2}\b")
DASHED = re.compile(r".*\w - \d{1,2}")
ENDS_IN_DIGIT = re.compile(r"(.*\D) \d")
YES = {"yes", "y", "true", "x", "1", "✓"}


def read_runners(text: str, system: AnyRacingSystem) -> list[dict[str, Any]]:
    lines = [line for line in text.splitlines() if line.strip(" \t,;")]
    if len(lines) > 1 and lines[0].strip().endswith(":"):  # A title.
        del lines[0]
    marked = len(lines) > 1 and all(LIST_MARK.match(line.strip()) for line in lines)
    delimiter = next((mark for mark in "\t;" if any(mark in line.strip() for line in lines)), ",")
    rows = [_cells(LIST_MARK.sub("", line.strip(), count=1) if marked else line, delimiter) for line in lines]
    for at, row in enumerate(rows[:-1]):
        if NAME_HEADINGS & set(map(name_key, row)) and (at == 0 or len(row) > 1):
            return _under_headings(row, rows[at + 1 :], system)
    ruled = len(set(map(len, rows))) == 1 and all(row and _number(row[-1]) is not None for row in rows)
    table = len(rows) > 1 and (delimiter == "\t" or (ruled and len(rows[0]) % 2 == 1))
    entries = [entry for row in rows for entry in _in_row(row, table=table)]
    if "bonus" in system.rules.entry.model_fields:
        _refuse_unsigned([entry["name"] for entry in entries if "bonus" not in entry], len(entries))
    stems = Counter(entry["name"].translate(SIGNS).rpartition("-")[0] for entry in entries)
    return [
        _completed(entry, system, numbered=stems[entry["name"].translate(SIGNS).rpartition("-")[0]] > 1)
        for entry in entries
    ]


def _refuse_unsigned(names: Sequence[str], runners: int) -> None:
    """Numbers after the names that may as well be bonuses as not, or as well plus as minus."""
    dashed = [name for name in names if DASHED.fullmatch(name.translate(SIGNS))]
    if not any("+" in name for name in names) and (len(dashed) > 1 or any("—" in name for name in dashed)):
        raise Refused(
            f"“{dashed[0][:60]}” may mean plus or minus. Put the sign against the number: +2 or -2."
        )
    stems = {
        found[1] for name in names if (found := ENDS_IN_DIGIT.fullmatch(name)) and found[1][-1].isalpha()
    }
    if len(stems) == runners > 1 and not any(stem.casefold().endswith("bonus") for stem in stems):
        raise Refused(
            f"If the number in “{names[0][:60]}” is a bonus, give it a sign. If it is part of the name, add +0."
        )


def read_runner(text: str, system: AnyRacingSystem) -> dict[str, Any]:
    entries = read_runners(text, system)
    if len(entries) != 1:
        raise Refused("Add one runner at a time. Put a name that has a comma in quotes.", field="name")
    return entries[0]


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line.replace("\0", "�")], delimiter=delimiter, skipinitialspace=True))
    cells = [" ".join(cell.split()) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _number(cell: str) -> int | None:
    found = NUMBER.fullmatch(cell.translate(SIGNS))
    return int(re.split(r"[.,]", found[1].replace(" ", ""))[0]) if found else None


def _in_row(cells: Sequence[str], *, table: bool) -> list[dict[str, Any]]:
    """Names, each perhaps followed by its bonus. A row of a table has one name, perhaps after its post."""
    filled = [cell for cell in cells if cell] if table else list(cells)
    if len(filled) > 1 and filled[0].isdecimal() and _number(filled[1]) is None:
        del filled[0]
    entries: list[dict[str, Any]] = []
    for cell in filled:
        if entries and (bonus := _number(cell)) is not None and not entries[-1]["name"].isdecimal():
            if "bonus" in entries[-1]:
                raise _needs_headings(cells)
            entries[-1]["bonus"] = bonus
        else:
            entries.append({"name": cell})
    if table and len(entries) > 1:
        raise _needs_headings(cells)
    return entries


def _needs_headings(cells: Sequence[str]) -> Refused:
    row = ", ".join(cells)[:60]
    return Refused(
        f"It is not clear what each part of “{row}” is. Add a first line of headings, such as Name and Bonus."
    )


def _completed(
    entry: Mapping[str, Any], system: AnyRacingSystem, *, numbered: bool = False
) -> dict[str, Any]:
    """With any bonus moved out of the name, and usual figures for those that were not given.

    `numbered` names, such as Runner-1 and Runner-2, keep their numbers.
    """
    entry, has_bonus = dict(entry), "bonus" in system.rules.entry.model_fields
    name = entry["name"]
    if "bonus" not in entry and len(name) < 2 * NAME_LENGTH:
        patterns = [*BONUSES, *([HYPHENED] if has_bonus and not numbered else [])]
        matches = (pattern.fullmatch(name.translate(SIGNS)) for pattern in patterns)
        if (found := next(filter(None, matches), None)) and (has_bonus or found["bonus"][0] in "+-"):
            entry |= {"name": name[slice(*found.span("name"))].strip(), "bonus": _number(found["bonus"])}
    if has_bonus and "bonus" not in entry and SIGNED.search(name.translate(SIGNS)):
        raise Refused(f"The bonus in “{name[:60]}” is not clear. Write the name, then the bonus: Ember +2.")
    if "bonus" in entry and not has_bonus:
        raise Refused(
            f"Only Race Day has a bonus. Leave it off {entry['name'][:80]}: the stats come on the next page."
        )
    return {**system.typical, **entry}


def _under_headings(
    headings: Sequence[str], rows: Sequence[Sequence[str]], system: AnyRacingSystem
) -> list[dict[str, Any]]:
    """Columns that are no figure of these rules, such as an owner, are passed over."""
    fields = {info.alias or name: (name, info) for name, info in system.rules.entry.model_fields.items()}
    keys = {
        name_key(spelling.replace("_", " ").replace("’", "'")): key
        for key, (name, info) in fields.items()
        for spelling in (key, name, info.title or key)
    } | dict.fromkeys(NAME_HEADINGS, "name")
    if "bonus" in fields:
        keys |= dict.fromkeys(BONUS_HEADINGS, "bonus")
    columns = [keys.get(name_key(heading.replace("_", " ").replace("’", "'"))) for heading in headings]
    entries = []
    for row in rows:
        entry: dict[str, Any] = {"name": ""}
        for heading, key, cell in reversed(list(zip(headings, columns, row, strict=False))):
            if key == "name":
                entry[key] = cell
            elif key and cell and fields[key][1].annotation is bool:
                entry[key] = name_key(cell) in YES
            elif key and cell:
                if (number := _number(cell)) is None:
                    raise Refused(f"“{cell[:20]}”, under {heading}, is not a whole number.")
                entry[key] = number
        strays = [
            cell
            for heading, key, cell in zip_longest(headings, columns, row, fillvalue="")
            if not key and name_key(heading) not in OTHER_NUMBERS
            if re.fullmatch(r"[-+]\d+|\d", (cell or "").translate(SIGNS))
        ]
        if strays and "bonus" in fields and "bonus" not in columns:
            raise Refused(
                f"If “{strays[0]}” is a bonus, give its column the heading Bonus. If not, leave it out."
            )
        entries.append(_completed(entry, system, numbered=True))
    return entries
