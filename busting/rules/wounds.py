"""A thrown rider's wound, and getting over it in the story's time."""

from typing import NamedTuple

from dice.asks import Play, roll

# The highest d20 for each place, and what the place adds to severity.
LOCATIONS = (
    (2, "left leg", -1),
    (4, "right leg", -1),
    (6, "left arm", -1),
    (8, "right arm", -1),
    (9, "left shoulder", 0),
    (10, "right shoulder", 0),
    (14, "abdomen", 0),
    (18, "chest", +1),
    (20, "head", +1),
)
# The highest total for each severity. Anything above them is mortal.
SEVERITIES = ((-1, "scratch"), (2, "light"), (5, "serious"))
COSTS = {"scratch": 1, "light": 2, "serious": 4, "mortal": 4}


class Wound(NamedTuple):
    location: str
    severity: str
    minutes: int
    place_die: int
    severity_die: int
    total: int

    @property
    def cost(self) -> int:
        return COSTS[self.severity]


def roll_wound(fall: int) -> Play[Wound]:
    place_die = yield from roll(20, 1, "wound place")
    location, added = next((name, added) for highest, name, added in LOCATIONS if place_die <= highest)
    severity_die = yield from roll(6, 1, "wound severity")
    total = severity_die + added + fall
    severity = next((name for highest, name in SEVERITIES if total <= highest), "mortal")
    minutes = (yield from roll(20, 1, "minutes out")) if severity == "mortal" else 0
    return Wound(location, severity, minutes, place_die, severity_die, total)


class Health(NamedTuple):
    lost: int = 0
    out_for: int = 0
    rested: int = 0
    """Minutes of rest towards the next point."""

    def after_wound(self, wound: Wound, strength: int) -> "Health":
        return Health(min(self.lost + wound.cost, strength), max(self.out_for, wound.minutes), self.rested)

    def after_rest(self, minutes: int) -> "Health":
        hours, spare = divmod(self.rested + minutes, 60)
        lost = max(self.lost - hours, 0)
        return Health(lost, max(self.out_for - minutes, 0), spare if lost else 0)

    def cannot_mount(self, strength: int) -> str | None:
        if self.out_for:
            return f"is knocked out for {self.out_for} more minute{'s' * (self.out_for > 1)}"
        return "is at 0 Strength, and needs an hour’s rest" if self.lost >= strength else None
