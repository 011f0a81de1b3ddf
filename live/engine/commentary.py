"""Picks lines of commentary, so that none is heard twice in a game and a replay hears the same."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.text import capfirst

from live.engine.systems import CommentaryInput


def announce(
    given: CommentaryInput, stock: Mapping[str, Sequence[str]], facts: Sequence[tuple[str, Mapping[str, Any]]]
) -> tuple[str, dict[str, Any]]:
    """A sentence for each fact, which is a kind of line and the words for its gaps, and the new notes."""
    used = dict(given.memory)
    sentences, stale = [], True
    for kind, words in facts:
        lines = random.Random(f"{given.game_id}:{kind}").sample(stock[kind], len(stock[kind]))
        turn = used[kind] = used.get(kind, 0) + 1
        stale = stale and turn > len(lines)
        sentences.append(lines[(turn - 1) % len(lines)].format(**words))
    # A long game outlasts any stock of lines. When no sentence is new, naming the round keeps the line new.
    stale = stale and given.after.round > given.before.round
    return " ".join([f"{capfirst(given.round_name)}:", *sentences] if stale else sentences), used
