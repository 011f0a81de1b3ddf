"""Quick rides, and the referee's buttons on any ride."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from busting.forms import QuickRideForm
from busting.rules.ride import RULES, Bronc
from busting.services import health, rides
from clubs.access import Actor
from clubs.pages import form_page, sent
from live.forms import values_from
from live.models import Game
from live.services import guests
from live.views.panel import action, number
from live.views.watch import as_host


def quick(request: HttpRequest) -> HttpResponse:
    guests.require_open(request)
    form = QuickRideForm(initial={"dice": request.GET.get("dice", "sealed")}, **sent(request))

    def save() -> HttpResponse:
        typed = form.cleaned_data
        guests.admit(request, Actor.of(request))
        game = rides.start_quick(
            entry=values_from(form, Bronc),
            options=form.options,
            sealed=typed["dice"],
            rider_strength=typed["rider_strength"],
        )
        return as_host(request, game)

    intro = "Stay on until the horse gives in, or for twenty turns. No account is needed, and you are the referee."
    return form_page(request, form, save, title="A quick ride", intro=intro, button="To the corral")


def _ride(game_id: str) -> str:
    return get_object_or_404(Game.objects.only("id"), pk=game_id, system=RULES.key).id


@action
def rest(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return health.rest_after(
        game_id=_ride(game_id),
        actor=actor,
        version=number(request, "version"),
        minutes=number(request, "minutes"),
    )


@action
def reveal(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return rides.reveal(game_id=_ride(game_id), actor=actor)


@action
def close(request: HttpRequest, game_id: str, actor: Actor) -> Game:
    return rides.close(game_id=_ride(game_id), actor=actor)
