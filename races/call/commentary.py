"""Turns a round's facts into a line that has not been heard in this race."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from django.contrib.humanize.templatetags.humanize import ordinal

from live.engine import systems
from live.engine.commentary import announce
from races.call import facts
from races.call.facts import Fact, Form
from races.call.lines import LINES

MOST_NAMED = 4


def chosen_facts(given: systems.CommentaryInput) -> list[Fact]:
    before, after, used = given.before, given.after, given.memory
    chosen = facts.casualties(before, after)
    if after.round > before.round or after.finished:
        # Nothing can happen to a runner before "they're off".
        opening = not before.round and not after.finished
        chosen.insert(0 if opening else len(chosen), facts.front(before, after))
    if after.finished or (len(chosen) == 1 and after.round > before.round):
        form = Form(given.opening, [look.get("streak", 0) for look in given.looks])
        unspent = (
            fact
            for fact in facts.asides(before, after, form)
            if used.get(fact.kind, 0) < len(LINES[fact.kind])
        )
        chosen += islice(unspent, 2 if after.finished else 1)
    return chosen


def call(given: systems.CommentaryInput) -> tuple[str, dict[str, Any]]:
    if nudges := getattr(given.after, "nudges", ())[len(getattr(given.before, "nudges", ())) :]:
        return f"{given.setup.name(nudges[0].post)} gets {nudges[0]}", dict(given.memory)

    def words(fact: Fact) -> dict[str, Any]:
        names = {"who": _names(given, fact.who), "other": _names(given, fact.other)}
        return names | {"number": fact.number, "place": ordinal(fact.number) if fact.number else ""}

    return announce(given, LINES, [(fact.kind, words(fact)) for fact in chosen_facts(given)])


def _names(given: systems.CommentaryInput, posts: Sequence[int]) -> str:
    names = [given.setup.name(post) for post in posts]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
