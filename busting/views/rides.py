"""Quick rides, and the referee's buttons on any ride."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from busting.forms import QuickRideForm
from busting.rules.ride import RULES, Bronc
from busting.services import health, rides
from clubs.access import Actor
from clubs.pages import form_page, sent
from live import access
from live.forms import values_from
from live.models import Game, Room, Seat
from live.selectors.rooms import roster
from live.services import guests
from live.views.cookies import as_host
from live.views.panel import action, number


def quick(request: HttpRequest, room_id: str = "") -> HttpResponse:
    """In a room of its own, or as the next game of one that is open."""
    guests.require_open(request)
    actor, room = Actor.of(request), get_object_or_404(Room, pk=room_id, club=None) if room_id else None
    if room:
        access.require_host(room, actor)
    seats = roster(room_id) if room else {}
    form = QuickRideForm(seats, initial={"dice": request.GET.get("dice", "sealed")}, **sent(request))

    def save() -> HttpResponse | Room:
        typed = form.cleaned_data
        guests.admit(request, actor)
        ride = {
            "entry": values_from(form, Bronc),
            "options": form.options,
            "sealed": typed["dice"],
            "rider_strength": typed["rider_strength"],
        }
        if not room:
            return as_host(request, rides.start_quick(**ride))
        rides.start_in_room(room=room, actor=actor, seat=seats.get(typed["rider"], Seat()), **ride)
        return room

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
