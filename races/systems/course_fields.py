"""The designer's fields: a jump for each round, and the rows of a track's table."""

from collections.abc import Mapping
from typing import Any

from django import forms

from races.rules.flat import DIFFICULTIES
from races.rules.hazard import DEFAULT_TRACK
from races.systems.hazards import EXAMPLES

MOST_ROUNDS = 50
MOST_ROWS = 20
SAVES = {
    "body": "BODY",
    "agility": "AGILITY",
    "control": "CONTROL",
    "body agility": "BODY or AGILITY",
    "body control": "BODY or CONTROL",
    "agility control": "AGILITY or CONTROL",
    "body agility control": "Any",
}


class JumpsWidget(forms.Widget):
    template_name = "races/widgets/jumps.html"
    use_fieldset = True

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> list[str]:
        rounds = str(data.get("rounds", ""))
        count = min(int(rounds), MOST_ROUNDS) if rounds.isdecimal() and len(rounds) < 5 else 5
        return [data.get(f"{name}-{number}", "") for number in range(1, count + 1)]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return {
            "name": name,
            "jumps": [str(jump or "") for jump in value],
            "difficulties": list(map(str, DIFFICULTIES)),
        }


class JumpsField(forms.Field):
    widget = JumpsWidget

    def __init__(self) -> None:
        super().__init__(
            label="The jump in each round",
            required=False,
            initial=[None] * 5,
            help_text="Only a total above the difficulty clears it.",
        )

    def to_python(self, value: Any) -> list[int | None]:
        try:
            return [int(str(jump)[:9]) if jump else None for jump in value]
        except ValueError as error:
            raise forms.ValidationError("A jump's difficulty is a whole number.") from error


def _examples(typed: str) -> dict[str, list[str]]:
    examples = [example.strip() for example in typed.split(",") if example.strip()]
    return {"examples": examples} if examples else {}


class TrackWidget(forms.Widget):
    template_name = "races/widgets/track.html"
    use_fieldset = True

    def value_from_datadict(self, data: Mapping[str, Any], files: object, name: str) -> list[dict[str, Any]]:
        return [
            {
                "kind": kind,
                "saves": data.get(f"{name}-{row}-saves", "").split(),
                "spooks": f"{name}-{row}-spooks" in data,
            }
            | _examples(data.get(f"{name}-{row}-examples", ""))
            for row in range(1, MOST_ROWS + 1)
            if (kind := data.get(f"{name}-{row}-kind", "").strip())
        ]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        rows = [
            row
            | {"saves": " ".join(save for save in ("body", "agility", "control") if save in row["saves"])}
            | {"usual": ", ".join(EXAMPLES.get(row["kind"].casefold(), ()))}
            for row in value
        ]
        return {"name": name, "rows": [*rows, {}][:MOST_ROWS], "saves": SAVES}


class TrackField(forms.Field):
    widget = TrackWidget

    def __init__(self) -> None:
        super().__init__(
            label="The track’s table",
            initial=[row.model_dump() for row in DEFAULT_TRACK],
            help_text="The die has as many faces as there are rows. Clear a name to drop its row. "
            "Examples, with commas between, are what the race calls it.",
            error_messages={"required": "The table needs at least one row."},
        )
