"""Changing one typed die, and playing all that followed it again."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from clubs.access import Actor
from dice.asks import Die, Pick, Typed
from dice.errors import Refused, counted
from dice.rules import Intervention
from dice.runner import AnswerSource, Slot, checked_die, whose
from live.engine.changes import hosting
from live.engine.events import Corrected
from live.engine.session import GameSession
from live.engine.state import Correction
from live.models import Event, Game
from live.services import play

type Thrown = tuple[str, int, int]
"""Slot, faces and face."""


class Step(NamedTuple):
    """A round, the part of one, or an event, as it was played."""

    done: Intervention | None
    dice: list[Thrown]
    choices: dict[str, Pick]
    early: list[Thrown]
    """Dice of an open round that came before their turn."""


class EarlierAnswers(AnswerSource):
    """A round's dice in their old order, for as long as each is the one that the rules ask for."""

    def __init__(self, step: Step) -> None:
        super().__init__()
        self.left, self.picks = deque(step.dice), dict(step.choices)
        self.fits = True

    def answer(self, slot: Slot, name: str) -> Pick | None:
        if not isinstance(slot.ask, Die):
            return self.picks.pop(slot.key) if self.picks.get(slot.key) in slot.ask.options else None
        self.fits = self.fits and bool(self.left) and self.left[0][0] == slot.key
        return self.left.popleft()[2] if self.fits else None


def correct(
    *, game_id: str, actor: Actor, version: int, die: int | str, face: int, confirmed: bool = True
) -> tuple[Game, Correction]:
    """`die` is its index in the record's dice, or its slot."""
    with hosting(game_id, actor, version) as session:
        game = session.game
        if game.seed:
            raise Refused("Sealed dice cannot be corrected: the seal has fixed every one.")
        session.refuse_if_final()
        logged = list(game.log.filter(undone=False, outcome__isnull=False))
        steps = [*map(_step_of, logged), _open_step(session)]
        slot, faces, was = _find(die, steps)
        _, post, purpose = whose(slot)
        face = checked_die(Typed(face), Die(faces, post, purpose), session.setup.name(post))
        made = Correction(slot=slot, faces=faces, was=was, now=face, reached=session.standing.round)
        if face != was:
            _play_again(session, made, logged, steps)
            if not confirmed and not any(line.outcome and line.outcome.get("revealing") for line in logged):
                play.ask_before_revealing(session)
    return game, made


def _step_of(line: Event) -> Step:
    return Step(line.intervention, [tuple(die) for die in line.dice], dict(line.choices), [])


def _open_step(session: GameSession) -> Step:
    now = session.open
    typed = {slot for slot, _, _ in now.typed}
    choices = {slot: pick for slot, pick in now.given.items() if slot not in typed}
    return Step(None, list(now.dice), choices, [die for die in now.typed if die not in now.dice])


def _find(die: int | str, steps: Sequence[Step]) -> Thrown:
    recorded = [thrown for step in steps for thrown in step.dice]
    if isinstance(die, int):
        if not 0 <= die < len(recorded):
            raise Refused(f"There is no die {die}: the record has {counted(len(recorded), 'die', 'dice')}.")
        return recorded[die]
    if found := next((thrown for thrown in [*recorded, *steps[-1].early] if thrown[0] == die), None):
        return found
    raise Refused("That die has been taken back already.")


def _play_again(
    session: GameSession, made: Correction, logged: Sequence[Event], steps: Sequence[Step]
) -> None:
    wrong = (made.slot, made.faces, made.was)
    first = next(at for at, step in enumerate(steps) if wrong in step.dice or wrong in step.early)
    dice = steps[first].dice if wrong in steps[first].dice else steps[first].early
    dice[dice.index(wrong)] = (made.slot, made.faces, made.now)

    before = session.open
    session.strike(logged[first:], back_to=logged[first - 1] if first else None)
    line = session.log(Event.CORRECTION)
    session.ask()
    fits = True
    for played in steps[first:]:
        # Rivals choose afresh, from the race as it now stands.
        picks = {slot: pick for slot, pick in played.choices.items() if whose(slot)[1] not in session.rivals}
        step = played._replace(choices=picks)
        if fits and not session.game.over:
            fits, step = _play_step(session, step)
        made.dice += [*step.dice, *step.early]
        made.choices += step.choices.items()
        made.events += [(step.done.kind, step.done.post)] if step.done else []
    if not session.game.over and session.standing.round == made.reached:
        now = session.open
        now.by_name, now.announcer, now.announced = before.by_name, before.announcer, before.announced
    # Should a choice that was dropped be asked for again, it is the default.
    session.game.bound |= dict(made.choices)
    session.game.corrections += 1
    line.correction = made.model_dump(mode="json")
    line.save(update_fields=["correction"])
    session.announce(Corrected(session.game, made))


def _play_step(session: GameSession, step: Step) -> tuple[bool, Step]:
    """Whether all of it still fits, and what of it does not."""
    if step.done:
        try:
            session.apply(step.done)
        except Refused:  # The runner is out by now.
            return False, step
        return True, step._replace(done=None)
    number, source = session.standing.round, EarlierAnswers(step)
    session.play(source)
    whole = session.standing.round > number
    left = step._replace(dice=list(source.left), choices=source.picks)
    if step.early and not (whole or left.dice):
        session.open.given |= {slot: face for slot, _, face in step.early}
        session.open.ahead |= {slot: faces for slot, faces, _ in step.early}
        session.carry_on()
        left = left._replace(early=[])
    return whole and not left.dice, left
