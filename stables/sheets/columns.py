"""The columns of each kind of sheet, by the names that people give them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

# For each column, its usual names with the likeliest first. An export is headed by the keys.
COLUMNS: dict[str, dict[str, str]] = {
    "results": {
        "date": "date, race date, date run, date of race, datum, fecha, data, when, day, year",
        "race": "race name, race title, name of race, race, event name, event, rennen, carrera, title",
        "horse": "horse name, name of horse, horse, runner name, runner, racer, mount, pferd, cheval, caballo, name",
        "position": "finish position, finishing position, final position, finish, fin, position, plc, pos, "
        "placing, result, finished, platz, place, rank",
        "field": "field, field size, runners, starters, ran",
        "earnings": "earnings, earned, winnings, prize won, money won",
        "rider": "rider name, jockey name, rider, jockey, ridden by",
        "stable": "stable, stable name, yard, barn",
        "system": "system",
        "class": "class",
        "horse_id": "horse id",
        "rider_id": "rider id",
    },
    "horses": {
        "name": "horse name, name of horse, horse, name, racer, runner, pferd, cheval, caballo",
        "stable": "stable, stable name, yard, barn",
        "bonus": "bonus, opening bonus, race day bonus, current bonus",
        "species": "species, creature",
        "kind": "kind",
        "sex": "sex, gender",
        "coat": "coat, coat colour, coat color, colour, color",
        "birth_year": "birth year, year of birth, born, foaled, yob, year foaled",
        "sire": "sire, father",
        "dam": "dam, mother",
        "status": "status",
        "body": "body",
        "agility": "agility, agi",
        "control": "control",
        "threat": "threat",
        "injury_slots": "injury slots",
        "burden": "burden",
        "notes": "notes, note, comments, comment, description",
        "id": "horse id, id",
    },
    "riders": {
        "name": "rider name, rider, jockey name, jockey, name, character",
        "stable": "stable, stable name, yard, barn",
        "status": "status",
        "str": "str, strength",
        "int": "int, intelligence",
        "agi": "agi, agility",
        "horsemanship": "horsemanship",
        "level": "level, lvl",
        "crop": "crop",
        "spurs": "spurs",
        "control": "control",
        "riding": "riding, riding skill",
        "busting_strength": "busting strength",
        "notes": "notes, note, comments, comment, description",
        "id": "rider id, id",
    },
}
NEEDED = {"results": ("horse", "position"), "horses": ("name",), "riders": ("name",)}
FIELDS = {
    "kind": "shape",
    "str": "strength",
    "int": "intelligence",
    "agi": "agility",
    "busting_strength": "brawn",
}
"""The model's field for each column that is not named after one."""


def _plain(heading: object) -> str:
    """Letters and digits only, less any unit in brackets. “Horse #” is a number, and no name."""
    typed = unicodedata.normalize("NFKC", str(heading or "")[:80]).casefold().lstrip("#").replace("#", "no")
    return re.sub(r"\((?:gold|gp)\)|[\W_]", "", typed)


_NAMES = {
    kind: {
        _plain(name): (column, rank)
        for column, names in columns.items()
        for rank, name in enumerate(names.split(","))
    }
    for kind, columns in COLUMNS.items()
}


def recognise(kind: str, headings: Sequence[Any]) -> list[str]:
    """The column under each heading, or "". Of two headings for one column, the likelier name has it."""
    found = [_NAMES[kind].get(_plain(heading)) for heading in headings]
    best: dict[str, int] = {}
    for column, rank in filter(None, found):
        best[column] = min(rank, best.get(column, rank))
    return [match[0] if match and best[match[0]] == match[1] else "" for match in found]


def known(kind: str, cells: Sequence[Any]) -> int:
    return len(set(recognise(kind, cells)) - {""})


def complete(kind: str, headings: Sequence[Any]) -> bool:
    return set(NEEDED[kind]) <= set(recognise(kind, headings))


def fits(kind: str, headings: Sequence[Any]) -> bool:
    return complete(kind, headings) and likeliest_kind(headings, kind) == kind


def are_rankings(headings: Sequence[Any]) -> bool:
    """A table of totals, whose rank would pass for a finishing position."""
    plain = set(map(_plain, headings))
    return {"starts", "wins"} <= plain and not {"date", "race"} & set(recognise("results", headings))


def likeliest_kind(headings: Sequence[Any], given: str) -> str:
    """The kind of sheet that these headings fit best. The kind that was given has the benefit of any doubt."""

    def fit(kind: str) -> tuple[int, bool]:
        return known(kind, headings) if complete(kind, headings) else -1, kind == given

    return max(COLUMNS, key=fit)
