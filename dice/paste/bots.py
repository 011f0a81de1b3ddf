"""Rolls as dice bots and games print them. Each function is one format.

It is given a line and the chat that follows. It returns the rolls, or None if the line is not in its format.
"""

import re
from itertools import pairwise

from dice.asks import Typed
from dice.paste.chat import Chat, Pasted, name_of, refusal
from dice.paste.notation import (
    FORMULA,
    PART,
    TERM,
    Term,
    altered,
    sorted_by,
    terms_of,
    thrown,
    total_only,
)

ARITHMETIC = re.compile(r"(?:[-+*/ ()\d=]|\[[^\[\]]{1,30}\])*+")
WHOLE_NUMBER = re.compile(r"-?\d{1,9}")

# OnlineHost: Wren rolled 3 10-sided dice: 2 9 6
CHAT_ROOM = re.compile(
    r"(?:OnlineHost: )?(?:([^:]{1,80}) )?rolled (?P<count>\d{1,3}) (?P<faces>\d{1,4})-sided di(?:ce|e): ?"
    r"(?P<dice>\d[\d ,]*)"
)


def chat_room(line: str, chat: Chat) -> list[Pasted] | None:
    if not (found := CHAT_ROOM.fullmatch(line)):
        return None
    term = Term(int(found["count"]), int(found["faces"]), "")
    return [Pasted(term.thrown(",".join(re.findall(r"\d+", found["dice"]))), found[1] or chat.author)]


# Wren rolls 3d10 and gets 2, 9 and 6 for a total of 17.    Wren: 3d10: [2][9][6]
SENTENCE = re.compile(
    rf"(?:([^:]{{1,80}}?)(?::| rolls| rolled) )?{TERM}(?::| and gets| and got) "
    r"(?P<dice>(?:[\d ,\[\]]|and)++)(?:(?:for a total of|=) \d{1,9})?\.?"
)


def sentence(line: str, chat: Chat) -> list[Pasted] | None:
    if not (found := SENTENCE.fullmatch(line)):
        return None
    return [
        Pasted(Term.of(found).thrown(",".join(re.findall(r"\d+", found["dice"]))), found[1] or chat.author)
    ]


# Result: 3d10 (2, 9, 6) + 1    The roll's comment, if it has one, stands in place of "Result".
AVRAE_DICE = re.compile(rf"{TERM} ?\((?P<dice>[^()]{{1,400}})\)")
AVRAE_LEAD = re.compile(r"(?:(@[^:]{1,80}?):? ?(?:🎲 ?)?)?(?:([^:]{1,100}): ?)?(?:Result: ?)?[-+ (\d~]{0,20}")


def avrae(line: str, chat: Chat) -> list[Pasted] | None:
    groups = list(AVRAE_DICE.finditer(line))
    if not (groups and (lead := AVRAE_LEAD.fullmatch(line, 0, groups[0].start()))):
        return None
    if "~~" in line:
        raise altered()
    if not ARITHMETIC.fullmatch(AVRAE_DICE.sub("", line[groups[0].start() :])):
        return None
    dice = [die for group in groups for die in Term.of(group).thrown(group["dice"])]
    return [Pasted(dice, lead[1] or chat.author, chat.label if lead[2] in (None, "Result") else lead[2])]


# 🎲 Wren Request: ul 3d10 Roll: [2, 9, 6] = 17 Reason: the gate    With sets, each roll has a line of its own.
MAIDEN_WORD = rf"\[?(?:ul|nr|p|[-+]|{PART}(?:[-+]{PART}){{0,40}}+)\]?(?= |$)"
MAIDEN_REQUEST = re.compile(
    rf"(?:(?:🎲|:game_die:) ?)?(?:(.{{1,80}}?) )?Request: ({MAIDEN_WORD}(?: {MAIDEN_WORD}){{0,80}}+) ?(.*)"
)
MAIDEN_ROLL = re.compile(
    r"(?:([^:]{1,80}): )?Rolls?: ((?:[-+ ~]{0,5}\[[^\[\]]{1,400}\])++)~{0,2}"
    r"(?: (?:=|Result:) -?\d{1,9})?(?: Reason: (.*))?"
)
MAIDEN_SET = re.compile(r"Set \d{1,2}: (Roll: .*)")
MAIDEN_TOTAL = re.compile(r"Total: -?\d{1,9}(?: Reason: (.*))?")


def dice_maiden(line: str, chat: Chat) -> list[Pasted] | None:
    if not (found := MAIDEN_REQUEST.fullmatch(line)):
        return None
    speaker, request, rest = found[1], found[2].strip("[]"), found[3]
    if speaker:  # It is named only on the first line of a request with several parts.
        chat.begin_message(speaker)
    listed, reason, terms = [rest] if rest else [], "", terms_of(request)
    while not rest and (one_set := chat.take(MAIDEN_SET)):
        listed.append(one_set[1])
    if not rest and (total := chat.take(MAIDEN_TOTAL)):
        reason = total[1] or ""
    rolls = [roll for text in listed if (roll := MAIDEN_ROLL.fullmatch(text))]
    if not rolls or len(rolls) < len(listed):
        raise altered() if "Roll: [" in rest else total_only(terms)
    if "ul" not in request.split() and any(term.count > 1 and not term.operators for term in terms):
        raise sorted_by("Dice Maiden", f"Roll with ul: /roll ul {request}")
    return [
        Pasted(thrown(terms, re.findall(r"\[(.*?)\]", roll[2])), chat.author, roll[1] or roll[3] or reason)
        for roll in rolls
    ]


# 'the gate', 19 ⟵ [9, 6, 2] 3d10 + 2
ROLLEM = re.compile(r"(?:(@[^,]{1,80}), ?)?(?:'(.{1,100})', ?)?-?\d{1,9} ?⟵ ?([^⟵]*)")
ROLLEM_DICE = re.compile(rf"\[(?P<dice>[^\[\]]{{1,400}})\] ?{TERM}")


def rollem(line: str, chat: Chat) -> list[Pasted] | None:
    """Its answer does not repeat `ns`, so dice that fall in order are believed only with the command beside them."""
    found = ROLLEM.fullmatch(line)
    if not (found and ARITHMETIC.fullmatch(ROLLEM_DICE.sub("", found[3]))):
        return None
    # The answers to one command, such as 6#1d10, follow each other.
    asked, last = chat.commands, not (chat.lines and ROLLEM.fullmatch(chat.lines[0]))
    dice = []
    for group in ROLLEM_DICE.finditer(found[3]):
        term = Term.of(group)
        faces = term._replace(operators=term.operators.removesuffix("ns")).thrown(group["dice"])
        unsorted = term.operators == "ns" or (asked and all(re.search(r"\dns\b", text) for _, text in asked))
        if term.count > 1 and not unsorted and all(one >= next_one for one, next_one in pairwise(faces)):
            cure = f"Roll with ns ({term.count}d{term.faces}ns) and paste your command too"
            raise sorted_by("Rollem", f"{cure}, or roll {term.count}#1d{term.faces}.")
        dice += faces
    askers = list(dict.fromkeys(author for author, _ in asked))
    if len(askers) > 1 and not (found[1] or name_of(found[2] or "") in chat.known):
        raise refusal(f"Rollem does not say whether it answers {' or '.join(askers[:2])}. Type the names.")
    if last:
        chat.commands = asked[1:]
    return (
        [Pasted(dice, found[1] or (askers[0] if askers else chat.author), found[2] or "")] if dice else None
    )


# Wren (GM):rolling 3d10 + 1    Then (2+9+6)+1 and =18, which a copy spreads over many lines.
ROLL20 = re.compile(rf"(?:([^:]{{1,80}}): ?)?rolling ({FORMULA}) ?([^(=]{{0,100}})(.*)")
ROLL20_WORKING = re.compile(r"[-+()\d =]+")


def roll20(line: str, chat: Chat) -> list[Pasted] | None:
    if not (found := ROLL20.fullmatch(line)):
        return None
    chat.last_to_talk = found[1] or chat.last_to_talk
    working, terms = [found[4]], terms_of(found[2])
    while not re.search(r"= ?-?\d", " ".join(working[-2:])):
        if not (more := chat.take(ROLL20_WORKING)):
            return None
        working.append(more[0])
    if any(term.operators in ("s", "sa", "sd") for term in terms):
        raise sorted_by("With an s in the roll, Roll20", "Leave the s out.")
    dice = thrown(terms, re.findall(r"\(([^()]*)\)", " ".join(working)))
    return [Pasted(dice, chat.last_to_talk.removesuffix(" (GM)"), found[3])]


# The formula, and the total on the next line. Unfolded, each term stands between them with its sum and its dice.
FOUNDRY = re.compile(FORMULA)
FOUNDRY_TERM = re.compile(rf"{TERM}(?: (?P<sum>\d{{1,9}}))?")


def foundry(line: str, chat: Chat) -> list[Pasted] | None:
    if not (FOUNDRY.fullmatch(line) and chat.lines):
        return None
    terms, dice = terms_of(line), []
    for term in terms if re.fullmatch(r"\d{1,9}", chat.lines[1] if len(chat.lines) > 1 else "") else ():
        if not (part := chat.take(FOUNDRY_TERM)):
            break
        numbers = [part["sum"]] if part["sum"] else []
        while len(numbers) <= term.count and (number := chat.take(WHOLE_NUMBER)):
            numbers.append(number[0])
        dice += (faces := term.thrown(",".join(numbers[1:]) or "0"))
        if numbers[:1] != [str(sum(die.face for die in faces))]:
            raise refusal(f"The dice of “{line}” do not add up to their sum. Type what each shows.")
    if not (total := chat.take(WHOLE_NUMBER)) and not dice:
        return None
    if total and not dice:
        if any(term.operators for term in terms):
            raise altered()
        if len(terms) > 1 or terms[0].count > 1 or re.search(r"- ?\d*d", line, re.I):
            raise total_only(terms)
        added = re.findall(r"(?:^|[-+]) ?\d+(?![\ddD])", re.sub(r"\[.*?\]", "", line))
        dice = [Typed(int(total[0]) - sum(int(number.replace(" ", "")) for number in added), terms[0].faces)]
    return [Pasted(dice, chat.author, chat.chatter)]


# Wren rolls 7 (1-10)    A player of another realm is Wren-Silvermoon.
WARCRAFT = re.compile(r"([^:\[\]]{1,80}) rolls? (\d{1,9}) \((\d{1,9})-(\d{1,9})\)\.?")


def warcraft(line: str, chat: Chat) -> list[Pasted] | None:
    if not (found := WARCRAFT.fullmatch(line)):
        return None
    speaker, face, lowest, highest = found.groups()
    if int(lowest) != 1:
        raise refusal(f"{speaker} rolled from {lowest} to {highest}, and a die starts at 1.")
    short = speaker.partition("-")[0]
    known_as = short if name_of(speaker) not in chat.known and name_of(short) in chat.known else speaker
    return [Pasted([Typed(int(face), int(highest))], known_as)]


# /random: Random! Wren Ashby rolls a 7 (out of 10).    /dice: (Wren Ashby) Random! (1-10) 7
FINAL_FANTASY = [
    re.compile(
        r"Random! (?:\(1-(?P<range>\d{1,4})\) )?(?P<name>[^:]{1,80}) rolls? an? ?(?:🎲 ?)?(?P<face>\d{1,4})"
        r"(?: \(out of (?P<faces>\d{1,4})\))?\.?"
    ),
    re.compile(
        r"(?:(?:\[\w{1,8}\] ?)?[(<]{1,2}[★●▲♦♥♠♣]?(?P<name>[^()<>]{1,80})[)>]{1,2} ?)?"
        r"Random! (?:\(1-(?P<faces>\d{1,4})\) ?)?(?:🎲 ?)?(?P<face>\d{1,4})"
    ),
]
UNSTATED_RANGE = 999


def final_fantasy(line: str, chat: Chat) -> list[Pasted] | None:
    for pattern in FINAL_FANTASY:
        if found := pattern.fullmatch(line):
            faces = found["faces"] or found.groupdict().get("range") or UNSTATED_RANGE
            return [Pasted([Typed(int(found["face"]), int(faces))], found["name"] or chat.author)]
    return None
