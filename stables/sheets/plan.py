"""What an import would do. Making a plan saves nothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import batched
from typing import Any, NamedTuple

from clubs.roles import Person
from stables import tallies
from stables.models import Horse, Rider, Stable, Tally
from stables.sheets.cells import Finish, When
from stables.sheets.roster import Roster, Stables, Subject
from stables.sheets.rows import Row
from stables.sheets.sheet import LISTED, Sheet

type Progress = Callable[[str, int, int], None]
"""Told the stage, the rows done and the rows in all."""


class Start(NamedTuple):
    horse: Subject
    stable: Subject
    rider: Subject | None
    when: When
    race: str
    finish: Finish
    field: int | None
    earnings: int
    system: str
    race_class: str


class Plan:
    def __init__(self, by: Person, target: Stable, sheet: Sheet, progress: Progress) -> None:
        self.club, self.sheet, self.progress = target.club, sheet, progress
        self.stables = Stables(by, target)
        self.horses = Roster(Horse, self.club, self.stables, sheet)
        self.riders = Roster(Rider, self.club, self.stables, sheet)
        self.starts: list[Start] = []
        self.present = 0
        """Rows that the club has already."""

    def rows(self) -> Iterator[Row]:
        for done, row in enumerate(self.sheet):
            if not done % 5000:
                self.progress("Reading", done, len(self.sheet.rows))
            yield row

    def changed(self, roster: Roster) -> list[Subject]:
        return [one for namesakes in roster.named.values() for one in namesakes if one.pk and one.before]

    def drop_unused_stables(self) -> None:
        """A stable that only refused rows name is not added for nothing."""
        everyone = [
            one for roster in (self.horses, self.riders) for one in (*roster.new, *self.changed(roster))
        ]
        used = {one.values.get("stable_id", one.stable) for one in everyone}
        used |= {start.stable for start in self.starts}
        self.stables.named = {key: one for key, one in self.stables.named.items() if one.pk or one in used}

    def counts(self) -> dict[str, int]:
        return {
            "results": len(self.starts),
            "horses": sum(not horse.ancestor for horse in self.horses.new),
            "ancestors": sum(horse.ancestor for horse in self.horses.new),
            "riders": len(self.riders.new),
            "stables": len(self.stables.new),
            "changed": len(self.changed(self.horses)) + len(self.changed(self.riders)),
            "present": self.present,
            "skipped": self.sheet.skipped,
            "problems": self.sheet.problem_count,
        }

    def outcomes(self) -> list[dict[str, Any]]:
        """The first horses or riders of the sheet, each with the record that it will have."""
        roster = self.riders if self.sheet.kind == "riders" else self.horses
        shown = [one for namesakes in roster.named.values() for one in namesakes if one.in_sheet][:LISTED]
        added: defaultdict[Subject, Counter[int | None]] = defaultdict(Counter)
        for start in self.starts:
            added[start.horse][start.finish.position] += 1
        held = {
            tally.subject_id: tally
            for ids in batched((one.pk for one in shown if one.pk), 500)
            for tally in Tally.objects.filter(
                kind=roster.model.kind, scope=tallies.RECORD, subject_id__in=ids
            )
        }

        def outcome(one: Subject) -> dict[str, Any]:
            was, new = held.get(one.pk or 0) or Tally(), added[one]
            record = Tally(
                starts=was.starts + new.total(),
                wins=was.wins + new[1],
                places=was.places + new[2],
                shows=was.shows + new[3],
            )
            values = {name: getattr(value, "name", value) for name, value in one.values.items()}
            return {
                "name": one.name,
                "stable": one.stable and one.stable.name,
                "new": one.pk is None,
                "added": new.total(),
                "record": str(record),
                "changes": [
                    f"{name.removesuffix('_id').replace('_', ' ')} {str(value)[:30]}"
                    for name, value in values.items()
                    if one.pk or name != "shape"
                ],
            }

        return [outcome(one) for one in shown]
