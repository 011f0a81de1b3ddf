"""A steward's changes to an order of finish."""

from collections.abc import Iterable, Sequence


def amended(positions: Sequence[int | None], changes: Iterable[tuple[int, int | None]]) -> list[int | None]:
    """Each change is a post, and the post that it goes behind, or None to disqualify it.

    It goes behind all that are level with that one. A change that would not move a runner down does nothing.
    """
    order = [
        [post for post, position in enumerate(positions, 1) if position == place]
        for place in sorted(set(filter(None, positions)))
    ]
    for post, behind in changes:
        at = {runner: index for index, level in enumerate(order) for runner in level}
        if post not in at or (behind and at.get(behind, -1) < at[post]):
            continue
        order[at[post]].remove(post)
        if behind:
            order.insert(at[behind] + 1, [post])
    places: dict[int, int] = {}
    for level in order:
        places |= dict.fromkeys(level, len(places) + 1)
    return [places.get(post) for post in range(1, len(positions) + 1)]
