"""A club's cards."""

from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from clubs.links import link_to
from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, page_of, sent
from races.forms.cards import CardForm, seen_entries
from races.selectors import cards as selectors
from races.selectors import fields
from races.selectors.cards import asking_for_a_bonus, awaiting_host, short_fields, with_winners
from races.services import automatic_cards, entries, programme
from races.systems import RACING_SYSTEMS


@require_safe
@club_page()
def cards(request: ClubRequest) -> HttpResponse:
    return render(
        request, "races/cards.html", {"page": page_of(request, request.club.cards.order_by("-post_time"))}
    )


@require_safe
@club_page()
def card(request: ClubRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(request.club.cards, pk=pk)
    races = with_winners(selectors.programme(shown))
    hosting = request.role >= Role.HOST
    pending = awaiting_host(shown) if hosting else []
    context = {
        "card": shown,
        "races": races,
        "next": next((race for race, _ in races if not race.game_id), None),
        "unfinished": any(race.status in ("upcoming", "live") for race, _ in races),
        "systems": [system for key, system in RACING_SYSTEMS.items() if request.club.plays(key)],
        "link": link_to(request, shown.follow_url),
        "short": short_fields(race for race, _ in races) if hosting else [],
        "asking": asking_for_a_bonus(shown) if hosting else [],
        "pending": [
            (
                entry,
                RACING_SYSTEMS[entry.race.system].figures_line(*fields.entry_figures(entry.race, [entry])),
            )
            for entry in pending
        ],
    }
    return render(request, "races/card.html", context)


@require_POST
@club_page(Role.HOST)
def accept(request: ClubRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(request.club.cards, pk=pk)
    entries.accept_on_card(actor=request.actor, card=shown, seen=seen_entries(request.POST.get("seen", "")))
    return redirect(shown)


@require_POST
@club_page(Role.HOST)
def fill(request: ClubRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(request.club.cards, pk=pk)
    entries.fill_card(actor=request.actor, card=shown)
    return redirect(shown)


@club_page(Role.HOST)
def edit(request: ClubRequest, pk: int | None = None) -> HttpResponse:
    shown = get_object_or_404(request.club.cards, pk=pk) if pk else None
    form = CardForm(shown, (timezone.now() + timedelta(hours=1)).replace(minute=0), **sent(request))

    def save() -> Any:
        if shown:
            return automatic_cards.edit(actor=request.actor, card=shown, values=form.values)
        return programme.save_card(actor=request.actor, club=request.club, values=form.values)

    return form_page(
        request,
        form,
        save,
        editing=bool(shown),
        title="Edit the race night" if shown else "Schedule a race night",
        button="Save the race night",
    )


@require_POST
@club_page(Role.HOST)
def toggle_entries(request: ClubRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(request.club.cards, pk=pk)
    return redirect(
        programme.save_card(
            actor=request.actor,
            club=request.club,
            card=shown,
            values={"entries_open": "open" in request.POST},
        )
    )


@require_POST
@club_page(Role.HOST)
def switch(request: ClubRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(request.club.cards, pk=pk)
    automatic_cards.switch(actor=request.actor, card=shown, on="on" in request.POST)
    return redirect(shown)


@require_POST
@club_page(Role.HOST)
def copy(request: ClubRequest, pk: int) -> HttpResponse:
    copied = programme.copy_card(actor=request.actor, card=get_object_or_404(request.club.cards, pk=pk))
    messages.success(request, "Here is the copy, with entries open.")
    return redirect(copied)


@require_POST
@club_page(Role.HOST)
def delete(request: ClubRequest, pk: int) -> HttpResponse:
    programme.delete_card(actor=request.actor, card=get_object_or_404(request.club.cards, pk=pk))
    return redirect("cards", request.club.slug)
