"""A steward's change to a result."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, sent
from races.forms.championships import AmendmentForm
from races.models import Race
from races.selectors import cards, fields
from races.services import amending


@club_page(Role.STEWARD)
def amend(request: ClubRequest, pk: int) -> HttpResponse:
    race = get_object_or_404(Race, club=request.club, pk=pk)
    amending.require_result(race)
    form = AmendmentForm(cards.starters(race, fields.field_of(race)), **sent(request))

    def save() -> Race:
        amending.amend(actor=request.actor, race=race, **form.cleaned_data)
        return race

    intro = (
        "The runners that it drops behind move up. Records, bonuses, prize money, points and trophies follow, "
        "but bets stay as the dice settled them. You can take this back."
    )
    return form_page(request, form, save, title=f"Amend the result of {race}", intro=intro, button="Amend it")


@require_POST
@club_page(Role.STEWARD)
def take_back(request: ClubRequest, pk: int, amendment_id: int) -> HttpResponse:
    race = get_object_or_404(Race, club=request.club, pk=pk)
    amending.take_back(actor=request.actor, race=race, amendment_id=amendment_id)
    return redirect(race)
