"""The one runner: it answers a round from what is already known, then from a source of answers."""

from collections import Counter, deque
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dice.asks import TOP_SHOWN_AS_ZERO, Choice, Die, Pick, Roll, Typed, Watch
from dice.errors import Refused, counted
from dice.rules import AnyRules, AnySetup, Standing
from dice.sealed import sealed_die

type Rivals = Mapping[int, Callable[[Any, Choice], Pick]]
"""For each post that has no player, how it chooses from the standing so far."""


class Slot(NamedTuple):
    """One die or choice, under a key that nothing another runner does can change."""

    key: str
    ask: Die | Choice


def whose(key: str) -> tuple[int, int, str]:
    """The round, post and purpose in a slot's key."""
    number, post, purpose, _ = key.split(":")
    return int(number), int(post), purpose


class AnswerSource:
    """Where new answers come from: a seed or typed dice, and listed or default choices."""

    def __init__(
        self,
        *,
        seed: str = "",
        dice: Iterable[int | Typed] = (),
        named: Mapping[int, Iterable[Typed]] | None = None,
        choices: Iterable[Pick] = (),
        defaults: bool = False,
        bound: Mapping[str, Pick] | None = None,
    ) -> None:
        self.seed = seed
        self.dice = deque(dice)
        self.named = {post: deque(own) for post, own in (named or {}).items()}
        """Dice that are for one post, and no other."""
        self.spent: list[tuple[str, int, int]] = []
        """Slot, faces and face of each typed die that has been asked for."""
        self.choices = deque(choices)
        self.defaults = defaults
        self.bound = bound or {}
        """Choices that were made before an undo, and stand."""
        self.held: Container[int] = ()
        """Posts whose sealed dice stay covered until someone rolls them."""
        self.earlier: Mapping[str, Pick] = {}
        """Choices that were made before an undo, and are now the defaults."""

    def answer(self, slot: Slot, name: str) -> Pick | None:
        if isinstance(slot.ask, Die):
            if self.seed:
                return None if slot.ask.post in self.held else sealed_die(self.seed, slot.key, slot.ask.faces)
            if not (waiting := self.named.get(slot.ask.post) or self.dice):
                return None
            face = checked_die(waiting.popleft(), slot.ask, name)
            self.spent.append((slot.key, slot.ask.faces, face))
            return face
        pick = checked_choice(self.choices.popleft(), slot.ask, name) if self.choices else None
        if (bound := self.bound.get(slot.key)) in slot.ask.options:
            if pick not in (None, bound):
                raise Refused(f"{name} chose {bound} before the undo, and with sealed dice that stands.")
            return bound
        return default_of(slot.key, slot.ask, self.earlier) if pick is None and self.defaults else pick

    def refuse_leftovers(self, since: str) -> None:
        if self.dice:
            raise Refused(f"{counted(len(self.dice), 'die', 'dice')} too many: {since}.", field="dice")
        if self.choices:
            raise Refused(f"{counted(len(self.choices), 'choice')} too many: {since}.", field="choices")


class LookAhead(AnswerSource):
    """Finds the slots of dice that came before their turn, by playing on as if every other die were a 1."""

    def __init__(self, source: AnswerSource) -> None:
        super().__init__(defaults=True)
        self.named, self.earlier = source.named, source.earlier

    def answer(self, slot: Slot, name: str) -> Pick | None:
        answer = super().answer(slot, name)
        return 1 if answer is None else answer


def default_of(key: str, choice: Choice, earlier: Mapping[str, Pick]) -> Pick:
    return earlier[key] if earlier.get(key) in choice.options else choice.default


def checked_die(face: int | Typed, die: Die, name: str) -> int:
    if isinstance(face, Typed):
        if face.faces not in (None, die.faces):
            raise Refused(f"{name} rolled a d{face.faces}, and a d{die.faces} is due.", field="dice")
        face = die.faces if face.face == 0 and die.faces in TOP_SHOWN_AS_ZERO else face.face
    if not 1 <= face <= die.faces:
        raise Refused(f"A d{die.faces} cannot show {face} (the die for {name}).", field="dice")
    return face


def checked_choice(pick: Pick, choice: Choice, name: str) -> Pick:
    if pick not in choice.options:
        options = " or ".join(map(repr, choice.options))
        raise Refused(f"{name} cannot choose {pick!r} for {choice.purpose}, only {options}.", field="choices")
    return pick


@dataclass
class Progress:
    """How far a round got. It is whole when nothing is awaited."""

    standing: Any
    given: dict[str, Pick]
    dice: list[tuple[str, int, int]] = field(default_factory=list)
    """Slot, faces and face, in the order that the rules ask."""
    choices: list[tuple[str, Pick]] = field(default_factory=list)
    """Only those that are settled: everyone choosing at that moment has chosen."""
    asked: Sequence[Slot] = ()
    """The roll or choices at which the round stopped, answered or not."""
    together: bool = False

    @property
    def waiting(self) -> list[Slot]:
        return [slot for slot in self.asked if slot.key not in self.given]

    @property
    def thrown(self) -> bool:
        """Some die of this round is on the table, even one typed ahead of its turn."""
        return bool(self.dice) or any(isinstance(ask, Die) and key in self.given for key, ask in self.asked)


def run_round(
    rules: AnyRules,
    setup: AnySetup,
    standing: Standing,
    given: Mapping[str, Pick],
    source: AnswerSource,
    rivals: Rivals | None = None,
) -> Progress:
    progress = Progress(standing, dict(given))
    play = rules.play_round(setup, standing)
    ordinals: Counter[str] = Counter()
    so_far: Callable[[], Any] | None = None
    answers: Any = None
    while True:
        try:
            ask = play.send(answers)
        except StopIteration as end:
            progress.standing = end.value
            return progress
        if isinstance(ask, Watch):
            so_far, answers = ask.standing, ()
            continue
        slots, answers = [], []
        for question in ask[0]:
            stem = f"{standing.round + 1}:{question.post}:{question.purpose}"
            ordinals[stem] += 1
            slots.append(slot := Slot(f"{stem}:{ordinals[stem]}", question))
            answer = given.get(slot.key)
            if answer is None and rivals and isinstance(question, Choice) and question.post in rivals:
                answer = rivals[question.post](so_far() if so_far else standing, question)
            if answer is None:
                answer = source.answer(slot, setup.name(question.post))
            if answer is not None:
                progress.given[slot.key] = answer
                answers.append(answer)
                if isinstance(question, Die) and len(answers) == len(slots):
                    progress.dice.append((slot.key, question.faces, int(answer)))
        if len(answers) < len(slots):
            progress.asked = slots
            progress.together = isinstance(ask, Roll) and ask.together
            progress.standing = so_far() if so_far else standing
            return progress
        if not isinstance(ask, Roll):
            progress.choices += [(slot.key, pick) for slot, pick in zip(slots, answers, strict=True)]
