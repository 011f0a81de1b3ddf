"""The course designer and the house rules, which are parts of a quick race's form and a club race's."""

from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from clubs.access import Actor, require
from clubs.models import Club, Role
from clubs.pages import confirmed, needs_no_receipt, whole_number
from dice.errors import Refused
from live.errors import Unconfirmed
from live.views import cookies
from races.forms.grid import grid
from races.forms.quick import OptionsForm
from races.models import Course, Race
from races.selectors import fields
from races.selectors.courses import GUEST_COOKIE, guest_id, keeper_of, options_kept, saved_by
from races.services import courses
from races.systems import RACING_SYSTEMS
from races.systems.base import AnyRacingSystem


def _system(key: str) -> AnyRacingSystem:
    if key not in RACING_SYSTEMS:
        raise Http404
    return RACING_SYSTEMS[key]


@require_POST
def designer(request: HttpRequest, key: str) -> HttpResponse:
    """Redraw the course or the house rules, after loading, saving or forgetting some if that was asked."""
    system = _system(key)
    kind = Course.Kind.RULES if request.POST.get("kind") == Course.Kind.RULES else Course.Kind.COURSE
    keys, keeper = options_kept(system, kind), keeper_of(request)
    form, saved = OptionsForm(system, request.POST, only=keys), saved_by(keeper, system, kind)
    chosen = saved.filter(pk=whole_number(request.POST.get(kind))).first()
    context: dict[str, Any] = {}
    match request.POST.get("design"):
        case "load" if chosen:
            form = OptionsForm(system, initial=chosen.options, only=keys)
        case "standard":
            form = OptionsForm(system, only=keys)
        case "club":
            club = get_object_or_404(Club, pk=whole_number(request.POST.get("club")))
            require(Actor.of(request), club.pk, Role.HOST)
            form = OptionsForm(system, initial=club.house_rules, only=keys)
        case "forget" if chosen:
            courses.forget(keeper=keeper, course=chosen)
        case "save" if form.is_valid():
            try:
                chosen = courses.save(
                    keeper=keeper,
                    system=system,
                    kind=kind,
                    name=request.POST.get(f"{kind}_name", ""),
                    options=form.options,
                    replace=confirmed(request),
                )
            except Unconfirmed:
                raise
            except Refused as refusal:
                context["refusal"] = refusal
    context |= {"form": form, "system": system, "saved": saved, "chosen": chosen}
    response = render(request, f"races/designer.html#{kind}", context)
    if chosen and not request.user.is_authenticated:
        cookies.keep(response, request, GUEST_COOKIE, guest_id(request))
    return response


@needs_no_receipt
@require_POST
def advice(request: HttpRequest, key: str) -> HttpResponse:
    """Chances and warnings for the form as it stands. A form that is not yet valid gets none."""
    system = _system(key)
    form, field = OptionsForm(system, request.POST), []
    if race_id := whole_number(request.POST.get("race")):
        race = get_object_or_404(Race, pk=race_id, system=key)
        require(Actor.of(request), race.club_id, Role.HOST)
        entered = [
            entry
            for entry in fields.field_of(race)
            if not entry.scratched and not fields.objection(race, entry, 0)
        ]
        field = fields.entry_figures(race, entered)
    elif (rows := grid(system, request.POST)).is_valid():
        field = [row.entry for row in rows if row.cleaned_data.get("name")]
    context: Any = {}
    if form.is_valid():
        with suppress(Refused):
            context = system.advice_on(form.options, field)
    return render(request, "races/parts.html#advice", context)
