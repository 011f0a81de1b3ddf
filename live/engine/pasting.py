"""Typed and pasted dice on their way into a game: the names that it knows, and the speakers that it remembers."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence

from dice.asks import Die, Typed
from dice.errors import Refused
from dice.paste.chat import Pasted, name_of
from dice.paste.placing import ANNOUNCER, NOBODY, Names, RoundSoFar, place
from dice.paste.reader import read_rolls
from dice.runner import AnswerSource
from live.engine.session import GameSession
from live.models import Game

type Answers = Mapping[str, int | str]
"""For each speaker, a post, or one of `ROLES`."""

ROLES = {"announcer": ANNOUNCER, "nobody": NOBODY}
MOST_REMEMBERED = 100


def names_in(game: Game) -> Names:
    owners = dict(game.seating().values_list("post", "user__username"))
    people = [
        (entry.get("rider") or look.get("rider", ""), look.get("stable", ""), owners.get(post) or "")
        for post, (entry, look) in enumerate(zip(game.entries, game.looks, strict=True), 1)
    ]
    names = Names([entry["name"] for entry in game.entries], people)
    # A speaker is remembered by a name and not a post, so that it lasts through a new draw and into the next race.
    found = {
        key: [ROLES[kept["role"]]] if "role" in kept else list(names.posts(kept["for"]))
        for key, kept in game.speakers.items()
    }
    names.remembered = {key: posts[0] for key, posts in found.items() if len(posts) == 1}
    return names


def enter(session: GameSession, source: AnswerSource, dice: Sequence[int] | str, speakers: Answers) -> bool:
    """Put a host's dice in a supply, and say whether they are an unknown announcer's.

    Text is read here, so the caller has checked who may.
    """
    if not isinstance(dice, str):
        source.dice.extend(dice)
        return False
    _remember(session.game, speakers)
    names, now = names_in(session.game), session.open
    rolls = read_rolls(dice, names)
    if names.remembered.get(name_of(now.announcer), ANNOUNCER) != ANNOUNCER:
        # They were taken for the announcer, and their dice went to whoever was next.
        theirs = [Typed(face, faces) for slot, faces, face in now.typed if slot in now.announced]
        rolls.insert(0, Pasted(theirs, now.announcer))
        now.given = {slot: answer for slot, answer in now.given.items() if slot not in now.announced}
        now.announcer, now.announced = "", []
    next_up = session.run(AnswerSource(defaults=True))
    due = Counter(slot.ask.post for slot in next_up.waiting if isinstance(slot.ask, Die))
    placed = place(rolls, names, RoundSoFar(due, next_up.together, now.announcer, now.by_name))
    source.dice.extend(placed.in_order)
    source.named = {post: deque(own) for post, own in placed.by_post.items()}
    now.by_name |= bool(placed.by_post)
    now.announcer = placed.announcer or now.announcer
    return bool(placed.announcer)


def own_dice(session: GameSession, post: int, text: str) -> list[Typed]:
    """A rider's throw, under whatever name they have in chat, but not another runner's."""
    names = names_in(session.game)
    rolls = read_rolls(text, names)
    named = {
        other
        for roll in rolls
        for name in (roll.speaker, roll.label)
        if (other := names.own.get(name_of(name)))
    }
    if named - {post} or len({name_of(roll.speaker) for roll in rolls}) > 1:
        raise Refused(f"Enter only the dice for {session.setup.name(post)}.", field="dice")
    return [die for roll in rolls for die in roll.dice]


def _remember(game: Game, speakers: Answers) -> None:
    stables = [look.get("stable") for look in game.looks]
    for speaker, answer in speakers.items():
        if answer in ROLES:
            kept = {"role": answer}
        elif isinstance(answer, int) and 1 <= answer <= len(game.entries):
            stable = stables[answer - 1]
            kept = {
                "for": stable if stable and stables.count(stable) == 1 else game.entries[answer - 1]["name"]
            }
        else:
            raise Refused(f"There is no lane {answer} in a race of {len(game.entries)}.", field="dice")
        if key := name_of(speaker):
            game.speakers = dict(
                [*game.speakers.items(), (key, {"name": speaker, **kept})][-MOST_REMEMBERED:]
            )
