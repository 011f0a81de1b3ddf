"""What a rider's own screen says: where they stand, what came of their last roll, and what they must roll now."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dice.asks import Pick
from dice.runner import whose
from live.engine.state import OpenRound, Prompt
from live.engine.systems import AnyPublicGame, Runner

MOST_FACES = 20


class Rider(NamedTuple):
    runner: Runner
    situation: str
    landed: Sequence[int]
    """Dice of this round that have had no outcome yet."""
    outcome: Sequence[str]
    chosen: Sequence[str]
    defaulted: Sequence[str]


class Throw(NamedTuple):
    runner: Runner
    dice: Sequence[Prompt]
    stakes: str

    @property
    def faces(self) -> range:
        """What a rider may tap. A throw of several dice, or of a big one, is typed."""
        faces = self.dice[0].faces or 0
        return range(1, faces + 1) if len(self.dice) == 1 and faces <= MOST_FACES else range(0)


def rider(view: AnyPublicGame, post: int, open_round: OpenRound) -> Rider:
    """Only for the rider's own eyes, since it tells what they have chosen."""
    system, entry, landed = view.system, view.setup.entries[post - 1], view.dice_of(post)

    def told(choices: Iterable[tuple[str, Pick]]) -> list[str]:
        return [
            system.choice_told(entry, whose(slot)[2], pick)
            for slot, pick in choices
            if whose(slot)[1] == post
        ]

    chosen = told(
        (slot, open_round.given[slot])
        for slot in dict.fromkeys(open_round.answered)
        if slot in open_round.given
    )
    this_round = system.workings(view.setup, view.shown, post) if view.shown != view.standing else []
    last_round = [] if landed or not view.standing.round else system.workings(view.setup, view.standing, post)
    return Rider(
        view.runners[post - 1],
        "" if view.status == "abandoned" or view.void_reason else system.situation(view, post),
        [] if this_round else landed,
        this_round or last_round,
        chosen,
        [] if chosen else told(view.defaulted),
    )


def throws(view: AnyPublicGame, posts: Sequence[int]) -> list[Throw]:
    due = ([prompt for prompt in view.awaiting if prompt.faces and prompt.post == post] for post in posts)
    return [
        Throw(view.runners[dice[0].post - 1], dice, view.system.stakes(view, dice[0])) for dice in due if dice
    ]
