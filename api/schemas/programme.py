"""What the club API takes to make and change a card and its races."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from ninja import Field
from pydantic import AfterValidator, BeforeValidator, StrictBool, StrictInt
from pydantic_core import PydanticCustomError

from api.schemas.clubs import Text
from api.schemas.common import Body
from races.systems import RACING_SYSTEMS


def _start_time(text: object) -> datetime:
    with suppress(ValueError):
        if (
            isinstance(text, str)
            and (time := datetime.fromisoformat(text)).tzinfo
            and 2000 <= time.year <= 2200
        ):
            return time.astimezone(UTC)
    raise PydanticCustomError(
        "start_time",
        "Give a date and time with its offset, such as 2030-05-17T20:00:00Z, between the years 2000 and 2200",
    )


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        raise PydanticCustomError(
            "time_zone", "Give the name of a time zone, such as Europe/London"
        ) from error
    return name


def _system(key: str) -> str:
    if key not in RACING_SYSTEMS:
        raise PydanticCustomError("system", "Give one of {keys}", {"keys": ", ".join(RACING_SYSTEMS)})
    return key


Name = Annotated[Text, AfterValidator(lambda name: " ".join(name.split()))]
StartTime = Annotated[datetime, BeforeValidator(_start_time)]


class CardChanges(Body):
    """Only the fields that are sent are changed. The services check their ranges."""

    name: Name = ""
    post_time: StartTime = Field(default_factory=datetime.now, description="The start time, with its offset.")
    time_zone: Annotated[Text, AfterValidator(_zone)] = Field(
        "UTC", description="A copy of the card keeps its hour in this zone. A new card takes the club's."
    )
    entries_open: StrictBool = True
    automatic: StrictBool = Field(False, description="It runs itself from `post_time`.")
    round_seconds: StrictInt = 8
    gap_seconds: StrictInt = 30


class NewCard(CardChanges):
    name: Name
    post_time: StartTime = Field(description="The start time, with its offset.")


class RaceChanges(Body):
    """Only the fields that are sent are changed, and only the `options` that are named."""

    name: Name = ""
    options: dict[str, Any] = Field(default_factory=dict, description="The system's, as for a quick race.")
    grade: Literal["", "G1", "G2", "G3", "L"] = ""
    purse: StrictInt = 0
    sealed: StrictBool = Field(True, description="The server rolls the dice. Otherwise they are typed.")
    counts: StrictBool = Field(True, description="An open Race Day of five or more moves the bonus.")


class NewRace(RaceChanges):
    system: Annotated[Text, AfterValidator(_system)] = Field(description="race-day, flat or hazard.")
