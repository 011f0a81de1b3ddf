"""The API's calls for rides and horseplay. A ride is rolled, undone and read with the races' calls."""

from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from api.access import actor_of, bearer
from api.games import created, state_of
from api.schemas.common import answers
from api.schemas.games import CREATE, WRITE, NewRide, Rest, Trial
from busting import selectors, trials
from busting.rules.horseplay import Load
from busting.rules.ride import RULES
from busting.services import health, rides
from live import access
from live.models import Game
from live.services import guests

router = Router()
FACTS = answers(200, dict[str, Any], 400, 401, 403, 404, 413, 422)


def _ride(game_id: str) -> Game:
    return get_object_or_404(Game, pk=game_id, system=RULES.key)


@router.post("/rides", response=CREATE, tags=["rides"], url_name="create-ride")
def create_ride(request: HttpRequest, body: NewRide) -> Status[Any]:
    """Start a quick ride."""
    guests.admit(request, actor_of(request))
    entry = body.model_dump(include={"name", "strength", "rider", "riding"}, exclude_none=True)
    options = {"tack": body.tack, "fall": body.fall}
    return created(
        rides.start_quick(
            entry=entry, options=options, sealed=body.dice == "sealed", rider_strength=body.rider_strength
        )
    )


@router.get("/rides/{game:id}/referee", response=FACTS, auth=bearer, tags=["rides"], url_name="referee")
def referee(request: HttpRequest, id: str) -> dict[str, Any]:
    """The secret figures, the exact chances, and how hurt the rider is."""
    access.require_host(game := _ride(id), actor_of(request))
    condition = selectors.condition_of_game(game)
    return selectors.referee_figures(game) | {
        "rider": {"strength": condition.strength, **condition.health._asdict()}
    }


@router.post("/rides/{game:id}/reveal", response=WRITE, auth=bearer, tags=["rides"], url_name="reveal")
def reveal(request: HttpRequest, id: str) -> Status[Any]:
    """Show everyone the horse's Strength."""
    return state_of(rides.reveal(game_id=_ride(id).id, actor=actor_of(request)))


@router.post("/rides/{game:id}/rest", response=WRITE, auth=bearer, tags=["rides"], url_name="rest")
def rest(request: HttpRequest, id: str, body: Rest) -> Status[Any]:
    """Pass story time for the rider."""
    return state_of(
        health.rest_after(
            game_id=_ride(id).id, actor=actor_of(request), version=body.version, minutes=body.minutes
        )
    )


@router.post("/horseplay/save", response=FACTS, tags=["horseplay"], url_name="horseplay-save")
def roll_save(request: HttpRequest, body: Trial) -> dict[str, Any]:
    """Roll a spook, trample, jump, dodge or outpace. Nothing is kept."""
    trial = trials.trial_for(kind=body.kind, score=body.score, dv=body.dv)
    save = trial.roll(body.die)
    return {
        "chance": trial.chance,
        "dv": save.dv,
        "die": save.die,
        "made": save.made,
        "outcome": trial.told(save),
    }


@router.post("/horseplay/load", response=FACTS, tags=["horseplay"], url_name="horseplay-load")
def work_out_load(request: HttpRequest, load: Load) -> dict[str, Any]:
    """Work out a load sheet. Nothing is kept."""
    return {"used": load.used, "room": load.room, "hauling": bool(load.cart), "hours": load.hours}
