"""The race behind the leaders. As in `facts`, a kind is the whole of what its lines may claim."""

from collections.abc import Collection, Iterator

from races.call.facts import Fact, at
from races.rules.field import RaceStanding

MOST_LISTED = 4


def battles(before: RaceStanding, after: RaceStanding) -> Iterator[Fact]:
    """What can be said further back, the closest contests first. Each runner there is in at least one."""
    groups = {place: at(after, place) for place in sorted(set(filter(None, after.positions))) if place > 1}
    alone = {place: posts[0] for place, posts in groups.items() if len(posts) == 1}
    pairs = [(place, post, alone[place + 1]) for place, post in alone.items() if place + 1 in alone]
    rear = max(groups, default=0)

    for place, posts in groups.items():
        if len(posts) == 1:
            continue
        if _gap(after, after.leaders[0], posts[0]) == 1:
            yield Fact("just behind", posts)
        elif place == rear:
            yield Fact("level last", posts)
        else:
            yield Fact("neck and neck", posts, number=place)
    for place, post, chaser in pairs:
        was, chaser_was = before.positions[post - 1] or 0, before.positions[chaser - 1] or 0
        if before.round and chaser_was < was and place < was:
            yield Fact("passes", [post], [chaser], place)
        elif _gap(after, post, chaser) == 1:
            yield Fact("duel", [post], [chaser], place)
    for place, post, chaser in pairs:
        yield Fact("followed", [post], [chaser], place)
    for place, post in alone.items():
        yield Fact("trails", [post]) if place == rear else Fact("placed", [post], number=place)
    for place, post, chaser in pairs:
        if place + 2 in alone:
            yield Fact("in order", [post, chaser, alone[place + 2]], number=place)


def in_the_pack(after: RaceStanding, unnamed: Collection[int]) -> Iterator[Fact]:
    """Those still to be named in each group behind the leaders that is too big to list."""
    for place in sorted(set(filter(None, after.positions))):
        group = at(after, place)
        if place > 1 and len(group) > MOST_LISTED and (some := [post for post in group if post in unnamed]):
            yield Fact("in the pack", some[:MOST_LISTED], number=place)


def third(after: RaceStanding) -> list[Fact]:
    return [Fact("third", posts)] if len(posts := at(after, 3)) == 1 else []


def also_ran(after: RaceStanding, unnamed: Collection[int]) -> list[Fact]:
    posts = sorted(unnamed, key=lambda post: after.positions[post - 1] or 0)
    return [Fact("also ran", posts)] if posts else []


def _gap(standing: RaceStanding, post: int, behind: int) -> int | None:
    return standing.scores[post - 1] - standing.scores[behind - 1] if standing.scores else None
