"""Matching a sheet's names to the club's horses, riders and stables, or to new ones."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from clubs.models import Club, Role
from clubs.roles import Person, role_of
from dice.rules import name_key
from stables import keeping
from stables.models import Horse, Rider, Stable
from stables.sheets.sheet import BadRow, Sheet

FEW_ROWS = 100


def id_prefix(club: Club) -> str:
    """Starts the ids in a club's exports, so that its own can be told from another club's."""
    return f"h{club.created_at.microsecond:05x}-"


@dataclass(eq=False, slots=True)
class Subject:
    """A horse, rider or stable as it will be. One that is new has no `pk` until it is written."""

    name: str
    pk: int | None = None
    stable: "Subject | None" = None
    kept: bool = True
    ref: str = ""
    ancestor: bool = False
    values: dict[str, Any] = field(default_factory=dict)
    """For one that is new, its fields. For one that exists, those that will change."""
    before: dict[str, Any] = field(default_factory=dict)
    in_sheet: bool = False


class Stables:
    def __init__(self, by: Person, target: Stable) -> None:
        kept = set(keeping.kept_by(by, target.club_id).values_list("pk", flat=True))
        rows = Stable.objects.filter(club_id=target.club_id).values_list("pk", "name", "name_key")
        self.named = {key: Subject(name, pk, kept=pk in kept) for pk, name, key in rows}
        self.by_pk = {stable.pk: stable for stable in self.named.values()}
        self.target = self.by_pk[target.pk]
        self.hosting = role_of(by, target.club_id) >= Role.HOST

    def find(self, name: str) -> Subject:
        """A name that the club does not know is a new stable for a host, and for an owner the one being imported to."""
        if (key := name_key(name)) not in self.named and self.hosting:
            self.named[key] = Subject(name)
        return self.named.get(key, self.target)

    @property
    def new(self) -> list[Subject]:
        return [stable for stable in self.named.values() if stable.pk is None]


class Roster:
    """The club's horses, or its riders, and those that the sheet adds."""

    def __init__(self, model: type[Horse] | type[Rider], club: Club, stables: Stables, sheet: Sheet) -> None:
        self.model, self.stables, self.sheet, self.prefix = model, stables, sheet, id_prefix(club)
        self.named: defaultdict[str, list[Subject]] = defaultdict(list)
        self.new: list[Subject] = []
        self._found: dict[tuple[str, str, Subject | None], Subject | None] = {}
        self._stored = model.objects.filter(club=club)
        # A few rows look up their own names. A long sheet is faster with the whole club read at once.
        self._whole = len(sheet.rows) > FEW_ROWS
        if self._whole:
            self._load()

    def _load(self, **only: str) -> None:
        fields = ["pk", "name", "name_key", "stable", "ref", *(["ancestor"] if self.model is Horse else [])]
        for pk, name, key, stable_id, ref, *ancestor in (
            self._stored.filter(**only).order_by("pk").values_list(*fields)
        ):
            stable = self.stables.by_pk[stable_id]
            self.named[key].append(Subject(name, pk, stable, stable.kept, ref, any(ancestor)))

    def called(self, name: str) -> list[Subject]:
        if (key := name_key(name)) not in self.named and not self._whole:
            self._load(name_key=key)
        return self.named[key]

    def add(self, name: str, stable: Subject, ref: str = "") -> Subject:
        self.new.append(subject := Subject(name, stable=stable, ref=ref))
        self.called(name).append(subject)
        return subject

    def find(
        self,
        number: int,
        column: str,
        name: str,
        stable: Subject | None,
        ref: str = "",
        *,
        settled: bool = False,
    ) -> Subject:
        """The one that a row means. With `settled` the row's stable is its home, so a namesake elsewhere is another."""
        if (name, ref, stable) not in self._found:
            self._found[name, ref, stable] = self._match(name, stable, ref, settled)
        if (subject := self._found[name, ref, stable]) is None:
            self.sheet.skip(number, column, f"“{name}” is left out")
            raise BadRow
        subject.in_sheet = True
        return subject

    def _match(self, name: str, stable: Subject | None, ref: str, settled: bool) -> Subject | None:
        home, namesakes = stable or self.stables.target, self.called(name)
        if ref:
            if same := [one for one in namesakes if ref in (one.ref, f"{self.prefix}{one.pk}")]:
                return same[0]
            namesakes = [one for one in namesakes if not (one.in_sheet or one.ref)]
        namesakes = [one for one in namesakes if not one.ancestor] or namesakes
        at_home = [one for one in namesakes if one.stable is home]
        likely = at_home if at_home or (settled and stable) else namesakes
        if len(likely) == 1 and (likely[0].kept or stable):
            return likely[0]
        if not likely or (likely[0].ancestor and not likely[0].kept):
            return self.add(name, home, ref)
        options = {str(one.pk or f"sheet-{at}"): one for at, one in enumerate(likely) if one.kept}
        labels = {
            key: f"{one.name} of {one.stable and one.stable.name} (no. {key})" for key, one in options.items()
        }
        whose = " and ".join(dict.fromkeys(one.stable.name for one in likely if one.stable))
        answer = self.sheet.ask(
            f"{self.model.kind}:{name_key(name)}",
            f"There {'are several' if len(likely) > 1 else 'is one'} called “{name}”, in {whose}. "
            "Which does the sheet mean?",
            labels | {"new": f"A new {self.model.kind} in {home.name}", "skip": "Leave its rows out"},
            otherwise="namesakes",
        )
        return self.add(name, home, ref) if answer == "new" else options.get(answer or "")

    def nearest(self, name: str, stable: Subject, *, other_than: Subject | None = None) -> list[Subject]:
        """Those of a name in a stable, or if it has none, in the club."""
        namesakes = [one for one in self.called(name) if one is not other_than]
        return [one for one in namesakes if one.stable is stable] or namesakes
