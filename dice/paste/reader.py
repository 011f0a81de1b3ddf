"""Finds the rolls in a paste. A number is a die only if it stands in a format that is known."""

import re
from collections.abc import Callable, Container

from dice.errors import Refused
from dice.paste import bots, by_hand, surroundings
from dice.paste.chat import Chat, Pasted, lines_of, name_of, refusal

type Format = Callable[[str, Chat], list[Pasted] | None]

# A bot's roll is unmistakable, so one paste may hold several bots'. Each of the other formats could also be
# somebody's remark, and is believed only in a paste that holds no other kind of roll.
BOTS: list[Format] = [
    bots.dice_maiden,
    bots.rollem,
    bots.roll20,
    bots.avrae,
    bots.chat_room,
    bots.sentence,
    bots.warcraft,
    bots.final_fantasy,
]
BY_HAND: list[Format] = [by_hand.numbers, by_hand.names_and_numbers]
HEADERS = [surroundings.discord_header, surroundings.foundry_header, surroundings.avrae_header]
ASIDES = [surroundings.total, surroundings.round_number, surroundings.command]

LIKE_A_ROLL = re.compile(
    r"\dd\d{1,4}[^(\[=⟵]{0,20}[(\[=] ?[~\d]|\bd\d{1,4} ?[(\[] ?\d|Roll: \[|Request:|⟵|Random!|sided di"
    r"|rolling \d{0,3}d\d|rolls? (?:an? )?\d{1,9} \("
)
CHANNEL = re.compile(r"\[(?:\d{1,2}\. )?[^\W\d]")
TALKER = re.compile(r"([^:]{1,80}):")


def read_rolls(text: str, known: Container[str] = ()) -> list[Pasted]:
    """Every roll in the text, in order. `known` holds the `name_of` each name that stands for a runner."""
    chat = Chat(lines_of(text), known)
    rolls: list[Pasted] = []
    kinds: dict[Format | None, str] = {}
    chatter = []
    while chat.lines:
        line = chat.lines.popleft()
        reader, found = _read_line(line, chat)
        if found is None:
            if LIKE_A_ROLL.search(line):  # Passing over it would give its runner the next one's dice.
                raise _unknown(line)
            chatter.append(line)
            if talker := TALKER.match(line):
                chat.last_to_talk = talker[1]
            if name_of(line) in known:
                chat.heading = (chat.author, line)
        elif found:
            rolls += [_headed(roll, chat) if reader in BOTS else roll for roll in found]
            chat.heading = ("", "")
            kinds.setdefault(None if reader in BOTS else reader, line)
        chat.chatter = line if found is None else ""
    if len(kinds) > 1:
        first, second = (line[:40] for line in list(kinds.values())[:2])
        raise refusal(f"“{first}” and “{second}” are different kinds of roll. Enter one kind at a time.")
    if not rolls or any(reader in kinds for reader in BY_HAND):
        _refuse_slips(chatter, rolls, known)
    if rolls and chat.commands and None not in kinds:  # A number after it may be its total.
        raise refusal(f"It is not clear what “{chat.commands[0][1][:40]}” gave. Type only the dice.")
    if not rolls:
        raise refusal("No dice found. Type the numbers thrown, such as 2 4 6 2 3 6.")
    return rolls


def _headed(roll: Pasted, chat: Chat) -> Pasted:
    """A name on a line of its own says whom its author's next roll is for."""
    author, name = chat.heading
    theirs = not author or name_of(author) == name_of(roll.speaker)
    return roll._replace(label=name) if name and theirs and not roll.label else roll


def _read_line(line: str, chat: Chat) -> tuple[Format | None, list[Pasted] | None]:
    if any(header(line, chat) for header in HEADERS):
        return None, []
    for reader in [*BOTS, bots.foundry]:
        if found := reader(line, chat):
            return reader, found
    if any(aside(line, chat) for aside in ASIDES):
        return None, []
    for reader in BY_HAND:
        if found := reader(line, chat):
            return reader, found
    return None, None


def _refuse_slips(chatter: list[str], rolls: list[Pasted], known: Container[str]) -> None:
    """Among typed dice, a line that is not understood may be a mistyped roll, or the name of the next."""
    labels = {roll.label for roll in rolls}
    for line in chatter:
        suspect = line in labels or re.search(r"\d", line)
        if suspect and name_of(line) not in known and not CHANNEL.match(line):
            raise _unknown(line)


def _unknown(line: str) -> Refused:
    odd = [word for word in re.split(r"[ ,;]+", line) if word and not word.isdecimal()]
    what = (
        f"“{odd[0][:20]}” is not a die"
        if len(odd) == 1
        else f"“{line[:60]}” is not a roll that is known here"
    )
    return refusal(f"{what}. Type whole numbers, such as 2 4 6, or names and numbers, such as Comet: 7.")
