"""The forms and buttons with which owners look after their stables."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, sent
from dice.errors import Refused
from stables import access
from stables.forms.horses import HorseForm, HorseOrRiderForm, OfferForm, SeasonForm, StableForm
from stables.looks import look_for
from stables.models import Horse, Injury, Rider, Stable
from stables.selectors import records
from stables.services import horses, seasons, stables


@club_page(Role.OWNER)
def edit_stable(request: ClubRequest, pk: int | None = None) -> HttpResponse:
    stable = records.subject_or_404(request.club, "stable", pk) if pk else None
    if stable:
        access.require_keeper(request.actor, stable)
    initial = {} if stable else stables.free_silks(request.club)
    steward = bool(stable) and request.role == Role.STEWARD
    form = StableForm(request.club, steward=steward, instance=stable, initial=initial, **sent(request))
    return form_page(
        request,
        form,
        lambda: stables.save_stable(
            actor=request.actor, club=request.club, stable=stable, values=form.cleaned_data
        ),
        "stables/stable_form.html",
        editing=bool(stable),
        look=look_for("") | {name: form[name].value() for name in ("silk", "pattern", "trim", "cap")},
    )


@club_page(Role.OWNER)
def add_horse_or_rider(request: ClubRequest, pk: int, kind: str) -> HttpResponse:
    stable: Stable = records.subject_or_404(request.club, "stable", pk)
    return _horse_or_rider_form(
        request, (Horse if kind == "horse" else Rider)(club=request.club, stable=stable)
    )


@club_page(Role.OWNER)
def edit_horse_or_rider(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    return _horse_or_rider_form(request, records.subject_or_404(request.club, kind, pk))


def _horse_or_rider_form(request: ClubRequest, horse_or_rider: Horse | Rider) -> HttpResponse:
    access.require_keeper(request.actor, horse_or_rider.stable)
    form = (
        HorseForm(horse_or_rider, **sent(request))
        if isinstance(horse_or_rider, Horse)
        else HorseOrRiderForm(horse_or_rider, **sent(request))
    )
    new = horse_or_rider.pk is None

    def save() -> Any:
        saved = horses.save_with_picture(
            actor=request.actor,
            horse_or_rider=horse_or_rider,
            values=form.values,
            webp=form.cleaned_data["upload"],
            no_picture=form.cleaned_data.get("no_picture", False),
        )
        if "another" in request.POST:
            messages.success(request, f"{saved} is in the stable.")
            return request.path
        return saved

    return form_page(
        request,
        form,
        save,
        "stables/horse_or_rider_form.html",
        editing=not new,
        horse_or_rider=horse_or_rider,
        new=new,
    )


@require_POST
@club_page(Role.OWNER)
def retire(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    horse_or_rider = records.subject_or_404(request.club, kind, pk)
    horses.retire(actor=request.actor, horse_or_rider=horse_or_rider, retired="return" not in request.POST)
    return redirect(horse_or_rider)


@require_POST
@club_page(Role.OWNER)
def delete(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    horse_or_rider = records.subject_or_404(request.club, kind, pk)
    horses.delete(actor=request.actor, horse_or_rider=horse_or_rider)
    messages.success(request, f"{horse_or_rider} has been deleted.")
    return redirect(horse_or_rider.stable)


@club_page(Role.OWNER)
def offer(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    horse_or_rider = records.subject_or_404(request.club, kind, pk)
    if "cancel" in request.POST and not horse_or_rider.offered_to_id:
        raise Refused(f"{horse_or_rider} is no longer on offer, and is in {horse_or_rider.stable}.")
    access.require_keeper(request.actor, horse_or_rider.stable)
    if "cancel" in request.POST:
        horses.offer(actor=request.actor, horse_or_rider=horse_or_rider, to=None)
        return redirect(horse_or_rider)
    form = OfferForm(horse_or_rider, **sent(request))

    def save() -> Any:
        horses.offer(actor=request.actor, horse_or_rider=horse_or_rider, to=form.cleaned_data["to"])
        return horse_or_rider

    return form_page(request, form, save, title=f"Transfer {horse_or_rider}", button="Make the offer")


@require_POST
@club_page(Role.OWNER)
def answer_offer(request: ClubRequest, kind: str, pk: int) -> HttpResponse:
    horse_or_rider = records.subject_or_404(request.club, kind, pk)
    horses.answer_offer(actor=request.actor, horse_or_rider=horse_or_rider, accept="accept" in request.POST)
    return redirect(horse_or_rider)


@require_POST
@club_page(Role.OWNER)
def heal(request: ClubRequest, kind: str, pk: int, injury_id: int) -> HttpResponse:
    horse_or_rider = records.subject_or_404(request.club, kind, pk)
    horses.heal(actor=request.actor, injury=get_object_or_404(Injury, pk=injury_id, **{kind: horse_or_rider}))
    return redirect(horse_or_rider)


@require_POST
@club_page(Role.HOST)
def decide_bonus(request: ClubRequest, pk: int) -> HttpResponse:
    horse = records.subject_or_404(request.club, "horse", pk)
    try:
        seen = int(request.POST.get("seen", "")[:9])
    except ValueError as error:
        raise Refused("Say which bonus you are deciding on.") from error
    horses.decide_bonus(actor=request.actor, horse=horse, seen=seen, approve="approve" in request.POST)
    return redirect(request.club if "to_club" in request.POST else horse)


@club_page(Role.STEWARD)
def open_season(request: ClubRequest) -> HttpResponse:
    form = SeasonForm(**sent(request))

    def save() -> Any:
        season = seasons.open_season(actor=request.actor, club=request.club, **form.cleaned_data)
        messages.success(request, f"{season} is open.")
        return request.club

    intro = "Results from now on count towards the new season. Earlier seasons keep their rankings."
    return form_page(request, form, save, title="Open a new season", intro=intro, button="Open the season")
