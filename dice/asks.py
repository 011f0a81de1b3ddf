"""The things that a round of any game may ask for. A round is a generator that yields them."""

from collections.abc import Callable, Generator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

type Pick = int | str

TOP_SHOWN_AS_ZERO = (10, 100)
"""A d10 prints its ten as 0, and percentile dice their hundred as 00."""


class Target(NamedTuple):
    """What a save must show: above the DV, and not above the score."""

    ability: str
    score: int
    dv: int
    rival: int | None = None
    """The post that it is against."""


class Die(NamedTuple):
    faces: int
    post: int
    purpose: str
    target: Target | None = None


class Typed(NamedTuple):
    """A die that a person has thrown."""

    face: int
    faces: int | None = None
    """The kind of die, where their text says."""


class Choice(NamedTuple):
    post: int
    purpose: str
    options: tuple[Pick, ...]
    default: Pick


class Roll(NamedTuple):
    dice: Sequence[Die]
    together: bool = False
    """One hand throws them all, so half of them is a slip and not a pause."""


class Choose(NamedTuple):
    """Choices made at the same time, none in sight of another."""

    choices: Sequence[Choice]


class Watch(NamedTuple):
    """Tells the runner how to get the standing so far, should the round stop part-way."""

    standing: Callable[[], Any]


type Ask = Roll | Choose | Watch
type Play[Result] = Generator[Ask, Sequence[Any], Result]


@lru_cache(4096)
def one_die(faces: int, post: int, purpose: str) -> Roll:
    """Kept, since a simulation asks for the same few again and again."""
    return Roll((Die(faces, post, purpose),))


def roll(faces: int, post: int, purpose: str) -> Play[int]:
    (face,) = yield one_die(faces, post, purpose)
    return int(face)
