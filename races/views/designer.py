"""The course designer, which is a part of the quick race's form and of a card's race form."""

from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from clubs.models import Role
from clubs.pages import confirmed, harmless, whole_number
from clubs.roles import require
from dice.errors import Refused
from live.errors import Unconfirmed
from races import courses
from races.cards import entries, running
from races.forms.grid import grid
from races.forms.quick import OptionsForm
from races.models import Race
from races.systems import DISCIPLINES
from races.systems.discipline import Discipline


def _discipline(system: str) -> Discipline:
    if system not in DISCIPLINES:
        raise Http404
    return DISCIPLINES[system]


@require_POST
def designer(request: HttpRequest, system: str) -> HttpResponse:
    """Redraw the designer, after loading, saving or forgetting a course if that was asked."""
    discipline = _discipline(system)
    form, keeper = OptionsForm(discipline, request.POST), courses.keeper(request)
    saved = courses.saved(keeper, discipline)
    chosen = saved.filter(pk=whole_number(request.POST.get("course"))).first()
    context: dict[str, Any] = {}
    match request.POST.get("design"):
        case "load" if chosen:
            form = OptionsForm(discipline, initial=chosen.options)
        case "forget" if chosen:
            chosen.delete()
        case "save" if form.is_valid():
            try:
                chosen = courses.save(
                    keeper=keeper,
                    discipline=discipline,
                    name=request.POST.get("course_name", ""),
                    options=form.options,
                    replace=confirmed(request),
                )
            except Unconfirmed:
                raise
            except Refused as refusal:
                context["refusal"] = refusal
    return render(
        request,
        "races/designer.html#designer",
        {"form": form, "discipline": discipline, "saved": saved, "chosen": chosen, **context},
    )


@harmless
@require_POST
def advice(request: HttpRequest, system: str) -> HttpResponse:
    """Chances and warnings for the form as it stands. A form that is not yet valid gets none."""
    discipline = _discipline(system)
    form, field = OptionsForm(discipline, request.POST), []
    if race_id := whole_number(request.POST.get("race")):
        race = get_object_or_404(Race, pk=race_id, system=system)
        require(request.user, race.club_id, Role.HOST)
        entered = [
            entry
            for entry in entries.field_of(race)
            if not entry.scratched and not entries.objection(race, entry, 0)
        ]
        field = running.entry_figures(race, entered)
    elif (rows := grid(discipline, request.POST)).is_valid():
        field = [row.entry for row in rows if row.cleaned_data.get("name")]
    context: Any = {}
    if form.is_valid():
        with suppress(Refused):
            context = discipline.study(form.options, field)
    return render(request, "races/parts.html#advice", context)
