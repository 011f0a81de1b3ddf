"""What the club API takes and gives. A field that is not named here never leaves the server."""

from datetime import datetime
from typing import Annotated, Any, Literal

from ninja import Field, Schema
from pydantic import StrictBool, StrictInt, StringConstraints

from api.schemas.common import Body, Paging
from races import models as racing
from races.systems import RACING_SYSTEMS
from stables import models as records
from stables.limits import HIGHEST_BONUS, LOWEST_BONUS

Text = Annotated[str, StringConstraints(strict=True, max_length=4000, pattern=r"^[^\x00]*$")]
Id = Annotated[int, Field(strict=True, ge=1, lt=2**63)]


class Page[Row](Schema):
    items: list[Row]
    page: int
    next_page: int | None


class Ref(Schema):
    id: int
    name: str


class Linked(Ref):
    url: str = Field(validation_alias="get_absolute_url", description="The path of its page.")


class Club(Schema):
    slug: str
    name: str
    url: str = Field(validation_alias="get_absolute_url")
    public: bool
    systems: list[str] = Field(description="Empty means all.")
    bonus_ceiling: int | None
    approves_entries: bool = Field(description="Every owner's entry waits for a host.")
    role: Literal["owner", "host", "steward"] | None = Field(description="The caller's.")


class Season(Ref):
    carries_bonus: bool
    opened_at: datetime


class Record(Schema):
    starts: int
    wins: int
    places: int
    shows: int
    earnings: int


class Stable(Linked):
    owner: str | None = Field(None, validation_alias="owner.username")
    silk: str
    pattern: str
    trim: str
    cap: str
    record: Record


class HorseOrRider(Linked):
    stable: Ref
    retired: bool
    notes: str
    record: Record


class Horse(HorseOrRider):
    species: str
    shape: str
    equine: bool
    sex: str
    coat: str
    birth_year: int | None
    sire: Ref | None
    dam: Ref | None
    ancestor: bool = Field(description="Only a name in pedigrees.")
    unbroken: bool
    bonus: int = Field(description="The Race Day bonus that it would start on now.")
    opening_bonus: int
    asked_bonus: int | None = Field(description="An opening bonus that awaits a host.")
    body: int | None
    agility: int | None
    control: int | None
    threat: int | None
    injury_slots: int
    burden: int


class Rider(HorseOrRider):
    strength: int | None
    intelligence: int | None
    agility: int | None
    horsemanship: int
    level: int
    crop: bool
    spurs: bool
    control: int | None
    riding: int | None
    brawn: int | None


class Result(Schema):
    id: int
    race_name: str
    game: str | None = Field(description="The id for /races/{id}. An imported result has none.")
    imported: bool
    run_at: datetime
    precision: str = Field(description="How much of an imported `run_at` is known: day, month, year or none.")
    season: int | None = Field(validation_alias="season_id")
    system: str
    race_class: str
    field_size: int | None
    horse: Ref
    rider: Ref | None
    stable: Ref
    position: int | None
    dead_heat: bool
    out: str = Field(description="Why it has no position.")
    earnings: int
    bonus_before: int | None
    bonus_after: int | None
    void_reason: str

    @staticmethod
    def resolve_imported(result: records.Result) -> bool:
        return result.batch_id is not None

    @staticmethod
    def resolve_game(result: records.Result) -> str | None:
        return result.game_id or None


class Ranked(Linked):
    rank: int = Field(description="Its place in the list as asked for. Equal records share one.")
    record: Record = Field(description="Within the season and division asked for.")
    bonus: int | None = None


class Card(Linked):
    post_time: datetime
    entries_open: bool
    follow_url: str
    time_zone: str
    automatic: bool = Field(description="It runs itself from `post_time`.")
    round_seconds: int
    gap_seconds: int
    stalled: str = Field(description="Why it stopped running itself, if it did.")


class Race(Linked):
    card: Ref
    number: int
    grade: str
    purse: int
    system: str
    race_class: str
    options: dict[str, Any]
    sealed: bool
    counts: bool
    status: Literal["upcoming", "live", "finished", "abandoned", "void"]
    game: str | None = Field(validation_alias="game_id", description="The id for /races/{id}, once started.")
    finished_at: datetime | None

    @staticmethod
    def resolve_name(race: racing.Race) -> str:
        return str(race)

    @staticmethod
    def resolve_race_class(race: racing.Race) -> str:
        return RACING_SYSTEMS[race.system].race_class(race.options)


class Entry(Schema):
    id: int
    horse: Ref
    rider: Ref | None
    post: int | None
    modifier: int
    status: Literal["requested", "accepted", "changed", "scratched"]
    figures: dict[str, dict[str, bool | int | None]] = Field(description="The horse's and rider's, now.")
    fingerprint: str = Field(description="Of those figures. Send it back to accept the entry.")

    @staticmethod
    def resolve_status(entry: racing.Entry) -> str:
        # Once the race has started, later changes to a runner's figures are nothing to it.
        return "accepted" if entry.stable_id else entry.status


class Changes(Body):
    """Only the fields that are sent are changed. The services check their ranges."""

    name: Text = ""

    @property
    def values(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True, exclude={"stable"})


class StableChanges(Changes):
    silk: Text = "royal"
    pattern: Text = "hoops"
    trim: Text = "white"
    cap: Text = "white"


class HorseChanges(Changes):
    species: Text = ""
    shape: Text = ""
    sex: Text = ""
    coat: Text = ""
    birth_year: StrictInt | None = None
    sire: Text = Field("", max_length=60, description="A name. One that is new becomes an ancestor.")
    dam: Text = Field("", max_length=60)
    notes: Text = ""
    retired: StrictBool = False
    opening_bonus: StrictInt = Field(0, ge=LOWEST_BONUS, le=HIGHEST_BONUS)
    body: StrictInt | None = None
    agility: StrictInt | None = None
    control: StrictInt | None = None
    threat: StrictInt | None = None
    injury_slots: StrictInt = 3
    burden: StrictInt = 25


class RiderChanges(Changes):
    notes: Text = ""
    retired: StrictBool = False
    strength: StrictInt | None = None
    intelligence: StrictInt | None = None
    agility: StrictInt | None = None
    horsemanship: StrictInt = 0
    level: StrictInt = 1
    crop: StrictBool = False
    spurs: StrictBool = False
    control: StrictInt | None = None
    riding: StrictInt | None = None
    brawn: StrictInt | None = None


class NewStable(StableChanges):
    name: Text


class NewHorse(HorseChanges):
    name: Text
    stable: Id


class NewRider(RiderChanges):
    name: Text
    stable: Id


class NewEntry(Body):
    horse: Id
    rider: Id | None = None


class Acceptance(Body):
    fingerprint: Text


class Search(Paging):
    q: str = Field("", max_length=200, description="Words that the name must hold.")


# For horses and riders. The name is published in the OpenAPI document.
class ResidentSearch(Search):
    stable: int | None = None
    retired: bool | None = None


class Ranking(Search):
    season: int | None = Field(None, description="Leave it out for all time.")
    division: str = Field("", description="A system, or a system and class such as `race-day:stakes`.")
    sort: Literal["wins", "starts", "earnings", "rate", "bonus"] = "wins"
    rising: bool = False
