"""What people do to a game. Each checks who asks and what they last saw, and is one transaction."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal
from unicodedata import category

from django.core.exceptions import PermissionDenied
from django.db import transaction

from clubs.models import Role
from clubs.roles import role_of
from dice.asks import Choice, Die, Pick, Typed
from dice.errors import Refused, counted
from dice.runner import Supply, checked_choice, checked_die
from dice.sealed import new_seed
from live import access, pasting, systems
from live.access import Actor
from live.changes import changing, hosting
from live.chat import outbox
from live.errors import Stale, Unconfirmed
from live.models import Game, new_id
from live.table import Table

LINE_LENGTH = 280
PASSED = "That turn has passed, and other dice are due now, so nothing was entered."

type Defaults = Literal["none", "open", "all"]
"""Which choices take their default: none, those being asked now, or all to the end of the round."""


def create(
    *,
    system: str,
    options: object,
    entries: Sequence[object],
    sealed: bool,
    looks: Sequence[Mapping[str, Any]] | None = None,
    seats: Sequence[Mapping[str, Any]] | None = None,
    **fields: Any,
) -> Game:
    rules = systems.get(system).rules
    game = Game(system=system, rules_version=rules.version, seed=new_seed() if sealed else "", **fields)
    _set_field(game, options, entries, looks, seats)
    table = Table(game)
    table.ask()
    table.pack()
    with transaction.atomic(savepoint=False):
        game.save(force_insert=True)
        outbox.created(table)
    return game


def new_seat(user_id: int | None = None) -> dict[str, Any]:
    return {"id": new_id(), "user": user_id}


def revise(
    *,
    game_id: str,
    actor: Actor,
    version: int,
    options: object,
    entries: Sequence[object],
    seats: Sequence[Mapping[str, Any]],
    title: str,
    sealed: bool,
) -> Game:
    """Change the field, or anything else about a game that is still at the gate."""
    with hosting(game_id, actor, version) as table:
        game = table.game
        if game.started_at or game.over:
            raise Refused(f"The {table.system.noun} has started, so its field is fixed.")
        game.title, game.seed, game.edition = (
            title,
            (game.seed or new_seed()) if sealed else "",
            game.edition + 1,
        )
        _set_field(game, options, entries, None, seats)
        table.unpack()
        table.ask()
    return game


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
    with hosting(game_id, actor, version, or_rider=True) as table:
        table.refuse_if_over()
        seed = table.game.seed
        if seed and dice:
            raise Refused("These dice are sealed, so the server rolls them. Send none.", field="dice")
        if not (seed or dice or table.open.open_choices):
            waiting = counted(len(table.open.waiting), "die is", "dice are")
            raise Refused(f"Type the dice first: {waiting} awaited.", field="dice")
        _refuse_if_passed(table, version, dice=bool(dice), choices=bool(choices), defaults=defaults == "open")
        if defaults == "open":
            table.take_open_defaults()
        supply = Supply(seed=seed, choices=choices, defaults=defaults == "all")
        announced = pasting.enter(table, supply, dice, speakers or {})
        _refuse_probing(table, actor, supply)
        table.play(supply)
        if announced and table.open.announcer:  # Unless their round is over.
            table.open.announced += [slot for slot, _, _ in supply.spent]
        if dice and not confirmed and access.is_host(table.game, actor):
            ask_before_revealing(table)
    return table.game


def preview(
    *, game: Game, actor: Actor, version: int, dice: str, speakers: pasting.Answers
) -> list[tuple[str, int, int]]:
    """The slot, faces and face that each typed die would fill. Nothing is saved."""
    access.require_lead(game, actor)
    table = Table(game)
    table.refuse_if_over()
    if version < game.fresh_from:
        raise Stale(PASSED)
    _refuse_if_passed(table, version, dice=True)
    table.take_open_defaults()
    pasting.enter(table, supply := Supply(), dice, speakers)
    _refuse_probing(table, actor, supply)
    table.run(supply)
    return supply.spent


def forget_speakers(*, game_id: str, actor: Actor) -> Game:
    with changing(game_id) as table:
        access.require_host(table.game, actor)
        table.game.speakers = {}
    return table.game


def answer(*, game_id: str, actor: Actor, prompt_id: str, picks: Sequence[Pick] | str) -> Game:
    """One rider's choice, or their own throw from this die on, which may be text. It makes nobody else's view stale."""
    with changing(game_id) as table:
        game, prompts = table.game, table.open.prompts
        host, seats = access.is_host(game, actor), access.seats_of(game, actor)
        if not (host or seats):
            raise PermissionDenied("Only a rider or the host can do that.")
        prompt = next((prompt for prompt in prompts if prompt.id == prompt_id), None)
        if prompt is None:
            raise Stale("That turn has passed.")
        name = table.setup.name(prompt.post)
        if not (host or prompt.post in seats):
            raise PermissionDenied(f"That is for {name}, which is not your horse.")
        if prompt.faces is None:
            if len(picks) != 1 or isinstance(picks, str):
                raise Refused(f"{name} has one choice to make.", field="choices")
            if prompt.slot in table.open.given and prompt.post not in seats:
                raise Stale(f"{name} has chosen already.")
            choice = Choice(prompt.post, prompt.purpose, prompt.options, prompt.options[0])
            table.open.given[prompt.slot] = checked_choice(picks[0], choice, name)
            table.open.chosen_at = game.version
        else:
            faces = pasting.own_dice(table, prompt.post, picks) if isinstance(picks, str) else picks
            _take_throw(table, prompt.post, prompt_id, faces)
            table.open.thrown_at = game.version
        table.carry_on()
    return game


def intervene(*, game_id: str, actor: Actor, version: int, kind: str, post: int) -> Game:
    """Do one of the rules' events between rounds, such as pulling a runner up."""
    with hosting(game_id, actor, version, or_rider=True) as table:
        table.refuse_if_over()
        table.apply(kind, post)
    return table.game


def undo(*, game_id: str, actor: Actor, version: int) -> Game:
    with hosting(game_id, actor, version) as table:
        table.refuse_if_final()
        table.take_back()
    return table.game


def abandon(*, game_id: str, actor: Actor, version: int) -> Game:
    with hosting(game_id, actor, version) as table:
        table.refuse_if_over()
        table.abandon()
    return table.game


def run_again(*, game_id: str, actor: Actor) -> Game:
    """A new game with the same field and new dice. The host's and riders' links carry over."""
    with changing(game_id) as table:
        game = table.game
        access.require_lead(game, actor)
        if not game.over:
            raise Refused(f"Finish or abandon this {table.system.noun} first.")
        if not game.sequel:
            make = table.system.sequel
            game.sequel = make(game, access.is_host(game, actor)) if make else copy_of(game)
    return game.sequel


def copy_of(game: Game) -> Game:
    if game.club_id:
        raise Refused("A club's race is started from its card.")
    kept = (
        "system",
        "options",
        "entries",
        "looks",
        "seats",
        "title",
        "key",
        "choice_seconds",
        "revealed",
        "speakers",
    )
    return create(sealed=bool(game.seed), **{name: getattr(game, name) for name in kept})


def void(*, game_id: str, actor: Actor, reason: str) -> Game:
    with changing(game_id) as table:
        game = table.game
        if role_of(actor.user, game.club_id or 0) < Role.STEWARD:
            raise PermissionDenied("Only the club's stewards can void a result.")
        if game.status != Game.Status.FINISHED or game.void_reason:
            raise Refused(f"Only a finished {table.system.noun} can be voided, and only once.")
        if not reason.strip():
            raise Refused("Give the reason, which will be on show.", field="reason")
        game.void_reason, game.fresh_from = reason.strip(), game.version
        table.system.on_retract(game)
    return game


def say(*, game_id: str, actor: Actor, text: str) -> Game:
    """Add a line of the host's own to the call."""
    text = " ".join(text.split())
    with changing(game_id) as table:
        access.require_host(table.game, actor)
        if not 0 < len(text) <= LINE_LENGTH or any(category(letter) in ("Cc", "Cs") for letter in text):
            raise Refused(f"A line has 1 to {LINE_LENGTH} characters of plain text.", field="text")
        table.say(text)
    return table.game


def ask_before_revealing(table: Table) -> None:
    """A slip that shows the secret figures to everyone cannot be unseen, so the host is asked first."""
    if table.moment.revealing:
        secrets = " and ".join(table.rules.secrets).title()
        raise Unconfirmed(
            f"That ends the {table.system.noun}, and shows everyone the {secrets}. Is the die right?"
        )


def _refuse_if_passed(
    table: Table, version: int, *, dice: bool, choices: bool = False, defaults: bool = False
) -> None:
    """Dice and choices are given by their order. After a rider's own, they would go to the next in line."""
    moved_on = table.open.begun and table.open.waiting[0].asked_at > version
    if dice and (moved_on or table.open.thrown_at > version):
        raise Stale(PASSED)
    if (moved_on and (choices or defaults)) or (choices and table.open.chosen_at > version):
        raise Stale("That turn has passed, so nothing was changed.")


def _refuse_probing(table: Table, actor: Actor, supply: Supply) -> None:
    """Whether a second die is one too many would tell a rider of the secret figures, at no cost."""
    several = len(supply.dice) + sum(map(len, supply.named.values())) > 1
    if several and table.rules.secrets and not (table.game.revealed or access.is_host(table.game, actor)):
        raise Refused("Enter one die at a time.", field="dice")


def _set_field(
    game: Game,
    options: object,
    entries: Sequence[object],
    looks: Sequence[Mapping[str, Any]] | None,
    seats: Sequence[Mapping[str, Any]] | None,
) -> None:
    system = systems.get(game.system)
    setup = system.rules.setup(options, entries)
    game.options = setup.options.model_dump(mode="json")
    game.entries = [entry.model_dump(mode="json") for entry in setup.entries]
    game.looks = list(looks or system.dress(setup))
    game.seats = list(seats or [new_seat() for _ in entries])
    game.moment = game.open_round = None


def _take_throw(table: Table, post: int, prompt_id: str, faces: Sequence[Pick | Typed]) -> None:
    name = table.setup.name(post)
    if table.game.seed or table.open.together:
        raise Refused(
            f"{name} does not throw this die: it is {'sealed' if table.game.seed else 'the host’s'}."
        )
    own = [prompt for prompt in table.open.waiting if prompt.post == post]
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
        table.open.given[prompt.slot] = checked_die(face, Die(prompt.faces or 0, post, prompt.purpose), name)
