"""Rankings, and the club's directory of horses, riders and stables."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from clubs.pages import ClubRequest, club_page, page_of, whole_number
from stables import tallies
from stables.divisions import divisions
from stables.models.results import ORDERS
from stables.selectors import records as selectors


def _kind(request: ClubRequest) -> str:
    return kind if (kind := request.GET.get("kind", "")) in selectors.MODELS else "horse"


def _template(request: ClubRequest, name: str) -> str:
    return f"{name}#results" if request.headers.get("HX-Target") == "results" else name


@require_safe
@vary_on_headers("HX-Target")
@club_page()
def rankings(request: ClubRequest) -> HttpResponse:
    club, kind, asked = request.club, _kind(request), request.GET
    offered = divisions(club)
    division = asked.get("division", "") if asked.get("division") in offered else ""
    season = whole_number(asked.get("season"))
    orders = [*ORDERS, "bonus"] if kind == "horse" and club.plays("race-day") else list(ORDERS)
    sort = asked.get("sort", "") if asked.get("sort", "").removeprefix("rising-") in orders else "wins"
    order, words = sort.removeprefix("rising-"), asked.get("q", "").strip()

    scope = tallies.scope(season, *division.split(":"))
    ranking = selectors.ranking(club, kind, scope, order=order, rising=sort != order, words=words)
    page = page_of(request, ranking)
    records = selectors.with_records(selectors.in_order(kind, page.rows), scope)
    ranks = selectors.ranks(ranking, records, page.offset, order=order, rising=sort != order)
    context = {
        "kind": kind,
        "kinds": list(selectors.MODELS),
        "seasons": club.seasons.reverse(),
        "season": season,
        "divisions": offered,
        "division": division,
        "orders": orders,
        "sort": sort,
        "order": order,
        "phone_column": order if order in ("rate", "bonus") else "earnings",
        "words": words,
        "page": page,
        "rows": [(*row, rank) for row, rank in zip(records, ranks, strict=True)],
    }
    return render(request, _template(request, "stables/rankings.html"), context)


@require_safe
@vary_on_headers("HX-Target")
@club_page()
def directory(request: ClubRequest) -> HttpResponse:
    kind = request.GET.get("kind", "") if request.GET.get("kind") in selectors.MODELS else "stable"
    words = request.GET.get("q", "").strip()
    found = selectors.named(request.club, kind, words).select_related(
        "club", "owner" if kind == "stable" else "stable"
    )
    page = page_of(request, (found.filter(ancestor=False) if kind == "horse" else found).order_by("name_key"))
    context = {
        "kind": kind,
        "kinds": ["stable", "horse", "rider"],
        "words": words,
        "page": page,
        "rows": selectors.with_records(page.rows),
    }
    return render(request, _template(request, "stables/directory.html"), context)
