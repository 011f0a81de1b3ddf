"""Trophies. None is awarded by hand: each is read from the results, so it moves when they do."""

from collections.abc import Sequence
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import CharField, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Cast, Concat
from django.urls import reverse

from clubs.models import Club
from races.models import Race, Title
from stables import tallies
from stables.models import Horse, Result, Stable, Tally
from stables.models.results import ORDERS

SIZES = {"G1": 4, "G2": 3, "G3": 2, "L": 1, "": 0}
SEASONS_SHOWN = 100


class Trophy(NamedTuple):
    kind: str
    """`championship`, `season` or `stakes`."""
    name: str
    detail: str
    size: int
    url: str
    at: datetime | None
    horse: Horse
    stable: Stable


def _of(whose: Club | Horse | Stable) -> dict[str, Any]:
    return {type(whose).__name__.lower(): whose}


def titles(whose: Club | Horse | Stable) -> QuerySet[Title]:
    won = Title.objects.filter(**_of(whose)).select_related("championship__club", "horse__club", "stable")
    return won.order_by("-at", "-pk")


def for_titles(won: Sequence[Title]) -> list[Trophy]:
    return [
        Trophy("championship", one.championship.name, "Champion", 4, url, one.at, one.horse, one.stable)
        for one in won
        for url in [one.championship.get_absolute_url()]
    ]


def stakes_wins(whose: Club | Horse | Stable) -> QuerySet[Result]:
    """Imported wins are among them, once a host has approved them."""
    won = Result.objects.ranked().filter(**_of(whose), race_class="stakes", position=1)
    return won.select_related("horse__club", "stable").order_by("-run_at", "-id")


def for_stakes(won: Sequence[Result]) -> list[Trophy]:
    found = Race.objects.filter(game__in=[line.game_id for line in won if line.game_id]).select_related(
        "club"
    )
    races = {race.game_id: race for race in found}
    return [
        Trophy(
            "stakes",
            line.race_name or "A stakes race",
            f"{race.get_grade_display() if race else ''} stakes".strip().capitalize(),
            SIZES[race.grade if race else ""],
            race.get_absolute_url() if race else "",
            None if line.precision == "none" else line.run_at,
            line.horse,
            line.stable,
        )
        for line in won
        for race in [races.get(line.game_id)]
    ]


def for_seasons(club: Club, of: Horse | None = None) -> list[Trophy]:
    """The horses at the top of each closed season's ranking by wins, latest first. A leader must have won."""
    *merits, _ = ORDERS["wins"]
    scope = Concat(Cast(OuterRef("pk"), CharField()), Value(tallies.scope()), output_field=CharField())
    ranking = Tally.objects.filter(club=club, kind="horse")
    top = ranking.filter(scope=scope).order_by(*(f"-{name}" for name in ORDERS["wins"]))
    following = club.seasons.filter(pk__gt=OuterRef("pk")).values("opened_at")[:1]
    figures: dict[str, Any] = {name: Subquery(top.values(name)[:1]) for name in merits}
    seasons: Any = club.seasons.annotate(closed_at=Subquery(following), **figures)
    won = seasons.filter(closed_at__isnull=False, wins__gt=0).reverse()[:SEASONS_SHOWN]
    closed = {tallies.scope(season.pk): (season, season.closed_at) for season in won}
    if not closed:
        return []
    leading = reduce(
        or_,
        (
            Q(club=club, kind="horse", scope=scope, **{name: getattr(season, name) for name in merits})
            for scope, (season, _) in closed.items()
        ),
    )
    leaders = list(
        Tally.objects.filter(leading, **{"subject_id": of.pk} if of else {}).values_list(
            "scope", "subject_id", "wins"
        )[: 5 * SEASONS_SHOWN]
    )
    horses = Horse.objects.select_related("club", "stable").in_bulk([horse for _, horse, _ in leaders])
    trophies = [
        Trophy(
            "season",
            season.name,
            f"Led the season with {wins:,} win{'s' * (wins > 1)}",
            3,
            f"{reverse('rankings', args=[club.slug])}?season={season.pk}",
            closed_at,
            horses[pk],
            _stable_in(horses[pk], season.pk, closed_at),
        )
        for scope, pk, wins in leaders
        for season, closed_at in [closed[scope]]
    ]
    return sorted(trophies, key=lambda trophy: (trophy.at, -trophy.horse.pk), reverse=True)


def _stable_in(horse: Horse, season_id: int, closed_at: datetime) -> Stable:
    """That of its last start in the season."""
    starts = horse.results.standing().filter(season=season_id, run_at__lte=closed_at)
    return last.stable if (last := starts.select_related("stable").first()) else horse.stable


def cabinet(subject: Horse | Stable, most: int) -> list[Trophy]:
    """A horse's or a stable's latest of each kind, the greatest first."""
    led = [
        trophy
        for trophy in for_seasons(subject.club, subject if isinstance(subject, Horse) else None)
        if getattr(trophy, subject.kind) == subject
    ]
    stakes = sorted(for_stakes(list(stakes_wins(subject)[:most])), key=lambda trophy: -trophy.size)
    return [*for_titles(list(titles(subject)[:most])), *led[:most], *stakes]
