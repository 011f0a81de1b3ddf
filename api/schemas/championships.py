"""What the club API takes and gives for championships."""

from typing import Any

from ninja import Field, Schema
from pydantic import StrictBool, StrictInt

from api.schemas.clubs import Id, Linked, Ref
from api.schemas.common import Body
from api.schemas.programme import Name, NewRace
from races import models
from races.models.championships import usual_points


class Leg(Schema):
    race: int = Field(validation_alias="race_id")
    double: bool


class Championship(Linked):
    points: list[int]
    best_of: int | None
    complete: bool = Field(
        description="No more races will be added, so the last of them crowns the champion."
    )
    races: list[Leg]
    champions: list[Ref] = Field(description="Empty until it is decided. More than one if they tied.")

    @staticmethod
    def resolve_races(championship: models.Championship) -> Any:
        return sorted(championship.legs.all(), key=lambda leg: leg.race_id)

    @staticmethod
    def resolve_champions(championship: models.Championship) -> Any:
        return [title.horse for title in championship.titles.all()]


class Standing(Ref):
    rank: int
    points: float
    starts: int
    wins: int


class ChampionshipChanges(Body):
    """Only the fields that are sent are changed."""

    name: Name = ""
    points: list[StrictInt] = Field(
        default_factory=usual_points, description="For first place, second, and so on."
    )
    best_of: StrictInt | None = Field(None, description="Count only so many of each horse's races.")
    complete: StrictBool = False


class NewChampionship(ChampionshipChanges):
    name: Name


class Worth(Body):
    double: StrictBool = False


class Heats(Body):
    horses: list[Id] = Field(min_length=2, max_length=400)
    heats: StrictInt = Field(description="How many.")
    first: StrictInt = Field(ge=1, le=20, description="How many go through from each.")
    card: Id
    final_card: Id | None = Field(None, description="By default the heats' card.")
    final: NewRace = Field(description="The heats take its system, options and dice.")


class Source(Body):
    """With neither `races` nor `standings`, the race takes entries again."""

    first: StrictInt = Field(1, ge=1, le=20)
    races: list[Id] = Field(default_factory=list, max_length=20)
    standings: Id | None = Field(None, description="A championship.")


class Tie(Schema):
    horses: list[Ref]
    places: int


class Qualifying(Schema):
    awaited: list[Ref] = Field(description="The races that must still be run.")
    ties: list[Tie] = Field(description="Enter so many of these horses, as a host, to settle each.")
