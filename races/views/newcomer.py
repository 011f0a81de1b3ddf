"""A new horse, entered from a card's room or from an invitation."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from clubs.access import Actor, role_of
from clubs.pages import form_page, sent
from live.models import Room
from races.forms.newcomer import FirstHorseForm
from races.models import Card
from races.selectors.entering import open_races
from races.services.newcomers import enter_new_horse


@login_required
def first_horse(request: HttpRequest, room_id: str) -> HttpResponse:
    card, actor = get_object_or_404(Card, room=room_id), Actor.of(request)
    key = request.POST.get("key", "").replace("\0", "")
    invitation = card.club.invitations.filter(token=key).first()
    if not (invitation or role_of(actor, card.club_id)):
        raise PermissionDenied("This is for the club's members. Ask its steward for an invitation link.")
    form = FirstHorseForm(open_races(card), str(actor.user), **sent(request))

    def save() -> Room:
        typed = form.cleaned_data
        species = "" if typed["shape"] == "horse" else typed["shape"]
        entry = enter_new_horse(
            actor=actor,
            race=form.races[typed["race"]],
            horse={
                "name": typed["name"],
                "species": species,
                "shape": typed["shape"],
                **form.values_of("horse"),
            },
            rider=form.values_of("rider"),
            invitation=key if invitation else "",
        )
        if invitation:
            request.session.pop("invitation", None)
        waits = "" if entry.status == "accepted" else " A host will look at its stats."
        messages.success(request, f"{entry.horse} is entered in {entry.race}.{waits}")
        return card.room

    return form_page(request, form, save, "races/first_horse.html", card=card, invitation=invitation)
