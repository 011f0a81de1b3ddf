"""Says whose each pasted roll is: a runner's by name, or the announcer's, which go to the next dice due."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from dice.asks import Typed
from dice.errors import Refused
from dice.paste.chat import Pasted, name_of, refusal

ANNOUNCER, NOBODY = 0, -1
"""Whom a speaker may roll for, besides a post: whoever is next, or nobody in this game."""
MOST_UNKNOWN_SPEAKERS = 20
MOST_WORDS = 8
CLOSE_ENOUGH = 0.8
COMMON_WORDS = {"the", "and", "for"}


class UnknownSpeakers(Refused):
    """The rolls of these speakers cannot be placed until the host says whose they are."""

    def __init__(self, names: Sequence[str]) -> None:
        if len(names) == 1:
            question = f"Which runner does {names[0]} roll for?"
        else:
            question = f"Which runners do {', '.join(names[:-1])} and {names[-1]} roll for?"
        super().__init__(question, field="dice")
        self.names = names


class Names:
    """All that stands for a runner in chat."""

    def __init__(self, runners: Sequence[str], people: Sequence[Iterable[str]]) -> None:
        """`people` has each post's rider, owner and stable."""
        self.runners = runners
        self.own: dict[str, int] = {}
        self.people: defaultdict[str, set[int]] = defaultdict(set)
        self.remembered: dict[str, int] = {}
        self.words: defaultdict[str, set[int]] = defaultdict(set)
        for post, runner in enumerate(runners, 1):
            for word in (name_of(runner), *re.findall(r"[^\W\d]{3,}", name_of(runner))):
                self.words[word].add(post)
            lanes = (f"lane {post}", f"post {post}", f"#{post}", f"#{post} {runner}", f"{post} {runner}")
            self.own |= dict.fromkeys(map(name_of, lanes), post)
            for person in filter(None, people[post - 1]):
                self.people[name_of(person)].add(post)
        self.own |= {name_of(runner): post for post, runner in enumerate(runners, 1)}

    def __contains__(self, key: object) -> bool:
        return bool(key) and (key in self.own or key in self.remembered or key in self.people)

    def posts(self, name: str) -> Collection[int]:
        key = name_of(name)
        for table in (self.own, self.remembered):
            if key and key in table:
                return [table[key]]
        return self.people.get(key, ())

    def hinted(self, text: str) -> set[int]:
        """The posts whose runner an unknown name or remark has a word of, or nearly."""
        if (key := name_of(text)[:100]) in self:
            return set()
        words = [word for word in re.findall(r"\w{3,}", key) if word not in COMMON_WORDS][:MOST_WORDS]
        near = (
            found for word in (key, *words) for found in get_close_matches(word, self.words, 3, CLOSE_ENOUGH)
        )
        return {post for found in near for post in self.words[found]}


@dataclass
class Placed:
    in_order: list[Typed] = field(default_factory=list)
    by_post: dict[int, list[Typed]] = field(default_factory=dict)
    announcer: str = ""
    """The unknown speaker whose dice are `in_order`, if they have one."""


@dataclass(frozen=True)
class RoundSoFar:
    due: Mapping[int, int]
    """How many dice each post is being asked for."""
    together: bool = False
    announcer: str = ""
    by_name: bool = False
    """Some die of this round has been placed by name."""


def place(rolls: Sequence[Pasted], names: Names, so_far: RoundSoFar) -> Placed:
    whose = _whose(rolls, names)
    said: defaultdict[str, list[Typed]] = defaultdict(list)
    for name, roll in zip(whose, rolls, strict=True):
        said[name_of(name)] += roll.dice
    spelling = {name_of(name): name.removeprefix("@")[:80] for name in reversed(whose)}
    posts = {key: _post(spelling[key], len(dice), names, so_far) for key, dice in said.items() if key}
    if "" in said and any(post != NOBODY for post in posts.values()):
        raise refusal("Some of these rolls have a name and some have none. Enter one kind at a time.")

    strangers = [spelling[key] for key, post in posts.items() if post is None]
    by_name = so_far.by_name or any(post and post > 0 for post in posts.values())
    if strangers:
        earlier = [so_far.announcer] if so_far.announcer and name_of(so_far.announcer) not in posts else []
        unknown = [name for name in earlier if name_of(name) not in names] + strangers
        key = name_of(strangers[0])
        short = so_far.together and len(said[key]) < sum(so_far.due.values())
        if sum(f" {name_of(runner)} " in f" {key} " for runner in names.runners) > 1:
            raise refusal(f"“{strangers[0]}” names several runners. Give each name with its own roll.")
        if by_name or len(unknown) > 1 or short or ANNOUNCER in posts.values() or names.hinted(key):
            raise UnknownSpeakers(unknown[:MOST_UNKNOWN_SPEAKERS])

    placed = Placed(announcer=strangers[0] if strangers else "")
    for name, roll in zip(whose, rolls, strict=True):
        if not (post := posts.get(name_of(name))):
            placed.in_order += roll.dice
        elif post != NOBODY:
            placed.by_post.setdefault(post, []).extend(roll.dice)
    if not (placed.in_order or placed.by_post):
        raise refusal("Those rolls are all by people who are not in this game.")
    return placed


def _whose(rolls: Sequence[Pasted], names: Names) -> list[str]:
    """For each roll, its label if that is or may be a runner's name, and otherwise its speaker."""
    labels: defaultdict[str, set[str]] = defaultdict(set)
    for roll in rolls:
        labels[roll.speaker].add(name_of(roll.label))

    def labelled(speaker: str) -> bool:
        several = len(labels[speaker] - {""}) > 1 and name_of(speaker) not in names
        if several or not speaker or any(label in names for label in labels[speaker]):
            return True
        return any(names.hinted(label) - set(names.posts(speaker)) for label in labels[speaker])

    by_label = set(filter(labelled, labels))
    return [roll.label if roll.label and roll.speaker in by_label else roll.speaker for roll in rolls]


def _post(name: str, dice: int, names: Names, so_far: RoundSoFar) -> int | None:
    """None for a stranger."""
    key, posts = name_of(name), names.posts(name)
    if key in names.own or key in names.remembered:
        return next(iter(posts))
    if key.startswith("lane ") and key[5:].isdecimal():
        raise refusal(f"There is no {key} in a race of {len(names.runners)}.")
    # A host may own a runner too. More dice than that runner could use in a round are the whole field's.
    usable = max((so_far.due.get(post, 0) for post in posts), default=0) * (1 if so_far.together else 2)
    if not posts or (dice > max(usable, 1) and dice == sum(so_far.due.values())):
        return None
    if len(posts) > 1:
        theirs = " and ".join(names.runners[post - 1] for post in sorted(posts))
        raise refusal(f"{name} may mean {theirs}. Give the runner's name with each roll.")
    return next(iter(posts))
