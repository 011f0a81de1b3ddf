"""Where a race takes its field from, and the host's choice between horses that tie for its last place."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from clubs.models import Role
from clubs.pages import ClubRequest, club_page, form_page, sent, whole_number
from races.forms.championships import QualifyingForm
from races.models import Race
from races.selectors import cards
from races.services import qualifying
from stables.models import Horse


@club_page(Role.HOST)
def take_field(request: ClubRequest, pk: int) -> HttpResponse:
    race = get_object_or_404(cards.races(), club=request.club, pk=pk)
    form = QualifyingForm(race, **sent(request))

    def save() -> Race:
        qualifying.take_field(actor=request.actor, race=race, **form.values)
        return race

    intro = (
        "Horses are entered by themselves as they qualify, and one that withdraws gives way to the next. "
        "Choose nothing, and the race takes entries as usual."
    )
    return form_page(request, form, save, title=f"Who qualifies for {race}", intro=intro)


@require_POST
@club_page(Role.HOST)
def choose(request: ClubRequest, pk: int) -> HttpResponse:
    race = get_object_or_404(cards.races(), club=request.club, pk=pk)
    horse = get_object_or_404(Horse, club=request.club, pk=whole_number(request.POST.get("horse")))
    qualifying.choose(actor=request.actor, race=race, horse=horse)
    return redirect(race)
