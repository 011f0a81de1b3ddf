"""Rolls as people type them. Each function is one format, as in `bots`."""

import re

from dice.asks import TOP_SHOWN_AS_ZERO, Typed
from dice.paste.chat import WORD, Chat, Pasted, name_of, refusal

# 2 4 6    [2, 4, 6] = 12    A plus sign is no separator, since what follows it may be a modifier.
NUMBERS = re.compile(r"[(\[{]? ?(\d{1,9}(?:(?:[ ,;|、]|and)++\d{1,9})*+)[ ,;]?[)\]}]?(?: ?= ?(\d{1,9}))?\.?")
JOINERS = {":", "=", "-", "–", "—", "rolls", "rolled", "got"}
MOST_WORDS = 16


def numbers(line: str, chat: Chat) -> list[Pasted] | None:
    if not (found := NUMBERS.fullmatch(line)):
        return None
    faces = [int(face) for face in re.findall(r"\d+", found[1])]
    totals = {sum(face or zero for face in faces) for zero in (0, *TOP_SHOWN_AS_ZERO)}
    if found[2] and int(found[2]) not in totals:
        raise refusal(f"Those dice add up to {sum(faces)}, but the line says {found[2]}.")
    return [Pasted([Typed(face) for face in faces], chat.author, chat.chatter)]


def names_and_numbers(line: str, chat: Chat) -> list[Pasted] | None:
    """`Comet: 7, lane 2: 4`. A name that is known needs no colon."""
    words, rolls, at = WORD.findall(line.removesuffix(".")), [], 0
    while at < len(words):
        name, start = _name_at(words, at, chat)
        end = start
        while _is_die(words, end):
            end += 1
        if not name or (end == start and at):
            return None
        if end > start:  # Otherwise it is who posted the list.
            lane = name.isdecimal() and name not in chat.known
            dice = [Typed(int(word)) for word in words[start:end]]
            rolls.append(Pasted(dice, f"lane {name.lstrip('0')}" if lane else name))
        at = end
    return rolls or None


def _is_die(words: list[str], at: int) -> bool:
    return (
        at < len(words) and words[at].isdecimal() and len(words[at]) < 10 and words[at + 1 : at + 2] != [":"]
    )


def _name_at(words: list[str], at: int, chat: Chat) -> tuple[str, int]:
    """The name that starts here, if any, and where its dice start."""
    ahead = words[at : at + MOST_WORDS]
    colon = ahead.index(":") if ":" in ahead else None
    for length in range(colon or len(ahead), 0, -1):
        start = at + length + (length < len(ahead) and ahead[length] in JOINERS)
        if _is_die(words, start) and name_of(name := " ".join(ahead[:length])) in chat.known:
            return name, start
    name = " ".join(ahead[: colon or 0])
    return ("", at) if re.search(r"[\[\]]|\d[dD]\d", name) else (name, at + (colon or 0) + 1)
