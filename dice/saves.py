"""The d20 save: it succeeds above the difficulty (DV) and not above the score."""

from functools import lru_cache
from typing import NamedTuple

from dice.asks import Die, Roll, Target

DIFFICULTIES = {0: "easy", 4: "difficult", 8: "near impossible"}


class Save(NamedTuple):
    ability: str
    score: int
    dv: int
    die: int

    @property
    def made(self) -> bool:
        return self.dv < self.die <= self.score

    def __str__(self) -> str:
        return f"{self.ability.capitalize()} save: needed {needed(self.score, self.dv)}, rolled {self.die}"


def needed(score: int, dv: int) -> str:
    """The rolls that make a save, in words."""
    least, most = max(dv, 0) + 1, min(score, 20)
    if least > most:
        return "the impossible"
    return f"{least} to {most}" if least < most else f"exactly {most}"


@lru_cache(8192)
def save_die(post: int, purpose: str, ability: str, score: int, dv: int, rival: int | None) -> Roll:
    """Kept, since a simulation asks for the same ones again and again."""
    return Roll((Die(20, post, purpose, Target(ability, score, dv, rival)),))


@lru_cache(8192)
def judged(ability: str, score: int, dv: int, die: int) -> tuple[Save, bool]:
    """A save, and whether it was made."""
    return (save := Save(ability, score, dv, die)), save.made


def save_chance(score: int, dv: int) -> float:
    return max(min(score, 20) - max(dv, 0), 0) / 20
