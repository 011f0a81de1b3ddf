"""A club's championships: their standings, their races, and making heats."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from clubs.models import Role
from clubs.pages import (
    PAGE_SIZE,
    ClubRequest,
    Page,
    add_refusal,
    club_page,
    form_page,
    page_of,
    sent,
    whole_number,
)
from dice.errors import Refused
from races.forms.cards import RaceForm
from races.forms.championships import ChampionshipForm, DrawForm
from races.models import Championship, Race
from races.selectors import cards, championships, honours
from races.selectors.standings_chart import LINES, chart
from races.services.championships import delete_championship, save_championship
from races.services.heats import add_heats
from races.systems import RACING_SYSTEMS
from stables.sheets import exporting
from stables.views.exports import TYPES, download


def _championship(request: ClubRequest, pk: int) -> Championship:
    return get_object_or_404(championships.of_club(request.club), pk=pk)


@require_safe
@club_page()
def hall(request: ClubRequest) -> HttpResponse:
    """The championships, and the hall of fame. One pager turns the pages of both."""
    club = request.club
    listed = page_of(request, championships.of_club(club).prefetch_related("titles__horse"))
    titles, stakes = page_of(request, honours.titles(club)), page_of(request, honours.stakes_wins(club))
    shelves = {
        "Champions": honours.for_titles(titles.rows),
        "Leaders of a season": honours.for_seasons(club) if listed.number == 1 else [],
        "Stakes winners": honours.for_stakes(stakes.rows),
    }
    context = {
        "championships": listed.rows,
        "shelves": {title: trophies for title, trophies in shelves.items() if trophies},
        "page": Page((), listed.number, listed.more or titles.more or stakes.more),
    }
    return render(request, "races/hall.html", context)


@require_safe
@club_page()
def show(request: ClubRequest, pk: int) -> HttpResponse:
    table = championships.Table(championship := _championship(request, pk))
    number = max(whole_number(request.GET.get("page"), 1), 1)
    rows = table.rows(part=slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE))
    context = {
        "championship": championship,
        "table": table,
        "rows": [(*row, table.cells(row.standing)) for row in rows],
        "page": Page(rows, number, len(table.horses) > number * PAGE_SIZE),
        "columns": [(leg + 1, table.races[leg]) for leg in table.scored],
        "stables": table.rows("stable", slice(10)),
        "chart": chart(table, table.rows(part=slice(LINES))),
        "races": [
            (race, winners, table.doubles[race.pk]) for race, winners in cards.with_winners(table.races)
        ],
        "titles": honours.titles(request.club).filter(championship=championship),
        "systems": [system for system in RACING_SYSTEMS.values() if request.club.plays(system.key)],
    }
    return render(request, "races/championship.html", context)


@club_page(Role.HOST)
def edit(request: ClubRequest, pk: int | None = None) -> HttpResponse:
    club, stored = request.club, _championship(request, pk) if pk else None
    if stored and "delete" in request.POST:
        delete_championship(actor=request.actor, championship=stored)
        return redirect("championships", club.slug)
    form = ChampionshipForm(stored or Championship(club=club), **sent(request))
    return form_page(
        request,
        form,
        lambda: save_championship(
            actor=request.actor, club=club, championship=stored, values=form.values, legs=form.legs
        ),
        "races/championship_form.html",
        editing=stored is not None,
        championship=stored,
    )


@require_POST
@club_page(Role.HOST)
def crown(request: ClubRequest, pk: int) -> HttpResponse:
    stored = _championship(request, pk)
    return redirect(
        save_championship(
            actor=request.actor, club=request.club, championship=stored, values={"complete": True}
        )
    )


@club_page(Role.HOST)
def heats(request: ClubRequest, pk: int, system: str) -> HttpResponse:
    if system not in RACING_SYSTEMS:
        raise Http404
    championship, race = _championship(request, pk), Race(club=request.club, system=system)
    draw, form = DrawForm(request.club, **sent(request)), RaceForm(race, **sent(request))
    name = form.fields["name"]
    name.label, name.help_text, name.widget.attrs["autofocus"] = "Name of the final", "", False
    if all([draw.is_valid(), form.is_valid()]):
        try:
            final = add_heats(
                actor=request.actor,
                championship=championship,
                system=system,
                values=form.values,
                **draw.values,
            )
        except (Refused, ValidationError) as error:
            add_refusal(form if getattr(error, "field", None) in form.fields else draw, error)
        else:
            messages.success(request, f"The heats are drawn. {final} fills by itself as they are run.")
            return redirect(championship)
    context = {
        "championship": championship,
        "draw": draw,
        "ticked": [whole_number(pk) for pk in request.POST.getlist("horses")],
        "form": form,
        "race": race,
        "system": form.system,
    }
    return render(request, "races/heats.html", context, status=422 if draw.is_bound else 200)


@require_safe
@club_page()
def export(request: ClubRequest, pk: int, file_format: str) -> HttpResponseBase:
    if file_format not in TYPES:
        raise Http404
    of = "stable" if request.GET.get("of") == "stable" else "horse"
    rows = championships.Table(_championship(request, pk)).sheet(of)
    content = b"".join(exporting.as_file(rows, "standings", file_format))
    return download(content, f"{request.club.slug}-{of}-standings", file_format)
