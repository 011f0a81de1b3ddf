"""What an import would do. Making a plan saves nothing."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from clubs.access import Actor
from stables.bookkeeping.careers import Span
from stables.models import Horse, Rider, Stable
from stables.sheets.cells import Finish, When
from stables.sheets.roster import Roster, Stables, Subject
from stables.sheets.rows import Row
from stables.sheets.sheet import LISTED, Remark, Sheet

type Progress = Callable[[str, int, int], None]
"""Told the stage, the rows done and the rows in all."""


class Line(NamedTuple):
    """One start, as the sheet has it."""

    number: int
    key: int
    horse: str
    horse_id: str
    stable: str
    silks: dict[str, str] | None
    rider: str
    rider_id: str
    when: When
    race: str
    finish: Finish
    field: int | None
    earnings: int | None
    system: str
    race_class: str

    @property
    def vague(self) -> bool:
        """It cannot be told from another start with the same finish."""
        return self.when.precision == "none" or (not self.race and self.when.precision != "day")


class Start(NamedTuple):
    line: Line
    horse: Subject
    stable: Subject
    rider: Subject | None
    had_it: bool = False
    """An import that has been undone gave this same start to this stable."""
    once_was: tuple[int | None, ...] = ()
    """The results that this row has stood for."""
    replaces: Any = None
    """The result that it corrects."""


class Listing(NamedTuple):
    """A row of the sheet and what it stands for, as a `stables.models.ImportedRow` keeps it."""

    key: int | None
    subject: Subject
    stable: Subject | None = None
    result_id: int | None = None
    vague: bool = False


class Claim(NamedTuple):
    """A horse's career totals."""

    counts: list[int]
    span: Span
    stable: Subject
    changed: bool


class Plan:
    def __init__(self, actor: Actor, target: Stable, sheet: Sheet, progress: Progress) -> None:
        self.club, self.target, self.sheet, self.progress = target.club, target, sheet, progress
        self.stables = Stables(actor, target, sheet)
        self.horses = Roster(Horse, self.club, self.stables, sheet)
        self.riders = Roster(Rider, self.club, self.stables, sheet)
        self.starts: list[Start] = []
        self.claims: dict[Subject, Claim] = {}
        self.listings: list[Listing] = []
        """For the rows that are not among `starts`."""
        self.corrections: list[Remark] = []
        self.present = 0
        """Rows that the club has already."""

    def rows(self) -> Iterator[Row]:
        """They can be gone through once."""
        for done, row in enumerate(self.sheet):
            if not done % 5000:
                self.progress("Reading", done, len(self.sheet.rows))
            yield row
        self.sheet.let_go()

    def repeat(self, listing: Listing) -> None:
        """A result that the club has. Only its own stable's imports can keep it from being undone."""
        self.present += 1
        if listing.stable and listing.stable.kept:
            self.listings.append(listing)

    def offer_correction(self, start: Start, words: str) -> None:
        if len(self.corrections) < LISTED:
            self.corrections.append(Remark(start.line.number, start.horse.name, words))

    @property
    def touches_records(self) -> bool:
        return bool(self.starts or self.claims or any(listing.result_id for listing in self.listings))

    def changed(self, roster: Roster) -> list[Subject]:
        return [one for one in roster.stored.values() if one.before]

    def drop_unused_stables(self) -> None:
        """A stable that only refused rows name is not added for nothing."""
        everyone = [
            one for roster in (self.horses, self.riders) for one in (*roster.new, *self.changed(roster))
        ]
        used = {one.values.get("stable_id", one.stable) for one in everyone}
        used |= {start.stable for start in self.starts} | {claim.stable for claim in self.claims.values()}
        self.stables.new = [one for one in self.stables.new if one in used]

    def counts(self) -> dict[str, int]:
        corrected = sum(bool(start.replaces) for start in self.starts)
        changed = {*self.changed(self.horses), *self.changed(self.riders)}
        return {
            "results": len(self.starts) - corrected,
            "corrected": corrected,
            "totals": sum(claim.changed for claim in self.claims.values()),
            "horses": sum(not horse.ancestor for horse in self.horses.new),
            "ancestors": sum(horse.ancestor for horse in self.horses.new),
            "riders": len(self.riders.new),
            "stables": len(self.stables.new),
            "changed": len(changed),
            "present": self.present,
            "skipped": self.sheet.skipped,
            "problems": self.sheet.problem_count,
        }
