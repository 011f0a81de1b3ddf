"""Entering a horse from its own page, and withdrawing it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from clubs.models import Role
from clubs.pages import ClubRequest, club_page, whole_number
from races.services import entries
from stables.models import Rider
from stables.selectors import records


@require_POST
@club_page(Role.OWNER)
def enter(request: ClubRequest, pk: int, race_id: int) -> HttpResponse:
    horse = records.subject_or_404(request.club, "horse", pk)
    race = get_object_or_404(request.club.races, pk=race_id)
    rider_id = whole_number(request.POST.get("rider"))
    rider = get_object_or_404(Rider, club=request.club, pk=rider_id) if rider_id else None
    entries.enter(actor=request.actor, race=race, horse=horse, rider=rider)
    messages.success(request, f"{horse} is entered in {race}.")
    return redirect(horse)


@require_POST
@club_page(Role.OWNER)
def withdraw(request: ClubRequest, pk: int, race_id: int) -> HttpResponse:
    horse = records.subject_or_404(request.club, "horse", pk)
    entry = get_object_or_404(horse.entries, race=race_id)
    entries.withdraw(actor=request.actor, entry=entry)
    messages.success(request, f"{horse} is withdrawn from {entry.race}.")
    return redirect(horse)
