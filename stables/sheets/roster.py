"""Matching a sheet's names to the club's horses, riders and stables, or to new ones.

An id decides first, then what the same row meant in an earlier import, then present and former names.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Any, Literal, NamedTuple

from clubs.access import Actor, role_of
from clubs.models import Club, Role
from dice.errors import Refused
from stables import access
from stables.models import Alias, Horse, Move, Result, Rider, Stable
from stables.names import search_key, spelling
from stables.selectors.identity import id_prefix
from stables.sheets.rows import MOST_NAMESAKES
from stables.sheets.sheet import BadRow, Sheet

FEW_ROWS = 100
EXPORTED_ID = re.compile(r"h[0-9a-f]{5}-\d+")


@dataclass(eq=False, slots=True)
class Subject:
    """A horse, rider or stable as it will be. One that is new has no `pk` until it is written."""

    name: str
    pk: int | None = None
    stable: "Subject | None" = None
    kept: bool = True
    ref: str = ""
    ancestor: bool = False
    made_for: int | None = None
    """If a sheet of results added it, and nothing has touched it since: the stable that was imported to."""
    aliases: list[tuple[str, bool]] = field(default_factory=list)
    """Each other name or id, and whether it is an id. `learnt` are those that this sheet adds."""
    learnt: list[tuple[str, bool]] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)
    """For one that is new, its fields. For one that exists, those that will change."""
    before: dict[str, Any] = field(default_factory=dict)
    in_sheet: bool = False
    listed_under: str | None = None

    def is_called(self, name: str) -> bool:
        names = [self.name, *(text for text, is_id in (*self.aliases, *self.learnt) if not is_id)]
        return spelling(name) in map(spelling, names)

    @property
    def ids(self) -> set[str]:
        return {self.ref, *(text for text, is_id in (*self.aliases, *self.learnt) if is_id)} - {""}


def _aliases(club: Club, kind: str) -> dict[int, list[tuple[str, bool]]]:
    found = defaultdict(list)
    for pk, *alias in Alias.objects.filter(club=club, kind=kind).values_list("subject_id", "text", "is_id"):
        found[pk].append(tuple(alias))
    return dict(found)  # type: ignore[arg-type]


class Stables:
    def __init__(self, actor: Actor, target: Stable, sheet: Sheet) -> None:
        kept = set(access.kept_by(actor, target.club_id).values_list("pk", flat=True))
        aliases = _aliases(target.club, "stable")
        rows = Stable.objects.filter(club_id=target.club_id).order_by("pk").values_list("pk", "name")
        self.by_pk = {
            pk: Subject(name, pk, kept=pk in kept, aliases=aliases.get(pk, [])) for pk, name in rows
        }
        self.target, self.sheet = self.by_pk[target.pk], sheet
        self.hosting = role_of(actor, target.club_id) >= Role.HOST
        self.new: list[Subject] = []
        self._named: defaultdict[str, list[Subject]] = defaultdict(list)
        for stable in self.by_pk.values():
            for key in {search_key(name) for name in (stable.name, *(text for text, _ in stable.aliases))}:
                self._named[key].append(stable)
        owned = Stable.objects.filter(club_id=target.club_id, owner__isnull=False)
        self._owned: defaultdict[str, list[Subject]] = defaultdict(list)
        for pk, owner in owned.values_list("pk", "owner__username"):
            self._owned[spelling(owner or "")].append(self.by_pk[pk])
        self._found: dict[str, Subject] = {}

    def readings(self, name: str) -> list[Subject]:
        """The stables that have had this name or, if none has, those of the member who has it."""
        exact = [stable for stable in self._named[search_key(name)] if stable.is_called(name)]
        return exact or self._owned[spelling(name)]

    def find(self, number: int, name: str, silks: dict[str, str] | None = None) -> Subject:
        if not (stable := self._found.get(name)):
            stable = self._found[name] = self._match(number, name)
        if silks and not stable.values:
            stable.values = silks
        return stable

    def _match(self, number: int, name: str) -> Subject:
        """A name that the club does not know is a new stable for a host, and for an owner the one being imported to."""
        exact = self.readings(name)
        if len(exact) == 1:
            return exact[0]
        if likely := exact or self._named[search_key(name)]:
            options = {str(one.pk or f"sheet-{at}"): one for at, one in enumerate(likely)}
            labels = {key: one.name for key, one in options.items()} | (
                {} if exact else {"new": "Another stable"}
            )
            answer = self.sheet.ask(f"stable:{spelling(name)}", f"Which stable is “{name}”?", labels)
            if answer != "new":
                stable = options.get(answer or "", likely[0])
                stable.learnt += [] if exact else [(name, False)]
                return stable
        if not self.hosting:
            self.sheet.note(
                number, "stable", f"“{name}” is no stable here, so its rows go to {self.target.name}"
            )
            return self.target
        self.sheet.count_new_name()
        self.new.append(stable := Subject(name))
        self._named[search_key(name)].append(stable)
        return stable


class Mention(NamedTuple):
    """How a row names a horse or rider."""

    name: str
    stable: Subject | None = None
    ref: str = ""
    role: Literal["runner", "rider", "horse_or_rider"] = "runner"
    """A runner's stable is that of the day, and a horse_or_rider's is its home. A rider may ride for any."""
    apart: str | None = None
    """Where the sheet shows that its stables have one each of this name: the stable, as the row spells it."""


class Roster:
    """The club's horses, or its riders, and those that the sheet adds."""

    def __init__(self, model: type[Horse] | type[Rider], club: Club, stables: Stables, sheet: Sheet) -> None:
        self.model, self.club, self.stables, self.sheet = model, club, stables, sheet
        self.prefix = id_prefix(club)
        self.stored: dict[int, Subject] = {}
        self.new: list[Subject] = []
        self.in_sheet: list[Subject] = []
        self.sheet_ids: set[str] = set()
        """Every id in the sheet, which the caller fills in first."""
        self._named: defaultdict[str, list[Subject]] = defaultdict(list)
        self._by_id: defaultdict[str, list[Subject]] = defaultdict(list)
        self._found: dict[Mention, Subject | None] = {}
        self._aliases = _aliases(club, model.kind)
        self._moves: defaultdict[int | None, list[tuple[date, int]]] = defaultdict(list)
        for move in Move.objects.filter(club=club, kind=model.kind).order_by("at"):
            self._moves[move.subject_id].append((club.day_of(move.at), move.left_id))
        # With a stable in the query too, SQLite would search that stable's whole history.
        ran_for = Result.objects.shown().order_by().values_list("stable", flat=True).distinct()
        self._ran_for: Callable[[int], set[int]] = cache(lambda pk: set(ran_for.filter(**{model.kind: pk})))
        # A few rows look up their own names. A long sheet is faster with the whole club read at once.
        self._looked_up: set[tuple[str, object]] | None = None if len(sheet.rows) > FEW_ROWS else set()
        aliased = Alias.objects.filter(club=club, kind=model.kind).values("subject_id")
        self._load(**({} if self._looked_up is None else {"pk__in": aliased}))

    def _load(self, **only: object) -> None:
        fields = ["pk", "name", "stable", "ref", "batch__kind", "batch__stable"]
        rows = self.model.objects.filter(club=self.club, **only).order_by("pk")
        for pk, name, stable_id, ref, made_by, made_for, *ancestor in rows.values_list(
            *fields, *(["ancestor"] if self.model is Horse else [])
        ):
            if pk not in self.stored:
                stable = self.stables.by_pk[stable_id]
                self.stored[pk] = one = Subject(name, pk, stable, stable.kept, ref, any(ancestor))
                one.made_for, one.aliases = (
                    made_for if made_by == "results" else None,
                    self._aliases.get(pk, []),
                )
                self._index(one)

    def _look_up(self, column: str, value: object) -> None:
        if self._looked_up is not None and (column, value) not in self._looked_up:
            self._looked_up.add((column, value))
            self._load(**{column: value})

    def _index(self, one: Subject) -> None:
        for key in {
            search_key(name) for name in (one.name, *(text for text, is_id in one.aliases if not is_id))
        }:
            self._named[key].append(one)
        for ref in one.ids:
            self._by_id[ref].append(one)

    def get(self, pk: int) -> Subject | None:
        """The one that has this id, or that it was merged into."""
        if pk not in self.stored:
            self._look_up("pk", pk)
        return self.stored.get(pk) or next(iter(self._by_id.get(f"{self.prefix}{pk}", ())), None)

    def called(self, name: str, *, accents: bool = True) -> list[Subject]:
        """Those that have, or have had, this name. Without `accents`, also those that differ only in them."""
        self._look_up("name_key", key := search_key(name))
        return [one for one in self._named[key] if not accents or one.is_called(name)]

    def add(self, name: str, stable: Subject, ref: str = "") -> Subject:
        self.sheet.count_new_name()
        self._look_up("name_key", key := search_key(name))
        # Each is compared with all the others of its name or id.
        for shared, others in ((f"name “{name}”", self._named[key]), (f"id “{ref}”", self._by_id[ref])):
            if len(others) >= MOST_NAMESAKES:
                raise Refused(
                    f"More than {MOST_NAMESAKES} {self.model.kind}s would have the {shared}. Check that column."
                )
        self.new.append(subject := Subject(name, stable=stable, ref=ref))
        self._index(subject)
        return subject

    def listed(self, subject: Subject) -> Subject:
        if not subject.in_sheet:
            subject.in_sheet = True
            self.in_sheet.append(subject)
        return subject

    def arrive(self, ancestor: Subject, home: Subject) -> None:
        """A name in a pedigree becomes the real horse, in the stable that brings it."""
        ancestor.before |= {"ancestor": True}
        ancestor.values |= {"ancestor": False} | ({} if home is ancestor.stable else {"stable_id": home})
        ancestor.ancestor, ancestor.stable, ancestor.kept = False, home, home.kept

    def was_in(self, one: Subject, stable: Subject) -> bool:
        if one.stable is stable or any(left == stable.pk for _, left in self._moves.get(one.pk, ())):
            return True
        return bool(one.pk and stable.pk and stable.pk in self._ran_for(one.pk))

    def stable_on(self, one: Subject, day: date | None) -> Subject:
        """Its stable on a day, for a row that names none."""
        target, moves = self.stables.target, self._moves.get(one.pk, [])
        assert one.stable
        if not (day and moves):
            return target if self.was_in(one, target) else one.stable
        homes = [self.stables.by_pk.get(left) for moved, left in moves if moved >= day] + [one.stable]
        # On the day of a move it was in both.
        possible = [home for home in homes[: 1 + sum(moved == day for moved, _ in moves)] if home]
        return target if target in possible else next(iter(possible), one.stable)

    def by_id(self, ref: str, name: str, home: Subject) -> Subject | None:
        exported_here = ref.startswith(self.prefix) and EXPORTED_ID.fullmatch(ref) and len(ref) < 24
        if exported_here and (own := self.get(int(ref.removeprefix(self.prefix)))):
            return own
        self._look_up("ref", ref)
        # Any owner's sheet may have a number 1, so such an id counts only near its own name or stable.
        near = (
            one
            for one in self._by_id[ref]
            if EXPORTED_ID.fullmatch(ref) or self.was_in(one, home) or (one.kept and one.is_called(name))
        )
        return max(near, key=lambda one: (one.is_called(name), one.stable is home), default=None)

    def find(self, number: int, column: str, mention: Mention) -> Subject:
        """The one that a row means."""
        if mention not in self._found:
            self._found[mention] = found = self._match(number, column, mention)
            if found:
                found.listed_under = mention.apart if found.listed_under is None else found.listed_under
        if (subject := self._found[mention]) is None:
            self.sheet.skip(number, column, f"“{mention.name}” is left out")
            raise BadRow
        return self.listed(subject)

    def _match(self, number: int, column: str, mention: Mention) -> Subject | None:
        name, ref, home = mention.name, mention.ref, mention.stable or self.stables.target
        if ref and (known := self.by_id(ref, name, home)):
            if not known.is_called(name) and mention.role != "horse_or_rider":
                self.sheet.note(number, column, f"“{name}” has the id of {known.name}, and is taken for it")
            return known
        exact = [one for one in self.called(name) if self._is_free(one, mention)]
        alike = exact or [one for one in self.called(name, accents=False) if self._is_free(one, mention)]
        alike = [one for one in alike if not one.ancestor] or alike
        at_home = [one for one in alike if self.was_in(one, home)]
        likely = at_home or [one for one in alike if self._may_have_moved(one, mention)]
        if not likely:
            return self.add(name, home, ref)
        only = likely[0] if len(likely) == 1 and exact and not (ref and likely[0].ids) else None
        found = (
            only if only and (at_home or self._has_moved(only, mention)) else self._ask(mention, likely, home)
        )
        if found and found.pk:
            found.learnt += [] if found.is_called(name) else [(name, False)]
            if ref:
                found.learnt.append((ref, True))
                self._by_id[ref].append(found)
        return found

    def _is_free(self, one: Subject, mention: Mention) -> bool:
        """Not shown by the sheet itself to be another."""
        if mention.ref and (self.sheet_ids & {*one.ids, f"{self.prefix}{one.pk}"}):
            return False
        return mention.apart is None or one.listed_under in (None, mention.apart)

    def _may_have_moved(self, one: Subject, mention: Mention) -> bool:
        """Whether a namesake in another stable could be the one that is meant."""
        if one.ancestor or not mention.stable:
            return True
        if mention.apart is not None:
            return False
        return {"runner": True, "rider": one.kept, "horse_or_rider": bool(one.made_for) and one.kept}[
            mention.role
        ]

    def _has_moved(self, one: Subject, mention: Mention) -> bool:
        """Whether it is, past any need to ask."""
        if one.ancestor or not mention.stable or mention.role == "rider":
            return one.ancestor or one.kept
        if mention.role == "horse_or_rider":  # Its results did not say where it lives.
            return one.stable is self.stables.by_pk.get(one.made_for or 0)
        return bool(one.pk) and one.stable is self.stables.target and not mention.stable.pk

    def _ask(self, mention: Mention, likely: Sequence[Subject], home: Subject) -> Subject | None:
        def described(one: Subject) -> str:
            return f"{one.name} of {one.stable and one.stable.name}"

        name, kind = mention.name, self.model.kind
        options = {
            str(one.pk or f"sheet-{at}"): one for at, one in enumerate(likely) if one.kept or one.ancestor
        }
        away = home is not self.stables.target
        answer = self.sheet.ask(
            f"{kind}:{spelling(name)}" + (f"@{spelling(home.name)}" if away else ""),
            f"The sheet has “{name}”{f' in {home.name}' if away else ''}, and there is "
            f"{' and '.join(map(described, likely[:5]))}. Which is meant?",
            {key: described(one) + (f" (no. {key})" if one.pk else "") for key, one in options.items()}
            | {"new": f"A new {kind} in {home.name}", "skip": "Leave its rows out"},
            otherwise="namesakes",
        )
        return self.add(name, home, mention.ref) if answer == "new" else options.get(answer or "")

    def nearest(self, name: str, stable: Subject, *, other_than: Subject | None = None) -> list[Subject]:
        """Those of a name in a stable, or if it has none, in the club."""
        alike = self.called(name) or self.called(name, accents=False)
        namesakes = [one for one in alike if one is not other_than]
        return [one for one in namesakes if one.stable is stable] or namesakes
