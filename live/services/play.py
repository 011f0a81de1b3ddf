"""What people do to a game. Each checks who asks and what they last saw, and is one transaction."""

from collections.abc import Sequence
from typing import Literal
from unicodedata import category

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from clubs.access import Actor
from dice.asks import Choice, Die, Pick, Typed
from dice.errors import Refused, counted
from dice.rules import Intervention
from dice.runner import AnswerSource, checked_choice, checked_die
from live import access
from live.engine import pasting
from live.engine.changes import changing, hosting
from live.engine.session import GameSession
from live.engine.state import Prompt
from live.errors import Stale, Unconfirmed
from live.models import Game

LINE_LENGTH = 280
ROLL = "roll"
PASSED = "That turn has passed, or a player has just thrown, so nothing was entered. Type the dice that are due now."

type Defaults = Literal["none", "open", "all"]
"""What is answered for the players: nothing, what is being asked now, or all to the end of the round."""


def advance(
    *,
    game_id: str,
    actor: Actor,
    version: int,
    dice: Sequence[int] | str = (),
    speakers: pasting.Answers | None = None,
    choices: Sequence[Pick] = (),
    defaults: Defaults = "all",
    confirmed: bool = True,
) -> Game:
    """Play to the end of the round, or as far as the typed dice and the choices go."""
    with hosting(game_id, actor, version, or_rider=True) as session:
        session.refuse_unless_playable()
        gathering = session.gathering
        session.close_betting()
        seed = session.game.seed
        if seed and dice:
            raise Refused("These dice are sealed, so the server rolls them. Send none.", field="dice")
        if gathering and not (seed or dice or choices):
            session.game.started_at = session.game.started_at or timezone.now()
            session.restart_clock()
            return session.game
        if not (seed or dice or session.open.open_choices):
            waiting = counted(len(session.open.waiting), "die is", "dice are")
            raise Refused(f"Type the dice first: {waiting} awaited.", field="dice")
        _refuse_if_passed(session, version, choices=bool(choices), defaults=defaults == "open")
        still_due = _still_due(session, version)
        if defaults == "open":
            session.answer_for_sleepers()
        source = AnswerSource(seed=seed, choices=choices, defaults=defaults == "all")
        if defaults != "all":
            source.held = session.sealed_dice().held
        announced = pasting.enter(session, source, dice, speakers or {})
        _refuse_late_dice(source, still_due)
        _refuse_probing(session, actor, source)
        session.play(source)
        if announced and session.open.announcer:  # Unless their round is over.
            session.open.announced += [slot for slot, _, _ in source.spent]
        if dice and not confirmed and access.is_host(session.game, actor):
            ask_before_revealing(session)
    return session.game


def preview(
    *, game: Game, actor: Actor, version: int, dice: str, speakers: pasting.Answers
) -> list[tuple[str, int, int]]:
    """The slot, faces and face that each typed die would fill. Nothing is saved."""
    session = GameSession(game)
    access.require_lead(game, actor, rider_leads=session.system.rider_leads)
    session.refuse_unless_playable()
    if version < game.fresh_from:
        raise Stale(PASSED)
    still_due = _still_due(session, version)
    session.answer_for_sleepers()
    pasting.enter(session, source := AnswerSource(), dice, speakers)
    _refuse_late_dice(source, still_due)
    _refuse_probing(session, actor, source)
    session.run(source)
    return source.spent


def let_everyone_roll(*, game_id: str, actor: Actor, on: bool) -> Game:
    with changing(game_id) as session:
        access.require_host(session.game, actor)
        session.refuse_if_over()
        session.game.everyone_rolls = on
        session.restart_clock()
    return session.game


def forget_speakers(*, game_id: str, actor: Actor) -> Game:
    with changing(game_id) as session:
        access.require_host(session.game, actor)
        session.game.speakers = {}
    return session.game


def answer(*, game_id: str, actor: Actor, prompt_id: str, picks: Sequence[Pick] | str) -> Game:
    """One rider's choice, or their own throw from this die on, which may be text. It makes nobody else's view stale."""
    with changing(game_id) as session:
        game, prompts = session.game, session.open.prompts
        host, seats = access.is_host(game, actor), access.seats_of(game, actor)
        if not (host or seats):
            raise PermissionDenied("Only a rider or the host can do that.")
        prompt = next((prompt for prompt in prompts if prompt.id == prompt_id), None)
        if prompt is None:
            raise Stale("That turn has passed.")
        name = session.setup.name(prompt.post)
        if not (host or prompt.post in seats):
            raise PermissionDenied(f"That is for {name}, which is not your horse.")
        if prompt.faces is None:
            if len(picks) != 1 or isinstance(picks, str):
                raise Refused(f"{name} has one choice to make.", field="choices")
            if prompt.slot in session.open.given and prompt.post not in seats:
                raise Stale(f"{name} has chosen already.")
            choice = Choice(prompt.post, prompt.purpose, prompt.options, prompt.options[0])
            session.open.given[prompt.slot] = checked_choice(picks[0], choice, name)
            session.open.chosen_at = game.version
            session.open.answered += [prompt.slot] if prompt.post in seats else []
        elif game.seed:
            _roll_sealed(session, prompt, picks)
        else:
            faces = pasting.own_dice(session, prompt.post, picks) if isinstance(picks, str) else picks
            _take_throw(session, prompt.post, prompt_id, faces)
            session.open.thrown_at = game.version
        session.carry_on()
    return game


def intervene(
    *,
    game_id: str,
    actor: Actor,
    version: int,
    kind: str,
    post: int,
    amount: int | None = None,
    reason: str | None = None,
) -> Game:
    """Do one of the rules' events between rounds, such as pulling a runner up or nudging one."""
    with hosting(game_id, actor, version, or_rider=True) as session:
        session.refuse_unless_playable()
        session.apply(Intervention(kind=kind, post=post, amount=amount, reason=reason))
    return session.game


def undo(*, game_id: str, actor: Actor, version: int) -> Game:
    with hosting(game_id, actor, version) as session:
        session.refuse_if_final()
        session.take_back()
    return session.game


def abandon(*, game_id: str, actor: Actor, version: int) -> Game:
    with hosting(game_id, actor, version) as session:
        session.refuse_if_over()
        session.abandon()
    return session.game


def say(*, game_id: str, actor: Actor, text: str) -> Game:
    """Add a line of the host's own to the call."""
    text = " ".join(text.split())
    with changing(game_id) as session:
        access.require_host(session.game, actor)
        if not 0 < len(text) <= LINE_LENGTH or any(category(letter) in ("Cc", "Cs") for letter in text):
            raise Refused(f"A line has 1 to {LINE_LENGTH} characters of plain text.", field="text")
        session.say(text)
    return session.game


def ask_before_revealing(session: GameSession) -> None:
    """A slip that shows the secret figures to everyone cannot be unseen, so the host is asked first."""
    if session.outcome.revealing:
        secrets = " and ".join(session.rules.secrets).title()
        raise Unconfirmed(
            f"That ends the {session.system.noun}, and shows everyone the {secrets}. Is the die right?"
        )


def _moved_on(session: GameSession, version: int) -> bool:
    return session.open.begun and session.open.waiting[0].asked_at > version


def _refuse_if_passed(session: GameSession, version: int, *, choices: bool, defaults: bool) -> None:
    """Choices are given by their order. After a rider's own, they would go to the next in line."""
    if (_moved_on(session, version) and (choices or defaults)) or (
        choices and session.open.chosen_at > version
    ):
        raise Stale("That turn has passed, so nothing was changed.")


def _still_due(session: GameSession, version: int) -> set[int] | None:
    """If a rider has gone since the host looked: the posts whose dice were due then, and still are."""
    if _moved_on(session, version) or session.open.thrown_at > version:
        return {prompt.post for prompt in session.open.waiting if prompt.faces and prompt.asked_at <= version}
    return None


def _refuse_late_dice(source: AnswerSource, still_due: set[int] | None) -> None:
    """Dice that are given by their order would go to the next in line. Those with a name cannot."""
    if still_due is not None and (source.dice or source.named.keys() - still_due):
        raise Stale(PASSED)


def _refuse_probing(session: GameSession, actor: Actor, source: AnswerSource) -> None:
    """Whether a second die is one too many would tell a rider of the secret figures, at no cost."""
    several = len(source.dice) + sum(map(len, source.named.values())) > 1
    if (
        several
        and session.rules.secrets
        and not (session.game.revealed or access.is_host(session.game, actor))
    ):
        raise Refused("Enter one die at a time.", field="dice")


def _roll_sealed(session: GameSession, prompt: Prompt, picks: Sequence[Pick] | str) -> None:
    if not session.game.everyone_rolls:
        raise Refused(
            f"{session.setup.name(prompt.post)} does not throw this die: it is sealed, and the host rolls."
        )
    if picks not in (ROLL, [ROLL]):
        raise Refused(f"The seal has fixed this die, so answer “{ROLL}” to uncover it.", field="dice")
    if prompt not in session.awaited:
        raise Stale(
            "That die has been rolled already."
            if session.open.begun
            else "The host has not begun this round."
        )
    session.uncover([other for other in session.awaited if other.post == prompt.post])


def _take_throw(session: GameSession, post: int, prompt_id: str, faces: Sequence[Pick | Typed]) -> None:
    name = session.setup.name(post)
    if session.gathering:
        raise Stale("The host has not begun the race.")
    if session.open.together and not session.game.everyone_rolls:
        raise Refused(f"{name} does not throw this die: it is the host’s.")
    own = [prompt for prompt in session.open.waiting if prompt.post == post]
    if not own or own[0].id != prompt_id:
        raise Stale("That die has been entered already.")
    if len(faces) != len(own):
        needed = " and ".join(f"a d{prompt.faces}" for prompt in own)
        raise Refused(
            f"{name} throws {needed}, and you gave {counted(len(faces), 'die', 'dice')}.", field="dice"
        )
    for prompt, face in zip(own, faces, strict=True):
        if isinstance(face, str):
            raise Refused(f"“{face[:20]}” is not a die.", field="dice")
        session.open.given[prompt.slot] = checked_die(
            face, Die(prompt.faces or 0, post, prompt.purpose), name
        )
