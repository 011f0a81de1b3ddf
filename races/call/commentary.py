"""Turns a round's facts into a line that has not been heard in this race, and sees that every runner is named."""

from collections.abc import Mapping, Sequence
from itertools import islice
from math import ceil
from typing import Any

from django.contrib.humanize.templatetags.humanize import ordinal
from django.template.defaultfilters import pluralize

from live.engine import systems
from live.engine.commentary import announce
from races.call import battles, facts
from races.call.battles import MOST_LISTED
from races.call.facts import Fact, Form
from races.call.lines import LINES
from races.rules import flat, hazard, race_day
from races.rules.scale import scale_of

NAMED = "named"
"""The key, in the commentator's memory, of the round in which each post was last named. It may be missing."""
MOST_SENTENCES = 4
"""No battle is added to a line this long. Whoever is left out waits, at worst until the finish."""
LONG_AGO = 3
"""Rounds after which a runner is as due for a mention as any other."""


class Script:
    """The facts of one line, and whom they name."""

    def __init__(self, given: systems.CommentaryInput) -> None:
        self.given = given
        self.facts: list[Fact] = []
        self.last_named = {int(post): number for post, number in given.memory.get(NAMED, {}).items()}
        self.in_line: set[int] = set()

    @property
    def unnamed(self) -> list[int]:
        return [post for post in self.given.after.running if self.is_new(post)]

    def is_new(self, post: int) -> bool:
        return post not in self.last_named and post not in self.in_line

    def listed(self, posts: Sequence[int]) -> Sequence[int]:
        """Those of a group who are named, while the rest are counted."""
        if len(posts) <= MOST_LISTED:
            return posts
        after = self.given.after
        last_chance = sum(self.is_new(post) for post in posts if after.finished or after.out[post - 1])
        count = max(MOST_LISTED - 1, last_chance)
        longest_unnamed = sorted(posts, key=lambda post: self.last_named.get(post, -1))
        return posts if count >= len(posts) - 1 else longest_unnamed[:count]

    def add(self, *added: Fact) -> None:
        for fact in added:
            # A few kinds, such as "all over", are about runners whom their lines do not name.
            line = LINES[fact.kind][0]
            who = self.listed(fact.who) if "{who}" in line else ()
            other = self.listed(fact.other) if "{other}" in line else ()
            self.facts.append(fact._replace(named=(*who, *other)))
            self.in_line |= {*who, *other}

    def unspent(self, fact: Fact) -> bool:
        used = self.given.memory.get(fact.kind, 0) + sum(said.kind == fact.kind for said in self.facts)
        return bool(used < len(LINES[fact.kind]))

    def add_battles(self, may_wait: int) -> None:
        """One, and then more while too many runners are still unnamed."""
        while len(self.facts) < MOST_SENTENCES:
            if battle := self.best_battle(wanted=max(len(self.unnamed) - may_wait, 1)):
                self.add(battle)
            if not battle or len(self.unnamed) <= may_wait:
                return

    def best_battle(self, wanted: int) -> Fact | None:
        """The one with the most new names, up to those wanted, and then the runners who have waited longest."""
        before, after = self.given.before, self.given.after

        def merit(fact: Fact) -> tuple[int, bool, bool, int]:
            posts = [*self.listed(fact.who), *fact.other]
            waited = max(after.round - self.last_named.get(post, -LONG_AGO) for post in posts)
            varied = all(said.kind != fact.kind for said in self.facts)
            return (
                min(sum(map(self.is_new, posts)), wanted),
                varied,
                self.unspent(fact),
                min(waited, LONG_AGO),
            )

        found = [*battles.battles(before, after), *battles.in_the_pack(after, self.unnamed)]
        unsaid = (fact for fact in found if self.in_line.isdisjoint([*fact.who, *fact.other]))
        return max(unsaid, key=merit, default=None)


def chosen_facts(given: systems.CommentaryInput) -> list[Fact]:
    before, after, script = given.before, given.after, Script(given)
    # This round's share of the names is set so that none is left for the finish.
    may_wait = len(script.unnamed) - ceil(len(script.unnamed) / _rounds_before_finish(given))
    news = facts.casualties(before, after)
    if after.round == before.round and not after.finished:
        script.add(*news)
        return script.facts
    # Nothing can happen to a runner before "they're off".
    opening = not before.round and not after.finished
    clear = facts.CLEAR_WIN * scale_of(given.setup)
    news.insert(0 if opening else len(news), facts.front(before, after, clear))
    script.add(*news)

    form = Form(given.opening, [look.get("streak", 0) for look in given.looks])
    asides = filter(script.unspent, facts.asides(before, after, form))
    if after.finished:
        script.add(*islice(asides, 2))
        if len(script.facts) < MOST_SENTENCES - 1:
            script.add(*(fact for fact in battles.third(after) if script.in_line.isdisjoint(fact.who)))
        script.add(*battles.also_ran(after, script.unnamed))
    elif not facts.in_run_off(after):
        if len(news) == 1:
            script.add(*islice(asides, 1))
        script.add_battles(may_wait)
    return script.facts


def call(given: systems.CommentaryInput) -> tuple[str, dict[str, Any]]:
    if nudges := getattr(given.after, "nudges", ())[len(getattr(given.before, "nudges", ())) :]:
        return f"{given.setup.name(nudges[0].post)} gets {nudges[0]}", dict(given.memory)
    chosen = chosen_facts(given)
    line, memory = announce(given, LINES, [(fact.kind, _words(given, fact)) for fact in chosen])
    named = {str(post): given.after.round for fact in chosen for post in fact.named}
    return line, memory | {NAMED: memory.get(NAMED, {}) | named}


def _rounds_before_finish(given: systems.CommentaryInput) -> int:
    """With this one. A hazard race has no set length, but one turn in six reaches a checkpoint."""
    setup, after = given.setup, given.after
    if isinstance(after, hazard.Order):
        to_come = (hazard.checkpoints(setup) - after.reached) * 6 // max(len(after.running), 1) - 1
    elif isinstance(after, flat.Scores):
        to_come = setup.options.rounds - after.round
    else:  # A system with no calls of its own is taken to be as long as a standard Race Day.
        to_come = len(getattr(setup.options, "calls", race_day.CALLS)) - after.round
    return max(int(to_come), 1)


def _words(given: systems.CommentaryInput, fact: Fact) -> Mapping[str, Any]:
    match = isinstance(given.after, flat.Scores) and len(given.setup.entries) == 2
    return {
        "who": _names(given, fact.who, fact.named),
        "other": _names(given, fact.other, fact.named),
        "number": fact.number,
        "place": ordinal(fact.number) if fact.number else "",
        "margin": f"{fact.number} {'furlong' if match else 'point'}{pluralize(fact.number)}",
    }


def _names(given: systems.CommentaryInput, posts: Sequence[int], named: Sequence[int]) -> str:
    names = [given.setup.name(post) for post in posts if post in named]
    if others := len(posts) - len(names):
        names.append(f"{others} others")
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
