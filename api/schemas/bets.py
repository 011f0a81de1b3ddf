from datetime import datetime
from typing import Literal

from ninja import Field, Schema
from pydantic import StrictInt, StrictStr

from api.schemas.common import Body


class NewBet(Body):
    key: StrictStr | StrictInt = Field(
        description="Your own. The same key again places nothing more.", examples=["first"]
    )
    kind: Literal["win", "place", "show"]
    post: StrictInt
    stake: StrictInt
    price: float | None = Field(
        None, gt=0, le=1000, description="The price that you saw. If it has changed, that is a 409."
    )


class BetOut(Schema):
    id: int
    key: str
    kind: str
    post: int
    stake: int
    price: float
    returns: int = Field(description="If it wins, stake included.")
    state: str
    balance: int


class LineOut(Schema):
    amount: int
    reason: str
    note: str
    bet_id: int | None
    at: datetime


class Ledger(Schema):
    balance: int
    profit: int
    lines: list[LineOut] = Field(description="Newest first, up to 100.")
