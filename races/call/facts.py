"""What is worth saying of a round. A fact's kind is the whole of what its lines may claim."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from races.rules.field import RaceStanding, ScoredStanding
from races.rules.flat import Scores
from races.rules.hazard import Order

CLEAR_WIN = 6
"""The margin of an easy win in the standard games."""


class Fact(NamedTuple):
    kind: str
    who: Sequence[int] = ()
    other: Sequence[int] = ()
    number: int = 0
    named: Sequence[int] = ()
    """Those of `who` and `other` whom the line names. The rest are counted."""


class Form(NamedTuple):
    """What was known of the field before the start."""

    chances: Sequence[float] = ()
    streaks: Sequence[int] = ()

    @property
    def favourite(self) -> int | None:
        """The post that was clearly likeliest to win, if there was one."""
        ranked = sorted(self.chances, reverse=True)
        return (
            self.chances.index(ranked[0]) + 1 if len(ranked) > 1 and ranked[0] - ranked[1] >= 0.03 else None
        )


def margin(standing: RaceStanding) -> int | None:
    """A sole leader's lead on score over the next runner."""
    if standing.scores is None or len(standing.leaders) != 1 or len(standing.running) < 2:
        return None
    first, second = sorted((standing.scores[post - 1] for post in standing.running), reverse=True)[:2]
    return first - second


def at(standing: RaceStanding, position: int | None) -> list[int]:
    return [post for post, held in enumerate(standing.positions, 1) if held == position]


def last(standing: RaceStanding) -> list[int]:
    worst = max(filter(None, standing.positions), default=1)
    return at(standing, worst) if worst > 1 else []


def casualties(before: RaceStanding, after: RaceStanding) -> list[Fact]:
    gone: dict[str, list[int]] = {}
    for post in before.running:
        if why := after.out[post - 1]:
            gone.setdefault(why, []).append(post)
    return [Fact(why if len(posts) == 1 else "several out", posts) for why, posts in gone.items()]


def front(before: RaceStanding, after: RaceStanding, clear: float = CLEAR_WIN) -> Fact:
    """The one thing to say of the head of the race."""
    leaders, lead = after.leaders, margin(after)
    if after.finished:
        return _finish(before, after, clear)
    if isinstance(after, ScoredStanding) and after.at_wire:
        return Fact("still level" if in_run_off(before) else "to a run-off", leaders)
    if len(after.running) == 1:
        return Fact("alone", leaders)
    if len(leaders) > 1:
        return Fact("level break" if after.round == 1 else "level", leaders)
    if not before.round:
        return Fact("break", leaders)
    if leaders != before.leaders:
        passed = [post for post in before.leaders if post in after.running and post not in leaders]
        kind = "edges ahead" if leaders[0] in before.leaders else "takes the lead"
        return Fact(kind if passed else "left in front", leaders, passed)
    was = margin(before)
    # A lead that grew only because the second horse went out is not drawing away.
    chased = any(post in after.running for post in at(before, 2))
    if lead is None or was is None or lead == was or not chased:
        return Fact("holds", leaders, at(after, 2))
    return Fact("draws away" if lead > was else "pressed", leaders, at(after, 2), lead)


def in_run_off(standing: RaceStanding) -> bool:
    return isinstance(standing, ScoredStanding) and standing.at_wire


def _finish(before: RaceStanding, after: RaceStanding, clear: float) -> Fact:
    winners, lead = after.leaders, margin(after)
    if not winners:
        return Fact("no finisher")
    if len(winners) > 1:
        return Fact("dead heat", winners)
    if len(after.running) == 1:
        return Fact("sole finisher", winners)
    if after.round == before.round:
        return Fact("left the winner", winners)
    if in_run_off(before):
        return Fact("wins the run-off", winners)
    if lead == 1:
        return Fact("photo finish", winners, at(after, 2))
    caught = any(post in after.running for post in before.leaders)
    if winners[0] not in before.leaders and before.round and caught:
        return Fact("wins late", winners, at(after, 2))
    return Fact("wins clear" if lead and lead >= clear else "wins", winners, at(after, 2), lead or 0)


def asides(before: RaceStanding, after: RaceStanding, form: Form) -> Iterator[Fact]:
    """What else is true, most striking first."""
    favourite, field_size = form.favourite, len(after.positions)
    if after.finished:
        for post in after.leaders:
            if form.streaks and form.streaks[post - 1]:
                yield Fact("streak", [post], number=form.streaks[post - 1] + 1)
        if favourite and len(after.leaders) == 1:
            if after.leaders == [favourite]:
                yield Fact("favourite wins", [favourite])
            elif form.chances[after.leaders[0] - 1] <= form.chances[favourite - 1] / 2:
                yield Fact("upset", after.leaders, [favourite])
        return
    if in_run_off(after):
        return
    if not before.round:
        if len(trailing := last(after)) == 1:
            yield Fact("slow away", trailing)
        return

    # Places gained only because others dropped out are no charge.
    def gain(post: int) -> int:
        ahead = (other for other in after.running if _ahead(before, other, post))
        return sum(_ahead(after, post, other) for other in ahead)

    risen = [
        post for post in after.running if (after.positions[post - 1] or 0) < (before.positions[post - 1] or 0)
    ]
    if len(tail := last(before)) == 1 and tail[0] in risen and gain(tail[0]) >= 3:
        yield Fact("charge from last", tail, number=after.positions[tail[0] - 1] or 0)
    if favourite in after.running and favourite:
        was, now = before.positions[favourite - 1] or 0, after.positions[favourite - 1] or 0
        if now > was and now > max(field_size / 2, 2):
            yield Fact("favourite fades", [favourite], number=now)
    yield from _injuries(before, after)
    mover = max((post for post in risen if post not in after.leaders), key=gain, default=None)
    if mover and gain(mover) >= 2:
        yield Fact("moves up", [mover], number=after.positions[mover - 1] or 0)
    yield from _course(before, after)


def _injuries(before: RaceStanding, after: RaceStanding) -> Iterator[Fact]:
    if isinstance(before, Order) and isinstance(after, Order):
        hurt = [post for post in after.running if after.hurt[post - 1] > before.hurt[post - 1]]
        yield from (Fact("hurt", [post]) for post in hurt)


def _course(before: RaceStanding, after: RaceStanding) -> Iterator[Fact]:
    if isinstance(after, Scores) and len(after.jumps) > 1 and list(after.jumps) == after.running:
        yield Fact("all over", after.running)
    if isinstance(before, Order) and isinstance(after, Order) and after.reached > before.reached:
        yield Fact("checkpoint", number=after.reached)


def _ahead(standing: RaceStanding, post: int, other: int) -> bool:
    return (standing.positions[post - 1] or 0) < (standing.positions[other - 1] or 0)
