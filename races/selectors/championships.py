"""Reads of championships. Each reads the results of its own races, and no others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from clubs.models import Club
from dice.errors import counted
from dice.points import points_for, points_shown
from races.models import Card, Championship, Leg, Race, Title
from races.rules.championship import Run, Standing, standings
from races.selectors import cards
from stables.models import Result
from stables.selectors import records

OVER = ("finished", "void")


class Row(NamedTuple):
    standing: Standing
    subject: Any
    """The horse or stable."""


class Cell(NamedTuple):
    run: Run
    points: str
    counts: bool


class Table:
    """A championship as it stands."""

    def __init__(self, championship: Championship) -> None:
        self.championship = championship
        self.doubles = dict(championship.legs.values_list("race", "double"))
        self.races = list(in_running_order(cards.races().filter(pk__in=self.doubles)))

    @cached_property
    def runs(self) -> list[Run]:
        legs = {race.game_id: at for at, race in enumerate(self.races) if race.game_id}
        lines = Result.objects.filter(race_key__in=legs, void_reason="").order_by("pk")
        rows = list(lines.values_list("race_key", "horse", "stable", "position"))
        level = Counter((key, position) for key, _, _, position in rows)
        worth = {
            (key, position): points_for(position, count, self.championship.points)
            * (2 if self.doubles[self.races[legs[key]].pk] else 1)
            for (key, position), count in level.items()
        }
        runs = (Run(legs[key], horse, stable, place, worth[key, place]) for key, horse, stable, place in rows)
        return sorted(runs, key=lambda run: run.leg)

    @cached_property
    def horses(self) -> list[Standing]:
        return standings(self.runs, self.championship.best_of)

    @cached_property
    def stables(self) -> list[Standing]:
        return standings(self.runs, self.championship.best_of, "stable")

    @cached_property
    def scored(self) -> list[int]:
        """The legs that have results."""
        return sorted({run.leg for run in self.runs})

    @property
    def to_run(self) -> list[Race]:
        """An abandoned race is among them, until it is run again or taken out of the championship."""
        return [race for race in self.races if race.status not in OVER]

    @property
    def champions(self) -> list[Standing]:
        if self.to_run or not self.championship.complete:
            return []
        return [one for one in self.horses if one.rank == 1 and any(run.position for run in one.runs)]

    @property
    def progress(self) -> str:
        if self.championship.complete and self.runs and not self.to_run:
            return "Final standings"
        if not self.races:
            return "No races yet"
        return f"After {len(self.races) - len(self.to_run)} of {counted(len(self.races), 'race')}"

    def rows(self, of: str = "horse", part: slice = slice(None)) -> list[Row]:
        found = (self.horses if of == "horse" else self.stables)[part]
        return [*map(Row, found, records.in_order(of, [one.subject for one in found]))]

    def cells(self, standing: Standing) -> list[Cell | None]:
        """A horse's run in each race that has results."""
        scoring = {run.leg for run in standing.counted}
        own = {run.leg: Cell(run, points_shown(run.points), run.leg in scoring) for run in standing.runs}
        return [own.get(leg) for leg in self.scored]

    def sheet(self, of: str = "horse") -> Iterator[Sequence[Any]]:
        """The rows of an export. A horse's has its points in each race."""
        of_horses = of == "horse"
        races = [f"{self.races[leg].card}: {self.races[leg]}" for leg in self.scored] if of_horses else []
        yield ["rank", of, *(["stable"] if of_horses else []), "points", "starts", "wins", *races]
        for standing, subject in self.rows(of):
            each = [cell and _number(cell.points) for cell in self.cells(standing)] if of_horses else []
            home = [subject.stable.name] if of_horses else []
            figures = [_number(standing.shown), len(standing.runs), standing.wins]
            yield [standing.rank, subject.name, *home, *figures, *each]


def _number(shown: str) -> float:
    return float(shown) if "." in shown else int(shown)


def in_running_order(races: QuerySet[Race]) -> QuerySet[Race]:
    return races.order_by("card__post_time", "card", "number")


def of_club(club: Club) -> QuerySet[Championship]:
    return club.championships.select_related("club").order_by("-pk")


def featured(club: Club) -> Championship | None:
    """Of the latest few, the one that last had a race run, or else the newest."""
    latest = list(of_club(club)[:5])
    run = Leg.objects.filter(championship__in=latest, race__finished_at__isnull=False)
    pk = run.order_by("-race__finished_at", "-championship").values_list("championship", flat=True).first()
    return next((one for one in latest if one.pk == pk), latest[0] if latest else None)


def reigning(club: Club) -> list[Title]:
    """The winners of the championship that was last decided."""
    titles = Title.objects.filter(club=club).order_by("-at", "-pk")
    last = titles.values_list("championship", flat=True).first()
    theirs = Title.objects.filter(championship=last or 0)
    return list(theirs.select_related("championship__club", "horse__club", "horse__stable", "stable"))


def on_card(card: Card) -> Championship | None:
    """That of the card's latest race that counted toward one, or else of its first that will."""
    legs = list(
        Leg.objects.filter(race__card=card)
        .select_related("race", "championship__club")
        .order_by("race__number", "pk")
    )
    run = [leg for leg in legs if leg.race.game_id]
    return (run[-1] if run else legs[0]).championship if legs else None


def lately(club: Club, *kept: Q) -> QuerySet[Race]:
    """The races that a form offers: those of the club's last few cards and its next, and any that are chosen already."""
    now, nights = timezone.now(), club.cards.filter(Exists(Race.objects.filter(card=OuterRef("pk"))))
    past = nights.filter(post_time__lte=now).order_by("-post_time").values_list("pk", flat=True)[:12]
    recent = [
        *past,
        *nights.filter(post_time__gt=now).order_by("post_time").values_list("pk", flat=True)[:26],
    ]
    ids = {
        pk
        for wanted in (Q(card__in=list(recent)), *kept)
        for pk in Race.objects.filter(wanted).values_list("pk", flat=True)
    }
    return in_running_order(cards.races().filter(pk__in=ids))
