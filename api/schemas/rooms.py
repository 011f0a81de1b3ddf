from typing import Literal

from ninja import Field, Schema
from pydantic import StrictBool, StrictStr

from api.schemas.common import Body


class NewPlayer(Body):
    name: StrictStr = Field(examples=["Wren"])
    code: StrictStr = Field("", description="Needed if the host has hidden it.")


class RoomSettings(Body):
    joining: Literal["racers", "guests", "locked"] | None = None
    code_hidden: StrictBool | None = None
    betting: StrictBool | None = None
    scenery: Literal["turf", "dirt", "forest"] | None = None


class PlayerOut(Schema):
    name: str
    balance: int | None = Field(None, description="Only with betting.")


class Joined(Schema):
    name: str
    token: str


class ScoreOut(Schema):
    rank: int
    name: str
    points: float
    wins: int


class RoomOut(Schema):
    id: str
    url: str
    json_socket: str = Field(description="Sends the snapshots of whichever game is on.")
    game: str | None = Field(description="The id of the game that is on, or was last.")
    games: list[str]
    joining: str
    scenery: str
    betting: bool
    code: str | None = Field(description="Once it is hidden, only a host is told.")
    players: list[PlayerOut]
    scores: list[ScoreOut]
