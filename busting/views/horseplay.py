"""The horseplay page: standalone, where nothing is kept, or for one of a club's horses."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from busting.forms import InjuryForm, LoadForm, TrialForm
from busting.rules.horseplay import Load
from busting.services import horseplay
from clubs import stale_forms
from clubs.access import Actor
from clubs.models import Role
from clubs.pages import ClubRequest, add_refusal, club_page, form_page, needs_no_receipt, sent
from dice.errors import Refused
from stables import access
from stables.models import Horse


def _horse(request: ClubRequest, pk: int) -> Horse:
    horse = get_object_or_404(Horse.objects.select_related("club", "stable"), club=request.club, pk=pk)
    if request.role < Role.HOST:
        access.require_keeper(request.actor, horse.stable)
    return horse


@needs_no_receipt
def standalone(request: HttpRequest) -> HttpResponse:
    return _page(request, None)


@club_page(Role.OWNER)
def for_horse(request: ClubRequest, pk: int) -> HttpResponse:
    return _page(request, _horse(request, pk))


def _page(request: HttpRequest, horse: Horse | None) -> HttpResponse:
    """Each form comes here and gets its own part back: `chance` before a roll, `roll`, or `load`."""
    data = request.GET if request.GET.get("do") == "chance" else request.POST
    do = data.get("do")
    trial_form = TrialForm(horse, data=data if do in ("chance", "roll") else None)
    load_form = LoadForm(horse, data=request.POST if do == "load" else None)
    context: dict[str, Any] = {"horse": horse, "trial_form": trial_form, "load_form": load_form}
    if horse:
        context["seen"] = stale_forms.merge(load_form)
    try:
        if trial_form.is_valid():
            context["trial"] = trial = trial_form.trial()
            if do == "roll":
                die = trial_form.cleaned_data["die"]
                context["save"] = save = (
                    horseplay.resolve(actor=Actor.of(request), trial=trial, die=die)
                    if horse
                    else trial.roll(die)
                )
                context["told"] = trial.told(save)
                # The die has been used, and the next press is another roll.
                context["trial_form"] = TrialForm(horse, initial=trial_form.cleaned_data | {"die": None})
        elif load_form.is_valid():
            context["load"] = load = load_form.load()
            if horse:
                horseplay.set_load(actor=Actor.of(request), horse=horse, load=load)
    except Refused as refusal:
        add_refusal(load_form if do == "load" else trial_form, refusal)
    if horse and not load_form.is_bound:
        with suppress(ValueError):  # The horse's burden may have been lowered since.
            context["load"] = Load(**load_form.initial)
    part = (
        {"chance": "#chance", "roll": "#trial", "load": "#load"}.get(do or "", "")
        if "HX-Request" in request.headers
        else ""
    )
    return render(request, f"busting/horseplay.html{part}", context)


@require_POST
@club_page(Role.OWNER)
def fetch(request: ClubRequest, pk: int) -> HttpResponse:
    horse = _horse(request, pk)
    horseplay.fetch(actor=request.actor, horse=horse)
    return redirect(horse)


@club_page(Role.OWNER)
def injure(request: ClubRequest, pk: int) -> HttpResponse:
    horse = _horse(request, pk)
    form = InjuryForm(instance=horse.injuries.model(horse=horse), **sent(request))

    def save() -> Any:
        horseplay.injure(actor=request.actor, horse=horse, **form.cleaned_data)
        messages.info(request, "A horse that is hurt may spook. You can roll for that under Horseplay.")
        return horse

    return form_page(request, form, save, title=f"An injury to {horse}", button="Record it")
