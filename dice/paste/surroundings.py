"""The lines around rolls: headers, commands and totals. Each function says whether it knew the line."""

import re

from dice.paste.chat import STAMP, Chat, name_of
from dice.paste.notation import FORMULA

# Wren — Today at 21:04    A bot's badge, and the time, may be on lines of their own.
DISCORD_TIME = re.compile(rf"[—–] ?(?:{STAMP})?")
TIME_ALONE = re.compile(STAMP)
DISCORD_BADGE = re.compile(r"APP|BOT")
DISCORD_HEADER = re.compile(rf"(.{{0,100}}?)(?: \[\w{{1,4}}\],?)? ?(APP|BOT)? ?[—–-] ?{STAMP}")


def discord_header(line: str, chat: Chat) -> bool:
    if found := DISCORD_HEADER.fullmatch(line):
        chat.begin_message("" if found[2] else found[1])
        return True
    if not re.search(r"[^\W\d]", line) or "⟵" in line:
        return False
    bot = DISCORD_BADGE.fullmatch(line) or chat.take(DISCORD_BADGE)
    if (time := chat.take(DISCORD_TIME)) and len(time[0]) == 1:
        chat.take(TIME_ALONE)
    if time or bot:
        chat.begin_message("" if bot else line)
        return True
    return False


# Wren, and on the next line how long ago.
FOUNDRY_AGE = re.compile(r"Now|(?:\d{1,3} ?[a-z]{1,7},? ){1,3}ago")


def foundry_header(line: str, chat: Chat) -> bool:
    if found := not re.search(r"\d", line) and chat.take(FOUNDRY_AGE):
        chat.begin_message(line)
    return bool(found)


# @Wren 🎲    Or @Wren, and on the next line: Rolling 3 iterations...
AVRAE_MENTION = re.compile(r"(@[^:]{1,80}?|<@!?\d{1,20}>) ?(🎲|:game_die:)?")
AVRAE_ITERATIONS = re.compile(r"(?:([^:]{1,100}): )?Rolling \d{1,3} iterations(?:, DC \d{1,4})?\.\.\.")


def avrae_header(line: str, chat: Chat) -> bool:
    mention = AVRAE_MENTION.fullmatch(line)
    iterations = chat.take(AVRAE_ITERATIONS) if mention else AVRAE_ITERATIONS.fullmatch(line)
    if mention and (mention[2] or iterations):
        chat.begin_message(mention[1].removeprefix("@"))
    if iterations:
        chat.label = iterations[1] or ""
    return bool(iterations or (mention and mention[2]))


TOTAL = re.compile(
    r"((?:\w{1,12} )?(?:total|subtotal|sum|result|modifier|bonus)(?: \w{1,12})?)[:= ]{1,3}[-+]?\d{1,9}\.?"
    r"|= ?-?\d{1,9}|(?:\d{1,3} successes, )?-?\d{1,9} total\.?",
    re.I,
)


def total(line: str, chat: Chat) -> bool:
    found = TOTAL.fullmatch(line)
    return bool(found and name_of(found[1] or "") not in chat.known)


ROUND = re.compile(r"(round|turn|lap|race|heat) ?[:#]? ?\d{1,3}:?", re.I)


def round_number(line: str, chat: Chat) -> bool:
    found = ROUND.fullmatch(line)
    return bool(found and name_of(found[1]) not in chat.known and name_of(line) not in chat.known)


# !r 1d10+3    Rollem needs no prefix: 3d10ns the gate
COMMAND = re.compile(rf"[!/.][a-z]{{1,12}}(?: .*)?|((?:\d{{1,2}}#)?{FORMULA})(?: [^\d\[(=]{{1,100}})?")


def command(line: str, chat: Chat) -> bool:
    if (found := COMMAND.fullmatch(line)) and found[1]:
        chat.commands.append((chat.author, found[1]))
    return bool(found)
