"""A club's corral."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from busting import selectors
from busting.forms import BroncForm, MountForm
from busting.models import Attempt, Bronc
from busting.rules.ride import THROWN
from busting.services import health, rides
from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, page_of, sent
from live.views.panel import number
from live.views.void import void_page


def _bronc(request: ClubRequest, pk: int) -> Bronc:
    return get_object_or_404(request.club.broncs, horse=pk)


@require_safe
@club_page()
def corral(request: ClubRequest) -> HttpResponse:
    # Never by Strength: even the order would tell.
    broncs = request.club.broncs.filter(horse__unbroken=True, horse__retired=False).order_by(
        "horse__name_key", "pk"
    )
    counted = broncs.annotate(
        tried=Count("attempts"),
        threw=Count("attempts__rider", filter=Q(attempts__outcome=THROWN), distinct=True),
    )
    context = {
        "page": page_of(request, counted.select_related("horse__club", "horse__stable")),
        "attempts": Attempt.objects.filter(bronc__club=request.club).select_related("bronc__horse", "rider")[
            :15
        ],
        "hurt": selectors.hurt_in(request.club),
    }
    return render(request, "busting/club_corral.html", context)


@require_safe
@club_page()
def attempts(request: ClubRequest, pk: int) -> HttpResponse:
    bronc = _bronc(request, pk)
    page = page_of(request, bronc.attempts.ridden().select_related("bronc__horse", "rider"))
    return render(request, "busting/parts.html#attempt_pages", {"subject": bronc.horse, "attempts": page})


@club_page(Role.HOST)
def add(request: ClubRequest) -> HttpResponse:
    form = BroncForm(**sent(request))

    def save() -> Any:
        values = dict(form.cleaned_data)
        strength, price = values.pop("strength"), values.pop("price") or 0
        return rides.add_bronc(
            actor=request.actor, club=request.club, values=values, strength=strength, price=price
        ).horse

    return form_page(request, form, save, title="Bring in a bronc", button="Put it in the corral")


@club_page(Role.HOST)
def mount(request: ClubRequest, pk: int) -> HttpResponse:
    bronc, form = _bronc(request, pk), MountForm(request.club, **sent(request))

    def save() -> Any:
        rider = form.cleaned_data["rider"]
        destination = form.cleaned_data["destination"] or rider.stable
        return rides.mount(
            actor=request.actor,
            bronc=bronc,
            rider=rider,
            destination=destination,
            options=form.options,
            sealed=form.cleaned_data["dice"],
        )

    return form_page(request, form, save, title=f"Ride {bronc}", button="Mount up")


@club_page(Role.STEWARD)
def void(request: ClubRequest, game_id: str) -> HttpResponse:
    attempt = get_object_or_404(Attempt, bronc__club=request.club, game=game_id)
    effect = "Any wound from it goes, and a horse that it broke is unbroken again."
    return void_page(request, game_id, title=str(attempt), effect=effect, back_to=attempt.bronc.horse)


@require_POST
@club_page(Role.HOST)
def set_price(request: ClubRequest, pk: int) -> HttpResponse:
    bronc = _bronc(request, pk)
    rides.set_price(actor=request.actor, bronc=bronc, price=number(request, "price"))
    return redirect(bronc.horse)


@require_POST
@club_page(Role.HOST)
def reveal(request: ClubRequest, pk: int) -> HttpResponse:
    bronc = _bronc(request, pk)
    rides.reveal_bronc(actor=request.actor, bronc=bronc)
    return redirect(bronc.horse)


@require_POST
@club_page(Role.HOST)
def pass_time(request: ClubRequest) -> HttpResponse:
    health.pass_time(actor=request.actor, club=request.club, minutes=number(request, "minutes"))
    messages.success(request, "Time has passed.")
    return redirect("corral", request.club.slug)
