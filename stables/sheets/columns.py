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
        "earnings": "earnings, earned, winnings, prize won, money won, prize money, prize, prizes, won, gold",
        "rider": "rider name, jockey name, rider, jockey, ridden by",
        "stable": "stable, stable name, yard, barn, owner",
        "system": "system",
        "class": "class",
        "horse_id": "horse id",
        "rider_id": "rider id",
        "silks": "silks",
        "winner": "winner, winning horse, 1st, first, 1st place, first place, won by, champion, win",
        "second": "second, 2nd, 2nd place, second place, runner-up",
        "third": "third, 3rd, 3rd place, third place, show",
        "fourth": "fourth, 4th, 4th place, fourth place",
        "fifth": "fifth, 5th, 5th place, fifth place",
        "sixth": "sixth, 6th, 6th place, sixth place",
    },
    "horses": {
        "name": "horse name, name of horse, horse, name, racer, runner, pferd, cheval, caballo",
        "stable": "stable, stable name, yard, barn, owner",
        "starts": "starts, races, runs, races run, career starts",
        "wins": "wins, won, win, 1st, 1sts, firsts",
        "places": "places, place, 2nd, 2nds, seconds",
        "shows": "shows, show, 3rd, 3rds, thirds",
        "record": "record, career record, career",
        "earnings": "earnings, career earnings, earned, winnings, prize money",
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
        "silks": "silks",
        "up_to": "up to",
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
        "silks": "silks",
    },
}
PODIUM = ("winner", "second", "third", "fourth", "fifth", "sixth")
"""A sheet of results with no horse column has a row for each race, and these name its first few."""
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
    return re.sub(r"\((?:gold|gp|g|coins)\)|[\W_]", "", typed)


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
    columns = [match[0] if match and best[match[0]] == match[1] else "" for match in found]
    if "winner" not in columns or "horse" in columns:
        return ["" if column in PODIUM else column for column in columns]
    # Beside Win and Show, Place is the second.
    return ["second" if column == "position" and "second" not in columns else column for column in columns]


def needed(kind: str, columns: Sequence[str]) -> tuple[str, ...]:
    return (
        ("winner",) if kind == "results" and "winner" in columns and "horse" not in columns else NEEDED[kind]
    )


def known(kind: str, cells: Sequence[Any]) -> int:
    return len(set(recognise(kind, cells)) - {""})


def complete(kind: str, headings: Sequence[Any]) -> bool:
    columns = recognise(kind, headings)
    return set(needed(kind, columns)) <= set(columns)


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
