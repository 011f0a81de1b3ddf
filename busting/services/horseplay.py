"""Rolling a piece of horseplay, and putting what came of it on the records."""

from django.db import transaction

from busting.models import Attempt, LoadSheet
from busting.rules.horseplay import Load
from busting.trials import Trial
from clubs.access import Actor, lock, role_of
from clubs.models import Role
from dice.errors import Refused
from dice.saves import Save
from stables import access
from stables.models import Horse, HorseOrRider, Injury


def _locked_for[Kept: HorseOrRider](actor: Actor, horse_or_rider: Kept) -> Kept:
    """A host referees any horse or rider, and an owner their own."""
    lock(horse_or_rider.club_id)
    horse_or_rider.refresh_from_db()
    if role_of(actor, horse_or_rider.club_id) < Role.HOST:
        access.require_keeper(actor, horse_or_rider.stable)
    return horse_or_rider


def _slots_full(horse: Horse) -> bool:
    return bool(horse.injuries.filter(healed_at=None).count() >= horse.injury_slots)


@transaction.atomic
def resolve(*, actor: Actor, trial: Trial, die: int | None = None) -> Save:
    assert trial.horse
    horse = _locked_for(actor, trial.horse)
    at_risk = (
        _locked_for(actor, trial.other) if trial.other and trial.kind in ("spook-ridden", "trample") else None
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
def fetch(*, actor: Actor, horse: Horse) -> None:
    if _locked_for(actor, horse).fled:
        horse.fled = False
        horse.save(update_fields=["fled"])
        horse.incidents.create(what=f"{horse} was fetched back.")


@transaction.atomic
def injure(*, actor: Actor, horse: Horse, severity: str, cause: str) -> None:
    if _slots_full(_locked_for(actor, horse)):
        raise Refused(f"{horse} has every injury slot filled.")
    injury = Injury(horse=horse, severity=severity, cause=cause)
    injury.full_clean()
    injury.save()


@transaction.atomic
def set_load(*, actor: Actor, horse: Horse, load: Load) -> None:
    horse = _locked_for(actor, horse)
    if load.burden != horse.burden:
        raise Refused(f"{horse} carries {horse.burden} slots. Edit the horse to change that.")
    Attempt.objects.filter(bronc__horse=horse).require_ended()
    LoadSheet.objects.update_or_create(horse=horse, defaults={"load": load.model_dump(exclude={"burden"})})
    horse.hauling = bool(load.cart)
    horse.save(update_fields=["hauling"])
