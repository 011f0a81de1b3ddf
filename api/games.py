"""The races API. Rides use the same calls."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from api.access import actor_of, bearer, reader_of
from api.schemas.common import answers
from api.schemas.games import (
    CREATE,
    READ,
    WRITE,
    Advance,
    Answer,
    Correct,
    Created,
    EveryoneRolls,
    Intervention,
    Line,
    NewRace,
    NewRival,
    Pace,
    Seen,
    State,
)
from betting.services import opening
from busting.rules.ride import RULES as RIDES
from clubs.access import OPERATOR
from dice.errors import Refused
from live import access
from live.engine.public import ask_for_odds, state, view_of
from live.models import Game
from live.selectors.history import record_of
from live.services import clock, corrections, games, guests, play
from races.selectors.fields import quick_race_or_404
from races.services import quick

router = Router(tags=["races"])


def _state(game: Game, *, with_room: bool) -> dict[str, Any]:
    ask_for_odds(view := view_of(game))
    return state(view, with_room=with_room)


def state_of(game: Game, *, with_room: bool = True, **more: Any) -> Status[Any]:
    """Whoever may change a game is in its room."""
    # A model, because ninja's own conversion would drop the keys that a system adds.
    return Status(200, State.model_construct(**_state(game, with_room=with_room), **more))


def created(game: Game) -> Status[Any]:
    tokens: dict[str, Any] = {
        "host_token": access.host_token(game),
        "rider_tokens": access.rider_tokens(game),
    }
    return Status(201, Created.model_construct(**_state(game, with_room=True), **tokens))


@router.post("", response=CREATE, url_name="create")
def create(request: HttpRequest, body: NewRace) -> Status[Any]:
    """Start a quick race, with the posts as given."""
    guests.admit(request, actor_of(request))
    if body.betting and body.system == RIDES.key:
        raise Refused("A bronc has no betting, since its price would give away its Strength.")
    with transaction.atomic():
        game = games.create(
            system=body.system,
            options=body.options,
            entries=body.entries,
            sealed=body.dice == "sealed",
            title=body.title or "",
        )
        if body.betting:
            opening.switch(room_id=game.room_id, actor=OPERATOR, on=True)
            game.refresh_from_db()
    return created(game)


@router.get("/{game:id}", response=READ, url_name="state")
def read(request: HttpRequest, id: str) -> Status[Any]:
    """The present state."""
    game = get_object_or_404(Game, pk=id)
    return state_of(game, with_room=not game.club_id or access.sees_room(game, reader_of(request)))


@router.post("/{game:id}/advance", response=WRITE, auth=bearer, url_name="advance")
def advance(request: HttpRequest, id: str, body: Advance) -> Status[Any]:
    """Play to the end of the round, or as far as the typed dice go. Open choices take their defaults."""
    game = play.advance(
        game_id=id,
        actor=actor_of(request),
        version=body.version,
        dice=body.dice or (),
        speakers=body.speakers,
        choices=body.choices or (),
        defaults="none" if body.wait else "all",
    )
    return state_of(game)


@router.post("/{game:id}/undo", response=WRITE, auth=bearer, url_name="undo")
def undo(request: HttpRequest, id: str, body: Seen) -> Status[Any]:
    """Take back the last round or event, or the part of a round."""
    return state_of(play.undo(game_id=id, actor=actor_of(request), version=body.version))


@router.post("/{game:id}/correct", response=WRITE, auth=bearer, url_name="correct")
def correct(request: HttpRequest, id: str, body: Correct) -> Status[Any]:
    """Change one typed die, and play the rest again. `dropped` lists what no longer fitted."""
    game, made = corrections.correct(
        game_id=id, actor=actor_of(request), version=body.version, die=body.index, face=body.face
    )
    dropped = {
        "dice": [face for _, _, face in made.dice],
        "choices": [pick for _, pick in made.choices],
        "events": [{"kind": kind, "post": post} for kind, post in made.events],
    }
    return state_of(game, dropped=dropped)


@router.post("/{game:id}/events", response=WRITE, auth=bearer, url_name="intervene")
def intervene(request: HttpRequest, id: str, body: Intervention) -> Status[Any]:
    """Between rounds: pull a runner up (`pull-up`), give one a `nudge`, or get off a bronc (`dismount`)."""
    return state_of(play.intervene(game_id=id, actor=actor_of(request), **body.model_dump()))


@router.post("/{game:id}/rivals", response=WRITE, auth=bearer, url_name="add-rival")
def add_rival(request: HttpRequest, id: str, body: NewRival) -> Status[Any]:
    """At the gate of a quick race: add a runner that has no player, and makes its own choices."""
    return state_of(quick.add_rival(game=quick_race_or_404(id), actor=actor_of(request), **body.model_dump()))


@router.post("/{game:id}/abandon", response=WRITE, auth=bearer, url_name="abandon")
def abandon(request: HttpRequest, id: str, body: Seen) -> Status[Any]:
    """End the race with no result."""
    return state_of(play.abandon(game_id=id, actor=actor_of(request), version=body.version))


@router.post("/{game:id}/answer", response=WRITE, auth=bearer, url_name="answer")
def answer(request: HttpRequest, id: str, body: Answer) -> Status[Any]:
    """Answer one prompt, with that rider's token or the host's."""
    picks = body.answer if isinstance(body.answer, list) else [body.answer]
    return state_of(play.answer(game_id=id, actor=actor_of(request), prompt_id=body.prompt, picks=picks))


@router.post("/{game:id}/pace", response=WRITE, auth=bearer, url_name="pace")
def pace(request: HttpRequest, id: str, body: Pace) -> Status[Any]:
    """Have the server play a round every so many seconds, or pause it."""
    return state_of(clock.set_pace(game_id=id, actor=actor_of(request), seconds=body.seconds))


@router.post("/{game:id}/everyone-rolls", response=WRITE, auth=bearer, url_name="everyone-rolls")
def let_everyone_roll(request: HttpRequest, id: str, body: EveryoneRolls) -> Status[Any]:
    """Have each player roll their own dice, or stop that."""
    return state_of(play.let_everyone_roll(game_id=id, actor=actor_of(request), on=body.on))


@router.post("/{game:id}/say", response=WRITE, auth=bearer, url_name="say")
def say(request: HttpRequest, id: str, body: Line) -> Status[Any]:
    """Add a line of the host's own to the call."""
    return state_of(play.say(game_id=id, actor=actor_of(request), text=body.text))


@router.post("/{game:id}/again", response=WRITE, auth=bearer, url_name="again")
def again(request: HttpRequest, id: str) -> Status[Any]:
    """Run the race again, or remount. The answer is the new game, and the same tokens work on it."""
    guests.admit_again(request, id, actor_of(request))
    return state_of(games.run_again(game_id=id, actor=actor_of(request)))


@router.get("/{game:id}/record", response=answers(200, dict[str, Any], 403, 404), url_name="record")
def record(request: HttpRequest, id: str) -> dict[str, Any]:
    """The race record so far. A ride's needs the referee's token until the bronc's Strength is revealed."""
    return record_of(game=get_object_or_404(Game, pk=id), actor=actor_of(request))
