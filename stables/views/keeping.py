"""The forms and buttons with which owners keep their stables."""

import random
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, sent
from dice.errors import Refused
from stables import history, keeping, selectors
from stables.forms.keeping import HorseForm, OfferForm, ResidentForm, SeasonForm, StableForm
from stables.looks import look_for, random_silks
from stables.models import Horse, Injury, Rider, Stable


@club_page(Role.OWNER)
def edit_stable(request: ClubRequest, pk: int | None = None) -> HttpResponse:
    stable = selectors.subject_or_404(request.club, "stable", pk) if pk else None
    if stable:
        keeping.require_keeper(request.user, stable)
    initial = {} if stable else random_silks(random.SystemRandom())
    steward = bool(stable) and request.role == Role.STEWARD
    form = StableForm(request.club, steward=steward, instance=stable, initial=initial, **sent(request))
    return form_page(
        request,
        form,
        lambda: keeping.save_stable(
            by=request.user, club=request.club, stable=stable, values=form.cleaned_data
        ),
        "stables/stable_form.html",
        editing=bool(stable),
        look=look_for("") | {name: form[name].value() for name in ("silk", "pattern", "trim", "cap")},
    )


@club_page(Role.OWNER)
def add_resident(request: ClubRequest, pk: int, kind: str) -> HttpResponse:
    stable: Stable = selectors.subject_or_404(request.club, "stable", pk)
    return _resident_form(request, (Horse if kind == "horse" else Rider)(club=request.club, stable=stable))


@club_page(Role.OWNER)
def edit_resident(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    return _resident_form(request, selectors.subject_or_404(request.club, kind, pk))


def _resident_form(request: ClubRequest, resident: Horse | Rider) -> HttpResponse:
    keeping.require_keeper(request.user, resident.stable)
    form = (
        HorseForm(resident, **sent(request))
        if isinstance(resident, Horse)
        else ResidentForm(resident, **sent(request))
    )
    new = resident.pk is None

    @transaction.atomic
    def save() -> Any:
        saved: Horse | Rider
        if isinstance(resident, Horse):
            saved = keeping.save_horse(by=request.user, horse=resident, values=form.values)
        else:
            saved = keeping.save_rider(by=request.user, rider=resident, values=form.values)
        if form.cleaned_data["upload"] or form.cleaned_data.get("no_picture"):
            keeping.set_picture(by=request.user, resident=saved, upload=form.cleaned_data["upload"])
        if "another" in request.POST:
            messages.success(request, f"{saved} is in the stable.")
            return request.path
        return saved

    return form_page(
        request, form, save, "stables/resident_form.html", editing=not new, resident=resident, new=new
    )


@require_POST
@club_page(Role.OWNER)
def retire(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    resident = selectors.subject_or_404(request.club, kind, pk)
    keeping.retire(by=request.user, resident=resident, retired="return" not in request.POST)
    return redirect(resident)


@require_POST
@club_page(Role.OWNER)
def delete(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    resident = selectors.subject_or_404(request.club, kind, pk)
    keeping.delete(by=request.user, resident=resident)
    messages.success(request, f"{resident} has been deleted.")
    return redirect(resident.stable)


@club_page(Role.OWNER)
def offer(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    resident = selectors.subject_or_404(request.club, kind, pk)
    keeping.require_keeper(request.user, resident.stable)
    if "cancel" in request.POST:
        keeping.offer(by=request.user, resident=resident, to=None)
        return redirect(resident)
    form = OfferForm(resident, **sent(request))

    def save() -> Any:
        keeping.offer(by=request.user, resident=resident, to=form.cleaned_data["to"])
        return resident

    return form_page(request, form, save, title=f"Transfer {resident}", button="Make the offer")


@require_POST
@club_page(Role.OWNER)
def answer_offer(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    resident = selectors.subject_or_404(request.club, kind, pk)
    keeping.answer_offer(by=request.user, resident=resident, accept="accept" in request.POST)
    return redirect(resident)


@require_POST
@club_page(Role.OWNER)
def heal(request: ClubRequest, kind: str, pk: int, injury_id: int) -> HttpResponse:
    resident = selectors.subject_or_404(request.club, kind, pk)
    keeping.heal(by=request.user, injury=get_object_or_404(Injury, pk=injury_id, **{kind: resident}))
    return redirect(resident)


@require_POST
@club_page(Role.HOST)
def decide_bonus(request: ClubRequest, pk: int) -> HttpResponse:
    horse = selectors.subject_or_404(request.club, "horse", pk)
    try:
        seen = int(request.POST.get("seen", "")[:9])
    except ValueError as error:
        raise Refused("Say which bonus you are deciding on.") from error
    history.decide_bonus(by=request.user, horse=horse, seen=seen, approve="approve" in request.POST)
    return redirect(request.club if "to_club" in request.POST else horse)


@club_page(Role.STEWARD)
def open_season(request: ClubRequest) -> HttpResponse:
    form = SeasonForm(**sent(request))

    def save() -> Any:
        season = history.open_season(by=request.user, club=request.club, **form.cleaned_data)
        messages.success(request, f"{season} is open.")
        return request.club

    intro = "Results from now on count towards the new season. Earlier seasons keep their rankings."
    return form_page(request, form, save, title="Open a new season", intro=intro, button="Open the season")
