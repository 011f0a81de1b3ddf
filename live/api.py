"""The races API. Rides use the same calls."""

from typing import Any, Literal

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status
from ninja.errors import HttpError
from ninja.security import HttpBearer
from pydantic import ConfigDict, StrictBool, StrictInt, StrictStr

from clubs import tokens
from dice.rules import Name
from live import access, clock, corrections, guests, play
from live.access import Actor
from live.models import Game
from live.public import state, view_of
from live.records import record_of

router = Router(tags=["races"])


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Actor:
        if not token.startswith(tokens.PREFIX):
            return Actor(tokens=[token])
        if user := tokens.holder(token):
            return Actor(user)
        raise HttpError(401, "That personal token is unknown, or has been revoked.")


bearer = Bearer()


def actor_of(request: HttpRequest) -> Actor:
    return bearer(request) or Actor()


class Body(Schema):
    model_config = ConfigDict(extra="forbid")


class NewRace(Body):
    system: StrictStr = Field(examples=["race-day"])
    options: dict[str, Any] = Field(default_factory=dict, examples=[{}])
    entries: list[dict[str, Any]] = Field(
        examples=[[{"name": "Ember Lane"}, {"name": "Salt Marsh", "bonus": 1}]]
    )
    dice: Literal["sealed", "typed"] = "sealed"
    title: Name | None = None


class Seen(Body):
    version: StrictInt = Field(description="The version of the state that you last saw.")


class Advance(Seen):
    dice: list[StrictInt] | StrictStr | None = Field(
        None, description="Typed dice: a list, or text from chat."
    )
    speakers: dict[Name, StrictInt | Literal["announcer", "nobody"]] | None = Field(
        None,
        max_length=40,
        description="For each name in chat that is not known, the post that it rolls for.",
    )
    choices: list[StrictInt | StrictStr] | None = None
    wait: StrictBool = Field(False, description="Stop at an open choice instead of taking its default.")


class Correct(Seen):
    index: StrictInt = Field(description="Which die, counted from 0 in the record's `dice`.")
    face: StrictInt


class Intervention(Seen):
    kind: StrictStr = Field(examples=["pull-up"])
    post: StrictInt = 1


class Pace(Body):
    seconds: StrictInt | None


class Line(Body):
    text: StrictStr


class Answer(Body):
    prompt: StrictStr = Field(description="The `id` of an item in `awaiting`.")
    answer: StrictInt | StrictStr | list[StrictInt] = Field(description="A choice, or the rider's own dice.")


class State(Schema):
    """A system may add keys of its own, such as a ride's `outcome`."""

    model_config = ConfigDict(extra="allow")

    id: str
    version: int
    status: Literal["gate", "running", "finished", "abandoned"]
    round: int = Field(description="Whole rounds run.")
    finished: bool
    scores: list[int] | None
    positions: list[int | None] | None
    chances: list[float] | None = Field(description="Of winning, in post order.")
    awaiting: list[dict[str, Any]] = Field(description="The dice and choices that are being asked for.")
    url: str
    socket: str


class Created(State):
    host_token: str
    rider_tokens: list[str]


class Problem(Schema):
    detail: str


def answers(success: int, schema: Any, *failures: int) -> dict[int, Any]:
    return {success: schema} | dict.fromkeys([*failures, 503], Problem)


CREATE = answers(201, Created, 400, 403, 413, 422, 429)
READ = answers(200, State, 404)
WRITE = answers(200, State, 400, 401, 403, 404, 409, 413, 422, 429)


def state_of(game: Game, **more: Any) -> Status[Any]:
    # A model, because ninja's own conversion would drop the keys that a system adds.
    return Status(200, State.model_construct(**state(view_of(game)), **more))


def created(game: Game) -> Status[Any]:
    riders = [access.seat_token(game, post) for post in range(1, len(game.entries) + 1)]
    return Status(
        201,
        Created.model_construct(
            **state(view_of(game)), host_token=access.host_token(game), rider_tokens=riders
        ),
    )


@router.post("", response=CREATE, url_name="create")
def create(request: HttpRequest, body: NewRace) -> Status[Any]:
    """Start a quick race, with the posts as given."""
    guests.admit(request, actor_of(request).user)
    game = play.create(
        system=body.system,
        options=body.options,
        entries=body.entries,
        sealed=body.dice == "sealed",
        title=body.title or "",
    )
    return created(game)


@router.get("/{game:id}", response=READ, url_name="state")
def read(request: HttpRequest, id: str) -> Status[Any]:
    """The present state."""
    return state_of(get_object_or_404(Game, pk=id))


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
    """Between rounds: pull a runner up (`pull-up`), or get off a bronc (`dismount`)."""
    return state_of(
        play.intervene(
            game_id=id, actor=actor_of(request), version=body.version, kind=body.kind, post=body.post
        )
    )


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


@router.post("/{game:id}/say", response=WRITE, auth=bearer, url_name="say")
def say(request: HttpRequest, id: str, body: Line) -> Status[Any]:
    """Add a line of the host's own to the call."""
    return state_of(play.say(game_id=id, actor=actor_of(request), text=body.text))


@router.post("/{game:id}/again", response=WRITE, auth=bearer, url_name="again")
def again(request: HttpRequest, id: str) -> Status[Any]:
    """Run the race again, or remount. The answer is the new game, and the same tokens work on it."""
    guests.admit_again(request, id, actor_of(request))
    return state_of(play.run_again(game_id=id, actor=actor_of(request)))


@router.get("/{game:id}/record", response=answers(200, dict[str, Any], 403, 404), url_name="record")
def record(request: HttpRequest, id: str) -> dict[str, Any]:
    """The race record so far. A ride's needs the referee's token until the bronc's Strength is revealed."""
    return record_of(game=get_object_or_404(Game, pk=id), actor=actor_of(request))
