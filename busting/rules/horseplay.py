"""Horseplay outside races: the saves, and what a horse can carry and how fast."""

from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from dice.rules import StrictModel

RIDER_SLOTS = 12

type Kind = Literal["spook-loose", "spook-ridden", "trample", "jump", "dodge", "outpace"]


class Test(NamedTuple):
    label: str
    ability: str
    made: str
    failed: str


TESTS: dict[Kind, Test] = {
    "spook-loose": Test(
        "Spook, loose", "The horse’s CONTROL", "stands its ground", "flees, and stays nearby until fetched"
    ),
    "spook-ridden": Test(
        "Spook, ridden",
        "The rider’s CONTROL",
        "is held",
        "throws the rider, who takes a moderate injury, and flees",
    ),
    "trample": Test(
        "Trample", "The victim’s BODY", "does no harm", "tramples the victim, who takes a moderate injury"
    ),
    "jump": Test("Jump", "The horse’s AGILITY", "makes the jump", "does not make the jump"),
    "dodge": Test("Dodge", "The horse’s AGILITY", "dodges", "fails to dodge"),
    "outpace": Test("Outpace", "The horse’s AGILITY", "gets clear", "cannot get clear"),
}


class Load(StrictModel):
    burden: int = Field(25, ge=1, le=999, title="Slots that the horse carries")
    riders: int = Field(0, ge=0, le=20, title="Riders", description=f"Each takes {RIDER_SLOTS} slots.")
    cargo: int = Field(0, ge=0, le=9999, title="Slots of cargo")
    cart: int = Field(
        0, ge=0, le=9999, title="Slots in its cart or wagon", description="0 if it is not hauling."
    )
    road_hours: int = Field(0, ge=0, le=9999, title="A walker’s hours on roads and flat ground")
    rough_hours: int = Field(0, ge=0, le=9999, title="A walker’s hours in rough country")

    @model_validator(mode="after")
    def can_be_borne(self) -> Self:
        if self.cart and self.riders:
            raise ValueError("is not possible: a horse that is hauling cannot be ridden")
        if self.used > self.room:
            raise ValueError(f"is too heavy: {self.used} slots, and there is room for {self.room}")
        return self

    @property
    def used(self) -> int:
        return self.riders * RIDER_SLOTS + self.cargo

    @property
    def room(self) -> int:
        return self.burden + self.cart

    @property
    def hours(self) -> float:
        """Only a riding horse doubles a walker's speed, and only on good going."""
        return self.road_hours / (2 if self.riders else 1) + self.rough_hours
