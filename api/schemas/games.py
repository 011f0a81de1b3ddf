"""What is sent to a race or a ride, and what comes back."""

from typing import Any, Literal

from ninja import Field, Schema
from pydantic import ConfigDict, StrictBool, StrictInt, StrictStr

from api.schemas.common import Body, answers
from busting.models import GUEST_STRENGTH
from busting.rules.horseplay import Kind
from dice.rules import Name


class NewRace(Body):
    system: StrictStr = Field(examples=["race-day"])
    options: dict[str, Any] = Field(default_factory=dict, examples=[{}])
    entries: list[dict[str, Any]] = Field(
        examples=[[{"name": "Ember Lane"}, {"name": "Salt Marsh", "bonus": 1}]]
    )
    dice: Literal["sealed", "typed"] = "sealed"
    title: Name | None = None
    betting: StrictBool = Field(False, description="Opens betting at once. `seal` is null until it closes.")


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
    wait: StrictBool = Field(False, description="Stop at whatever a player is to choose or roll.")


class Correct(Seen):
    index: StrictInt = Field(description="Which die, counted from 0 in the record's `dice`.")
    face: StrictInt


class Intervention(Seen):
    kind: StrictStr = Field(examples=["pull-up"])
    post: StrictInt = 1
    amount: StrictInt | None = Field(None, description="Of a nudge: -20 to 20.")
    reason: StrictStr | None = Field(None, description="For a nudge. Everyone sees it.")


class NewRival(Seen):
    difficulty: Literal["easy", "even", "hard"] = "even"
    temperament: Literal["careful", "bold"] = "careful"


class EveryoneRolls(Body):
    on: StrictBool


class Pace(Body):
    seconds: StrictInt | None


class Line(Body):
    text: StrictStr


class Answer(Body):
    prompt: StrictStr = Field(description="The `id` of an item in `awaiting`.")
    answer: StrictInt | StrictStr | list[StrictInt] = Field(
        description="A choice, the rider's own dice, or `roll` for sealed ones."
    )


class State(Schema):
    """A system may add keys of its own, such as a ride's `outcome`."""

    model_config = ConfigDict(extra="allow")

    id: str
    version: int
    room: str | None = Field(
        description="Its room's id. A private club tells only members and those in the room."
    )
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


CREATE = answers(201, Created, 400, 403, 413, 422, 429)
READ = answers(200, State, 404)
WRITE = answers(200, State, 400, 401, 403, 404, 409, 413, 422, 429)


class NewRide(Body):
    name: StrictStr
    strength: StrictInt | None = Field(None, description="Leave it out to have it rolled in secret.")
    rider: StrictStr
    riding: StrictInt
    rider_strength: StrictInt = Field(GUEST_STRENGTH, ge=1, le=99)
    tack: StrictBool = True
    fall: StrictInt = 0
    dice: Literal["sealed", "typed"] = "sealed"


class Rest(Seen):
    minutes: StrictInt


class Trial(Body):
    kind: Kind
    score: StrictInt = Field(ge=1, le=20)
    dv: StrictInt | None = Field(None, ge=0, le=40, description="The difficulty, or the Threat.")
    die: StrictInt | None = Field(None, ge=1, le=20, description="Leave it out to have it rolled.")
