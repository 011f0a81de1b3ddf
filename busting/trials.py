"""A piece of horseplay before it is rolled: who saves, against what."""

import random
from dataclasses import dataclass

from busting.rules.horseplay import TESTS, Kind, Test
from dice.errors import Refused
from dice.saves import Save, needed, save_chance
from stables.models import Horse, Rider


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A save that is about to be rolled. `other` is the rider, the victim or the rival, if they have a record."""

    kind: Kind
    score: int
    dv: int
    horse: Horse | None = None
    other: Horse | Rider | None = None

    @property
    def test(self) -> Test:
        return TESTS[self.kind]

    @property
    def chance(self) -> float:
        return save_chance(self.score, self.dv)

    @property
    def needed(self) -> str:
        return needed(self.score, self.dv)

    def roll(self, die: int | None = None) -> Save:
        """With the die that was thrown at the table, or else with one of ours."""
        return Save(self.test.ability, self.score, self.dv, die or random.SystemRandom().randint(1, 20))

    def told(self, save: Save) -> str:
        other = f" ({self.other})" if self.other else ""
        return f"{self.test.label}{other}: {self.horse or 'the horse'} {self.test.made if save.made else self.test.failed}."


def trial_for(
    *,
    kind: Kind,
    horse: Horse | None = None,
    other: Horse | Rider | None = None,
    score: int | None = None,
    dv: int | None = None,
) -> Trial:
    """Take from the records whatever was not typed."""
    if kind == "spook-ridden" and horse and horse.hauling:
        raise Refused(f"{horse} is hauling, so nobody is riding it.", field="kind")
    if kind.startswith("spook"):
        roller = other if kind == "spook-ridden" else horse
        known_score, dv = roller.control if roller else None, 0
    elif kind == "trample":
        known_score = other.body if isinstance(other, Horse) else None
        dv = horse.threat if dv is None and horse else dv
    else:
        known_score = horse.agility if horse else None
        dv = (other.threat if isinstance(other, Horse) else 0) if dv is None else dv
    if not (score := score or known_score):
        raise Refused(f"{TESTS[kind].ability} is needed.", field="score")
    if dv is None:
        raise Refused(f"The {'horse' if kind == 'trample' else 'rival'}’s Threat is needed.", field="dv")
    return Trial(kind=kind, score=score, dv=dv, horse=horse, other=other)
