"""Riders' wounds, and the story's time in which they mend."""

from functools import partial

from django.db import transaction
from pydantic import BaseModel

from busting.models import Attempt, Condition, TakenWound
from busting.rules.wounds import Health, Wound
from busting.selectors import condition_of_game, rides_like
from clubs.access import Actor, lock, require
from clubs.models import Club, Role
from dice.errors import Refused
from live.engine import changes
from live.models import Game

MOST_MINUTES = 365 * 24 * 60


def require_fit(condition: Condition, name: str) -> None:
    if cause := condition.health.cannot_mount(condition.strength):
        raise Refused(f"{name} {cause}.", field="rider")


class Fall(BaseModel):
    """A rider's latest fall. Their health is worked out again from this if its dice are corrected."""

    game: str
    before: Health
    rest: int = 0
    """Minutes of the story's time since."""


def _fall_in(game: Game, condition: Condition) -> Fall | None:
    fall = Fall.model_validate(condition.last_fall) if condition.last_fall else None
    return fall if fall and fall.game == game.id else None


def take_wound(game: Game, wound: Wound) -> None:
    condition = condition_of_game(game)
    fall = _fall_in(game, condition) or Fall(game=game.id, before=condition.health)
    hurt = fall.before.after_wound(wound, condition.strength)
    condition.health, condition.last_fall = hurt.after_rest(fall.rest), fall.model_dump(mode="json")
    condition.save()
    condition.wounds.create(
        game=game,
        location=wound.location,
        severity=wound.severity,
        minutes=wound.minutes,
        lost=max(hurt.lost - fall.before.lost, 0),
    )


def take_back_wound(game: Game) -> None:
    """Take back the wound of a fall that was mistyped. The rest that the rider has had since still counts."""
    if taken := TakenWound.objects.filter(game=game).first():
        condition = taken.condition
        if fall := _fall_in(game, condition):
            condition.health = fall.before.after_rest(fall.rest)
        else:  # Version 0.1.0 kept only what the wound cost.
            lost = max(condition.lost - taken.lost, 0)
            condition.health = Health(
                lost, 0 if taken.minutes else condition.out_for, condition.rested if lost else 0
            )
        condition.save()
        taken.delete()


def _rest(conditions: list[Condition], minutes: int) -> None:
    if not 1 <= minutes <= MOST_MINUTES:
        raise Refused("Pass from one minute to a year of the story's time.", field="minutes")
    for condition in conditions:
        condition.health = condition.health.after_rest(minutes)
        if condition.last_fall:
            condition.last_fall["rest"] += minutes
        condition.save()


def _in_the_saddle(game: Game) -> bool:
    """Whether this ride's rider is on a bronc, in this ride or a later one."""
    if game.club_id:
        return Attempt.objects.filter(rider__attempts__game=game, outcome="").exists()
    return rides_like(game).filter(status=Game.Status.OPEN).exists()


@transaction.atomic
def rest_after(*, game_id: str, actor: Actor, version: int, minutes: int) -> Game:
    """Let the rider of one ride rest."""
    with changes.hosting(game_id, actor, version) as session:
        game = session.game
        if game.club_id:
            lock(game.club_id)
        if _in_the_saddle(game):
            raise Refused("Nobody rests in the saddle. End the ride first.")
        _rest([condition_of_game(game)], minutes)
    return game


@transaction.atomic
def pass_time(*, actor: Actor, club: Club, minutes: int) -> None:
    """Let every rider in the club rest, save those who are on a bronc."""
    require(actor, club.pk, Role.HOST)
    lock(club.pk)
    riding = set(Attempt.objects.filter(bronc__club=club, outcome="").values_list("rider", flat=True))
    resting = list(Condition.objects.filter(rider__club=club).exclude(rider__in=riding))
    for condition in resting:
        if condition.lost or condition.out_for:  # The page of their last ride shows how they are.
            for game_id in (
                Attempt.objects.ridden().filter(rider=condition.rider_id).values_list("game", flat=True)[:1]
            ):
                transaction.on_commit(partial(changes.amend, game_id=game_id), robust=True)
    _rest(resting, minutes)
