"""Clubs, and their stables, horses, riders and records."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status

from api.access import MEMBER, READER, actor_of, club_of, referred
from api.schemas import clubs as schemas
from api.schemas.clubs import (
    HorseChanges,
    NewHorse,
    NewRider,
    NewStable,
    Page,
    Ranked,
    Ranking,
    ResidentSearch,
    Result,
    RiderChanges,
    Search,
    Season,
    Stable,
    StableChanges,
)
from api.schemas.common import Paging, reads, writes
from clubs.models import Club, Membership, Role
from dice.errors import Refused
from stables import tallies
from stables.divisions import divisions
from stables.models import Horse, Rider
from stables.selectors import records as selectors
from stables.services import horses, stables

router = Router(tags=["clubs"], auth=READER)

Kind = Literal["horse", "rider", "stable"]


def _clubs(request: HttpRequest) -> QuerySet[Any]:
    own = Membership.objects.filter(club=OuterRef("pk"), user_id=actor_of(request).user_id or 0)
    clubs = Club.objects.annotate(held=Subquery(own.values("role")))
    return clubs.filter(Q(public=True) | Q(held__isnull=False)).order_by("name", "pk")


def _with_roles(clubs: list[Any]) -> list[Any]:
    for club in clubs:
        club.role = Role(club.held).name.lower() if club.held else None
    return clubs


def _subjects(club: Club, kind: str, words: str = "") -> QuerySet[Any]:
    related = {"stable": ["owner"], "rider": ["stable"], "horse": ["stable", "sire", "dam"]}[kind]
    return selectors.named(club, kind, words).select_related("club", *related).order_by("name_key", "pk")


def _with_records(subjects: Iterable[Any], scope: str = tallies.RECORD) -> list[Any]:
    pairs = selectors.with_records(subjects, scope)
    for subject, record in pairs:
        subject.record = record
    return [subject for subject, _ in pairs]


def _find(request: HttpRequest, slug: str, kind: str, pk: int) -> Any:
    return get_object_or_404(_subjects(club_of(request, slug), kind), pk=pk)


def _shown(subject: Any) -> Any:
    return _with_records([subject])[0]


def _horses_or_riders(club: Club, kind: str, search: ResidentSearch) -> dict[str, Any]:
    found = _subjects(club, kind, search.q)
    if search.stable is not None:
        found = found.filter(stable=referred(_subjects(club, "stable"), search.stable, "stable"))
    if search.retired is not None:
        found = found.filter(retired=search.retired)
    return search.of(found.filter(ancestor=False) if kind == "horse" else found, _with_records)


@router.get("", response=reads(Page[schemas.Club]))
def list_clubs(request: HttpRequest, paging: Query[Paging], mine: bool = False) -> dict[str, Any]:
    """The public clubs and the caller's own, by name."""
    clubs = _clubs(request)
    return paging.of(clubs.filter(held__isnull=False) if mine else clubs, _with_roles)


@router.get("/{slug}", response=reads(schemas.Club))
def read_club(request: HttpRequest, slug: str) -> Any:
    return _with_roles([get_object_or_404(_clubs(request), pk=club_of(request, slug).pk)])[0]


@router.get("/{slug}/seasons", response=reads(Page[Season]))
def list_seasons(request: HttpRequest, slug: str, paging: Query[Paging]) -> dict[str, Any]:
    """Newest first, so the first is the current one."""
    return paging.of(club_of(request, slug).seasons.reverse())


@router.get("/{slug}/stables", response=reads(Page[Stable]))
def list_stables(request: HttpRequest, slug: str, search: Query[Search]) -> dict[str, Any]:
    return search.of(_subjects(club_of(request, slug), "stable", search.q), _with_records)


@router.post("/{slug}/stables", response=writes(Stable, 201), auth=MEMBER)
def add_stable(request: HttpRequest, slug: str, body: NewStable) -> Status[Any]:
    """Open a stable, which the caller owns."""
    stable = stables.save_stable(actor=actor_of(request), club=club_of(request, slug), values=body.values)
    return Status(201, _shown(stable))


@router.get("/{slug}/stables/{int:id}", response=reads(Stable))
def read_stable(request: HttpRequest, slug: str, id: int) -> Any:
    return _shown(_find(request, slug, "stable", id))


@router.patch("/{slug}/stables/{int:id}", response=writes(Stable), auth=MEMBER)
def change_stable(request: HttpRequest, slug: str, id: int, body: StableChanges) -> Any:
    stable = _find(request, slug, "stable", id)
    return _shown(
        stables.save_stable(actor=actor_of(request), club=stable.club, stable=stable, values=body.values)
    )


@router.get("/{slug}/horses", response=reads(Page[schemas.Horse]))
def list_horses(request: HttpRequest, slug: str, search: Query[ResidentSearch]) -> dict[str, Any]:
    return _horses_or_riders(club_of(request, slug), "horse", search)


@router.post("/{slug}/horses", response=writes(schemas.Horse, 201), auth=MEMBER)
def add_horse(request: HttpRequest, slug: str, body: NewHorse) -> Status[Any]:
    club = club_of(request, slug)
    horse = Horse(club=club, stable=referred(_subjects(club, "stable"), body.stable, "stable"))
    return Status(201, _shown(horses.save_horse(actor=actor_of(request), horse=horse, values=body.values)))


@router.get("/{slug}/horses/{int:id}", response=reads(schemas.Horse))
def read_horse(request: HttpRequest, slug: str, id: int) -> Any:
    return _shown(_find(request, slug, "horse", id))


@router.patch("/{slug}/horses/{int:id}", response=writes(schemas.Horse), auth=MEMBER)
def change_horse(request: HttpRequest, slug: str, id: int, body: HorseChanges) -> Any:
    horse = _find(request, slug, "horse", id)
    return _shown(horses.save_horse(actor=actor_of(request), horse=horse, values=body.values))


@router.get("/{slug}/riders", response=reads(Page[schemas.Rider]))
def list_riders(request: HttpRequest, slug: str, search: Query[ResidentSearch]) -> dict[str, Any]:
    return _horses_or_riders(club_of(request, slug), "rider", search)


@router.post("/{slug}/riders", response=writes(schemas.Rider, 201), auth=MEMBER)
def add_rider(request: HttpRequest, slug: str, body: NewRider) -> Status[Any]:
    club = club_of(request, slug)
    rider = Rider(club=club, stable=referred(_subjects(club, "stable"), body.stable, "stable"))
    return Status(201, _shown(horses.save_rider(actor=actor_of(request), rider=rider, values=body.values)))


@router.get("/{slug}/riders/{int:id}", response=reads(schemas.Rider))
def read_rider(request: HttpRequest, slug: str, id: int) -> Any:
    return _shown(_find(request, slug, "rider", id))


@router.patch("/{slug}/riders/{int:id}", response=writes(schemas.Rider), auth=MEMBER)
def change_rider(request: HttpRequest, slug: str, id: int, body: RiderChanges) -> Any:
    rider = _find(request, slug, "rider", id)
    return _shown(horses.save_rider(actor=actor_of(request), rider=rider, values=body.values))


@router.get("/{slug}/{subject:kind}s/{int:id}/results", response=reads(Page[Result]))
def list_performances(
    request: HttpRequest, slug: str, kind: Kind, id: int, paging: Query[Paging]
) -> dict[str, Any]:
    """A horse's, rider's or stable's results, newest first. Voided ones are among them."""
    return paging.of(selectors.lines_of(_find(request, slug, kind, id)))


@router.get("/{slug}/rankings/{subject:kind}s", response=reads(Page[Ranked]))
def list_ranking(request: HttpRequest, slug: str, kind: Kind, asked: Query[Ranking]) -> dict[str, Any]:
    club = club_of(request, slug)
    if asked.division and asked.division not in divisions(club):
        raise Refused(f"The division is one of: {', '.join(divisions(club))}.")
    if asked.sort == "bonus" and kind != "horse":
        raise Refused("Only horses have a bonus to sort by.")
    if asked.season is not None:
        referred(club.seasons.all(), asked.season, "season")
    scope = tallies.scope(asked.season, *asked.division.split(":"))

    def ranked(ids: Sequence[int]) -> list[Any]:
        subjects = _with_records(selectors.in_order(kind, ids), scope)
        records = [(subject, subject.record) for subject in subjects]
        ranks = selectors.ranks(ranking, records, asked.offset, order=asked.sort, rising=asked.rising)
        for rank, subject in zip(ranks, subjects, strict=True):
            subject.rank = rank
        return subjects

    ranking = selectors.ranking(
        club, kind, scope, order=asked.sort, rising=asked.rising, words=asked.q.strip()
    )
    return asked.of(ranking, ranked)
