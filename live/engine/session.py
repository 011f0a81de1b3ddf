"""A game in hand: its row unpacked, and the steps that move it. `live.services` guards each step."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from django.utils import timezone

from dice.asks import Choice, Pick
from dice.errors import Refused, counted
from dice.record import ABANDON
from dice.rules import NUDGE, AnySetup, Intervention, Setup
from dice.runner import AnswerSource, LookAhead, Progress, Rivals, Slot, default_of, run_round, whose
from dice.sealed import new_seed, sealed_die
from live.engine import events, systems
from live.engine.state import OpenRound, Prompt, RoundOutcome
from live.models import Event, Game

WAIT_FOR_PRICES = 60
"""Seconds. The time to bet starts again when they come."""


class GameSession:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.system = systems.get(game.system)
        self.rules = self.system.rules
        self.announced: list[events.GameEvent] = []
        self.unpack()

    def unpack(self) -> None:
        """What older rules stored is upgraded here, and saved with the game's next change."""
        game, upgraded = self.game, partial(self.rules.upgraded, since=self.game.rules_version)
        game.options = upgraded("options", game.options)
        game.entries = [upgraded("entry", entry) for entry in game.entries]
        if game.open_round and game.open_round["standing"]:
            game.open_round["standing"] = upgraded("standing", game.open_round["standing"])
        game.rules_version = self.rules.version
        self.setup: AnySetup = Setup(
            self.rules.options.model_validate(game.options),
            [self.rules.entry.model_validate(entry) for entry in game.entries],
        )
        self.outcome = RoundOutcome.upgraded(game.outcome, self.rules) if game.outcome else self._start()
        self.standing = self.rules.load(self.outcome.standing)
        self.open = OpenRound.model_validate(game.open_round or {})

    @property
    def public_setup(self) -> AnySetup:
        if self.game.revealed or not self.rules.secrets:
            return self.setup
        mask = dict.fromkeys(self.rules.secrets)
        return Setup(self.setup.options, [entry.model_copy(update=mask) for entry in self.setup.entries])

    @property
    def short(self) -> int:
        """How many more runners it needs before it can start."""
        return max(self.rules.field_size[0] - len(self.game.entries), 0)

    @property
    def gathering(self) -> bool:
        """Bets are being taken, or players may still be joining, so nobody throws a die until the host begins."""
        game = self.game
        joined = any("player" in look for look in game.looks)
        return game.bets_open or (joined and not (game.seed or game.started_at or self.system.rider_leads))

    @property
    def rivals(self) -> Rivals:
        return {
            post: partial(self.system.rival_choice, self.public_setup, bold=look.get("temperament") == "bold")
            for post, look in enumerate(self.game.looks, 1)
            if "difficulty" in look
        }

    @property
    def awaited(self) -> list[Prompt]:
        """What people are being asked for. Sealed dice are asked of nobody, unless everyone rolls their own."""
        by_hand = (self.game.everyone_rolls and self.open.begun) if self.game.seed else not self.gathering
        return self.open.waiting if by_hand else self.open.open_choices

    @property
    def landing(self) -> bool:
        """Whether players began to roll this round themselves, even if the host has since taken the dice back."""
        held = bool(self.game.seed) and any(prompt.faces for prompt in self.open.waiting)
        return self.open.begun and (self.game.everyone_rolls or held)

    def defaulted(self, choices: Iterable[tuple[str, Pick]]) -> list[tuple[str, Pick]]:
        own = {*self.open.answered, *self.game.bound}
        return [
            (slot, pick) for slot, pick in choices if slot not in own and whose(slot)[1] not in self.rivals
        ]

    def pack(self) -> None:
        """Put the working state back on the row."""
        self.game.outcome = self.outcome.model_dump()
        self.game.open_round = self.open.model_dump(mode="json")

    def announce(self, event: events.GameEvent) -> None:
        self.announced.append(event)
        events.announce(event)

    def run(self, source: AnswerSource) -> Progress:
        """How far the open round goes on these answers."""
        if self.game.seed:
            source.bound = self.game.bound
        else:
            source.earlier = self.game.bound
        given, in_order = self.open.given, bool(source.dice)
        if source.choices and not self.open.begun:
            # Choices that an undo left standing may be sent again, and are checked against what stands.
            given = {slot: pick for slot, pick in given.items() if slot not in source.bound}
        progress = run_round(self.rules, self.setup, self.standing, given, source, self.rivals)
        if progress.waiting and any(source.named.values()):
            run_round(
                self.rules, self.setup, self.standing, progress.given, later := LookAhead(source), self.rivals
            )
            progress.given |= {slot: face for slot, _, face in later.spent}
            self.open.ahead |= {slot: faces for slot, faces, _ in later.spent}
            source.spent += later.spent
        self._refuse_wrong_count(progress, source, in_order=in_order)
        return progress

    def play(self, source: AnswerSource) -> None:
        progress = self.run(source)
        begun = progress.thrown or bool(self.open.ahead or source.held)
        if begun:
            self.game.started_at = self.game.started_at or timezone.now()
        if progress.waiting:
            self._wait(progress, begun=begun)
        else:
            self._step(Event.ROUND, progress.standing, dice=progress.dice, choices=progress.choices)

    def ask(self, given: Mapping[str, Pick] | None = None) -> None:
        """Open the next round with no dice, to learn what it asks for first."""
        before, self.open = self.open, OpenRound(given=dict(given or {}))
        if given is not None:
            self.open.prompts, self.open.answered = before.prompts, before.answered
        if not self.short:
            self.play(AnswerSource())

    def close_betting(self) -> None:
        """The seed is made now, so that nobody could read the result off the server and bet on it."""
        game = self.game
        if game.bets_open:
            game.bets_open, game.seed = False, game.seed and new_seed()
            self.announce(events.BetsClosed(game))

    def sealed_dice(self) -> AnswerSource:
        """Where everyone rolls, it gives only the rivals'."""
        source = AnswerSource(seed=self.game.seed)
        if self.game.seed and self.game.everyone_rolls:
            source.held = set(range(1, len(self.game.entries) + 1)) - self.rivals.keys()
        return source

    def carry_on(self, *, go: bool = False) -> None:
        """Go on after an answer. Sealed dice roll only in a round that the host has begun."""
        self.play(self.sealed_dice() if go or self.open.begun else AnswerSource())

    def uncover(self, prompts: Iterable[Prompt]) -> None:
        """Roll these sealed dice."""
        for prompt in prompts:
            if prompt.faces:
                self.open.given[prompt.slot] = sealed_die(self.game.seed, prompt.slot, prompt.faces)

    def answer_for_sleepers(self) -> None:
        """Open choices take their defaults, and sealed dice that players have not rolled are rolled for them."""
        # A rider who leads begins the round and rolls its first die in one.
        if self.game.seed and self.game.everyone_rolls and (self.open.begun or self.system.rider_leads):
            self.uncover(self.open.waiting)
        for prompt in self.open.open_choices:
            assert prompt.default is not None
            self.open.given[prompt.slot] = prompt.default

    def refuse_if_over(self) -> None:
        if self.game.over:
            raise Refused(f"The {self.system.noun} is {self.game.status}, so there is nothing left to roll.")

    def refuse_unless_playable(self) -> None:
        self.refuse_if_over()
        if self.short:
            raise Refused(
                f"The {self.system.noun} needs {counted(self.short, 'more runner')} before it can start."
            )

    def refuse_if_final(self) -> None:
        """For a change to what has been played."""
        game, noun = self.game, self.system.noun
        if game.status == Game.Status.ABANDONED:
            raise Refused(f"An abandoned {noun} cannot be taken up again.")
        if game.void_reason:
            raise Refused(f"A void {noun} cannot be taken up again.")
        if game.over and game.seed:
            raise Refused(f"The seed was published at the finish, so a sealed {noun} cannot be undone now.")

    def apply(self, done: Intervention) -> None:
        if self.open.begun:
            raise Refused(f"A {done.kind} comes between rounds. Finish this round first.")
        if done.kind == NUDGE and self.game.club_id:
            raise Refused("A club's race counts for its records, so it has no nudges.")
        if done.kind == NUDGE and self.game.betting:
            raise Refused("People have bet on this race, so it has no nudges.")
        self.close_betting()
        self.game.started_at = self.game.started_at or timezone.now()
        standing = self.rules.apply(self.setup, self.standing, done)
        self._step(
            done.kind, standing, post=done.post, amount=done.amount, reason=(done.reason or "").strip()
        )

    def take_back(self) -> None:
        """Undo the part of a round, or else the last round or event."""
        chosen = {whose(slot)[1] for slot, _ in self.open.choices} - self.rivals.keys()
        if self.open.begun or (chosen and not self.game.seed):
            self._keep_choices(self.strike_part().choices)
        else:
            steps = list(self.game.log.filter(undone=False, outcome__isnull=False).reverse()[:2])
            if not steps:
                raise Refused("Nothing has been rolled, so there is nothing to undo.")
            self._keep_choices(steps[0].choices)
            self.strike(steps[:1], back_to=steps[1] if steps[1:] else None)
        self.game.undos, self.game.aside = self.game.undos + 1, ""
        self.game.paused = self.game.paused or bool(self.game.pace)
        self.ask()
        self.announce(events.Undone(self.game))

    def strike(self, steps: Sequence[Event], *, back_to: Event | None) -> None:
        """Strike out the latest steps, and all that they brought about."""
        game = self.game
        game.log.filter(pk__in=[step.pk for step in steps]).update(undone=True)
        self.outcome = RoundOutcome.upgraded(back_to.outcome, self.rules) if back_to else self._start()
        self.standing = self.rules.load(self.outcome.standing)
        if any(RoundOutcome.model_validate(step.outcome).revealing for step in steps):
            game.revealed = False
        if game.over:
            game.status, game.ended_at = Game.Status.OPEN, None
            self.announce(events.Retracted(game))

    def strike_part(self) -> Event:
        return self.log(Event.PART, dice=self.open.typed, choices=self.open.choices, undone=True)

    def abandon(self) -> None:
        self.close_betting()
        if self.open.begun:
            self.strike_part()
        self.log(ABANDON)
        self._end(Game.Status.ABANDONED)
        self.announce(events.Abandoned(self.game, self.standing))

    def say(self, text: str) -> None:
        self.game.aside = text
        self.log(Event.SAY, text=text)
        self.announce(events.Said(self.game))

    def restart_clock(self) -> None:
        """Riders have their time limit, and a game that runs itself has its pace."""
        game = self.game
        # Nobody else can throw a rider's real dice.
        awaited = self.awaited if game.seed else self.open.open_choices
        limit = game.choice_seconds if awaited and (game.started_at or game.pace) else None
        seconds = limit or game.pace
        if game.bets_open:
            seconds = game.pace and game.betting["seconds"] + (
                0 if game.betting["prices"] else WAIT_FOR_PRICES
            )
        game.due_at = timezone.now() + timedelta(seconds=seconds) if seconds else None

    def log(self, kind: str, **details: Any) -> Event:
        return self.game.log.create(
            version=self.game.version, kind=kind, round=self.standing.round, **details
        )

    def _start(self) -> RoundOutcome:
        return RoundOutcome(
            rules_version=self.rules.version, standing=self.rules.dump(self.rules.start(self.setup))
        )

    def _opening(self) -> list[float]:
        if self.standing.round > 2:
            return []
        start = self.rules.start(self.setup)
        found = self.system.odds(self.game.id, self.game.edition, self.public_setup, start)
        return list(found.chances) if found else []

    def _refuse_wrong_count(self, progress: Progress, source: AnswerSource, *, in_order: bool) -> None:
        for post, spare in source.named.items():
            if spare:
                cause = (
                    "rolled twice"
                    if any(whose(slot)[1] == post for slot in progress.given)
                    else "has no die to roll in this round"
                )
                raise Refused(f"{self.setup.name(post)} {cause}, so nothing was entered.", field="dice")
        if in_order and progress.together and progress.waiting:
            needed, given = len(progress.waiting) + len(source.spent), len(source.spent)
            raise Refused(
                f"This roll takes {needed} dice, one for each runner, and you gave {given}.", field="dice"
            )
        if progress.waiting:
            ask = progress.waiting[0].ask
            what = "has a choice to make" if isinstance(ask, Choice) else "is awaited"
            source.refuse_leftovers(f"{self.setup.name(ask.post)} {what} first")
        else:
            source.refuse_leftovers(f"this round takes {counted(len(source.spent), 'die', 'dice')}")

    def _wait(self, progress: Progress, *, begun: bool) -> None:
        known = {prompt.slot: prompt for prompt in self.open.prompts}
        now, called = self.open, begun and not self.open.begun and self.game.everyone_rolls
        now.begun, now.given, now.together = begun, progress.given, progress.together
        now.prompts = [
            known.get(slot.key) or self._prompt(slot, at) for at, slot in enumerate(progress.asked)
        ]
        now.standing = self.rules.dump(progress.standing) if begun else None
        now.dice, now.choices = progress.dice, progress.choices
        if called or progress.asked[0].key not in known:
            self.restart_clock()

    def _prompt(self, slot: Slot, number: int) -> Prompt:
        prompt = Prompt(id=f"{self.game.version}-{number}", slot=slot.key, **slot.ask._asdict())
        if isinstance(slot.ask, Choice):
            prompt.default = default_of(slot.key, slot.ask, self.game.bound)
        return prompt

    def _step(self, kind: str, standing: Any, **details: Any) -> None:
        revealing = not self.game.revealed and self.system.reveals(standing)
        self.game.revealed |= revealing
        opening = self.outcome.opening or self._opening()
        given = systems.CommentaryInput(
            self.public_setup,
            self.game.looks,
            self.standing,
            standing,
            self.outcome.memory,
            self.game.id,
            self.rules.round_name(self.setup, max(standing.round, 1)),
            opening,
        )
        line, memory = self.system.call(given)
        self.outcome = RoundOutcome(
            rules_version=self.rules.version,
            standing=self.rules.dump(standing),
            before=self.outcome.standing,
            line=line,
            opening=opening,
            revealing=revealing,
            memory=memory,
            defaulted=self.defaulted(details.get("choices", ())),
        )
        self.standing, self.game.aside = standing, ""
        self.game.fresh_from = self.game.version
        self.log(kind, outcome=self.outcome.model_dump(), **details)
        self.announce(
            events.RoundPlayed(self.game)
            if kind == Event.ROUND
            else events.Intervened(self.game, kind, details["post"])
        )
        if standing.finished:
            self._end(Game.Status.FINISHED)
            self.announce(events.Finished(self.game, self.setup, standing))
        else:
            # Players' answers for the coming round outlast an event between rounds. Rivals think again.
            kept = {slot: pick for slot, pick in self.open.given.items() if whose(slot)[1] not in self.rivals}
            self.ask(None if kind == Event.ROUND else kept)

    def _end(self, status: Game.Status) -> None:
        self.game.status, self.game.ended_at, self.game.due_at = status, timezone.now(), None
        self.open = OpenRound()

    def _keep_choices(self, choices: Any) -> None:
        self.game.bound |= dict(choices)
