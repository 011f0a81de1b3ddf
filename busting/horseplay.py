"""Rolling a piece of horseplay, and putting what came of it on the records."""

import random
from dataclasses import dataclass

from django.db import transaction

from busting.models import Attempt, LoadSheet
from busting.rules.horseplay import TESTS, Kind, Load, Test
from clubs.models import Role
from clubs.roles import Person, lock, role_of
from dice.errors import Refused
from dice.saves import Save, save_chance
from stables import keeping
from stables.models import Horse, Injury, Resident, Rider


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


def _in_charge[Kept: Resident](by: Person, resident: Kept) -> Kept:
    """A host referees any horse or rider, and an owner their own."""
    lock(resident.club_id)
    resident.refresh_from_db()
    if role_of(by, resident.club_id) < Role.HOST:
        keeping.require_keeper(by, resident.stable)
    return resident


def _slots_full(horse: Horse) -> bool:
    return bool(horse.injuries.filter(healed_at=None).count() >= horse.injury_slots)


@transaction.atomic
def resolve(*, by: Person, trial: Trial, die: int | None = None) -> Save:
    assert trial.horse
    horse = _in_charge(by, trial.horse)
    at_risk = (
        _in_charge(by, trial.other) if trial.other and trial.kind in ("spook-ridden", "trample") else None
    )
    if horse.fled:
        raise Refused(f"{horse} has fled. Fetch it first.")
    Attempt.objects.filter(bronc__horse=horse).require_ended()
    if isinstance(at_risk, Horse) and _slots_full(at_risk):
        raise Refused(f"{at_risk} has every injury slot filled, so no further injury could be recorded.")
    save = trial.roll(die)
    if not save.made and trial.kind.startswith("spook"):
        horse.fled = True
        horse.save(update_fields=["fled"])
    if not save.made and at_risk:
        cause = f"{'trampled' if trial.kind == 'trample' else 'thrown'} by {horse}"
        Injury.objects.create(**{at_risk.kind: at_risk}, severity="moderate", cause=cause)
    horse.incidents.create(what=trial.told(save), roll=str(save) + (" (typed)" if die else ""))
    return save


@transaction.atomic
def fetch(*, by: Person, horse: Horse) -> None:
    if _in_charge(by, horse).fled:
        horse.fled = False
        horse.save(update_fields=["fled"])
        horse.incidents.create(what=f"{horse} was fetched back.")


@transaction.atomic
def injure(*, by: Person, horse: Horse, severity: str, cause: str) -> None:
    if _slots_full(_in_charge(by, horse)):
        raise Refused(f"{horse} has every injury slot filled.")
    injury = Injury(horse=horse, severity=severity, cause=cause)
    injury.full_clean()
    injury.save()


@transaction.atomic
def set_load(*, by: Person, horse: Horse, load: Load) -> None:
    horse = _in_charge(by, horse)
    if load.burden != horse.burden:
        raise Refused(f"{horse} carries {horse.burden} slots. Edit the horse to change that.")
    Attempt.objects.filter(bronc__horse=horse).require_ended()
    LoadSheet.objects.update_or_create(horse=horse, defaults={"load": load.model_dump(exclude={"burden"})})
    horse.hauling = bool(load.cart)
    horse.save(update_fields=["hauling"])
