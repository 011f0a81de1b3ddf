"""A game on the table: its row unpacked, and the steps that move it. `live.play` guards each step."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.utils import timezone

from dice.asks import Pick
from dice.errors import Refused, counted
from dice.record import ABANDON
from dice.rules import AnySetup, Setup
from dice.runner import Progress, Slot, Supply, run_round
from live import odds, systems
from live.models import Event, Game
from live.state import Moment, OpenRound, Prompt


class Table:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.system = systems.get(game.system)
        self.rules = self.system.rules
        self.unpack()

    def unpack(self) -> None:
        game = self.game
        self.setup: AnySetup = Setup(
            self.rules.options.model_validate(game.options),
            [self.rules.entry.model_validate(entry) for entry in game.entries],
        )
        self.moment = Moment.model_validate(game.moment) if game.moment else self._start()
        self.standing = self.rules.load(self.moment.standing)
        self.open = OpenRound.model_validate(game.open_round or {})

    @property
    def public_setup(self) -> AnySetup:
        if self.game.revealed or not self.rules.secrets:
            return self.setup
        mask = dict.fromkeys(self.rules.secrets)
        return Setup(self.setup.options, [entry.model_copy(update=mask) for entry in self.setup.entries])

    def pack(self) -> None:
        """Put the working state back on the row."""
        self.game.moment = self.moment.model_dump()
        self.game.open_round = self.open.model_dump(mode="json")

    def run(self, supply: Supply) -> Progress:
        """How far the open round goes on this supply."""
        supply.bound = self.game.bound
        given = self.open.given
        if supply.choices and not self.open.begun:
            # Choices that an undo left standing may be sent again, and are checked against what stands.
            given = {slot: pick for slot, pick in given.items() if slot not in supply.bound}
        progress = run_round(self.rules, self.setup, self.standing, given, supply)
        self._refuse_wrong_count(progress, supply)
        return progress

    def play(self, supply: Supply) -> None:
        progress = self.run(supply)
        if progress.thrown:
            self.game.started_at = self.game.started_at or timezone.now()
        if progress.waiting:
            self._wait(progress)
        else:
            self._step(Event.ROUND, progress.standing, dice=progress.dice, choices=progress.choices)

    def ask(self, given: Mapping[str, Pick] | None = None) -> None:
        """Open the next round with no dice, to learn what it asks for first."""
        self.open = OpenRound(given=dict(given or {}), prompts=self.open.prompts if given is not None else [])
        self.play(Supply())

    def carry_on(self, *, go: bool = False) -> None:
        """Go on after an answer. Sealed dice roll only in a round that the host has begun."""
        self.play(Supply(seed=self.game.seed if go or self.open.begun else ""))

    def take_open_defaults(self) -> None:
        for prompt in self.open.open_choices:
            assert prompt.default is not None
            self.open.given[prompt.slot] = prompt.default

    def refuse_if_over(self) -> None:
        if self.game.over:
            raise Refused(f"The {self.system.noun} is {self.game.status}, so there is nothing left to roll.")

    def apply(self, kind: str, post: int) -> None:
        if self.open.begun:
            raise Refused(f"A {kind} comes between rounds. Finish this round first, or undo it.")
        self.game.started_at = self.game.started_at or timezone.now()
        self._step(kind, self.rules.apply(self.setup, self.standing, kind, post), post=post)

    def take_back(self) -> None:
        """Undo the part of a round, or else the last round or event."""
        if self.open.begun or (self.open.choices and not self.game.seed):
            self._bind(self._strike_part().choices)
        else:
            steps = list(self.game.log.filter(undone=False, moment__isnull=False).reverse()[:2])
            if not steps:
                raise Refused("Nothing has been rolled, so there is nothing to undo.")
            self.game.log.filter(pk=steps[0].pk).update(undone=True)
            self._bind(steps[0].choices)
            self.moment = Moment.model_validate(steps[1].moment) if steps[1:] else self._start()
            self.standing = self.rules.load(self.moment.standing)
        if self.game.over:
            self.game.status, self.game.ended_at = Game.Status.OPEN, None
            self.system.on_retract(self.game)
        self.game.undos, self.game.aside = self.game.undos + 1, ""
        self.ask()

    def abandon(self) -> None:
        if self.open.begun:
            self._strike_part()
        self._log(ABANDON)
        self._end(Game.Status.ABANDONED)

    def say(self, text: str) -> None:
        self.game.aside = text
        self._log(Event.SAY, text=text)

    def restart_clock(self) -> None:
        """Riders have their time limit, and a game that runs itself has its pace."""
        game = self.game
        limit = game.choice_seconds if self.open.open_choices and (game.started_at or game.pace) else None
        seconds = limit or game.pace
        game.due_at = timezone.now() + timedelta(seconds=seconds) if seconds else None

    def _start(self) -> Moment:
        return Moment(standing=self.rules.dump(self.rules.start(self.setup)))

    def _opening(self) -> list[float]:
        if self.standing.round > 2:
            return []
        start = self.rules.start(self.setup)
        found = odds.find(self.game.id, self.game.edition, self.system, self.public_setup, start, wish=False)
        return list(found.chances) if found else []

    def _refuse_wrong_count(self, progress: Progress, supply: Supply) -> None:
        if progress.together and 0 < len(progress.waiting) < len(progress.asked):
            needed, given = len(progress.asked), len(progress.asked) - len(progress.waiting)
            raise Refused(
                f"This roll takes {needed} dice, one for each runner, and you gave {given}.", field="dice"
            )
        if progress.waiting:
            supply.refuse_leftovers(f"{self.setup.name(progress.waiting[0].ask.post)} is awaited first")
        else:
            needed = len(progress.dice) - sum(slot in self.open.given for slot, _, _ in progress.dice)
            supply.refuse_leftovers(f"this round takes {counted(needed, 'die', 'dice')}")

    def _wait(self, progress: Progress) -> None:
        known = {prompt.slot: prompt for prompt in self.open.prompts}
        self.open = OpenRound(
            begun=progress.thrown,
            given=progress.given,
            prompts=[known.get(slot.key) or self._prompt(slot, at) for at, slot in enumerate(progress.asked)],
            together=progress.together,
            thrown_at=self.open.thrown_at,
            chosen_at=self.open.chosen_at,
            standing=self.rules.dump(progress.standing) if progress.thrown else None,
            dice=progress.dice,
            choices=progress.choices,
        )
        if progress.asked[0].key not in known:
            self.restart_clock()

    def _prompt(self, slot: Slot, number: int) -> Prompt:
        return Prompt(id=f"{self.game.version}-{number}", slot=slot.key, **slot.ask._asdict())

    def _step(self, kind: str, standing: Any, **details: Any) -> None:
        self.game.revealed = self.game.revealed or self.system.reveals(standing)
        opening = self.moment.opening or self._opening()
        scene = systems.Scene(
            self.public_setup,
            self.game.looks,
            self.standing,
            standing,
            self.moment.memory,
            self.game.id,
            self.rules.round_name(self.setup, max(standing.round, 1)),
            opening,
        )
        line, memory = self.system.call(scene)
        self.moment = Moment(
            standing=self.rules.dump(standing),
            before=self.moment.standing,
            line=line,
            opening=opening,
            memory=memory,
        )
        self.standing, self.game.aside = standing, ""
        self.game.fresh_from = self.game.version
        self._log(kind, moment=self.moment.model_dump(), **details)
        if standing.finished:
            self._end(Game.Status.FINISHED)
        else:
            # Answers already given for the coming round outlast an event between rounds.
            self.ask(None if kind == Event.ROUND else self.open.given)

    def _end(self, status: Game.Status) -> None:
        self.game.status, self.game.ended_at, self.game.due_at = status, timezone.now(), None
        self.open = OpenRound()
        self.pack()
        self.system.on_end(self.game)

    def _strike_part(self) -> Event:
        return self._log(Event.PART, dice=self.open.dice, choices=self.open.choices, undone=True)

    def _bind(self, choices: Any) -> None:
        if self.game.seed:
            self.game.bound |= dict(choices)

    def _log(self, kind: str, **details: Any) -> Event:
        return self.game.log.create(
            version=self.game.version, kind=kind, round=self.standing.round, **details
        )
