"""A bulletin as plain text, BBCode or Discord's Markdown. Names run through every line, so all of it is escaped."""

import re
import textwrap
from collections.abc import Callable, Sequence
from datetime import datetime

from chat.bulletins import Bulletin

DISCORD_LIMIT = 2000
LONGEST_LINE = 900
"""Escaping at most doubles a line, so one this long fits a message."""

BREAK = "\N{ZERO WIDTH SPACE}"
_LIVE = re.compile(r"@|:(?=\S)|(?<=\S)\.(?=\w)")
_MARKDOWN = re.compile(r"[\\*_~`|<>\[\]#+-]|(?<=\d)[.)](?= )")
_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")
# Forums share no tag that turns BBCode off, so brackets become their full-width twins.
_BRACKETS = str.maketrans("[]", "［］")


def plain(bulletin: Bulletin, url: str = "") -> str:
    return _joined(
        *map(_one_line, (bulletin.heading, bulletin.call, *bulletin.lines)), _seal(bulletin, url), url
    )


def bbcode(bulletin: Bulletin, url: str = "") -> str:
    heading, call, *lines = (
        _inert(text).translate(_BRACKETS) for text in (bulletin.heading, bulletin.call, *bulletin.lines)
    )
    return _joined(
        f"[b]{heading}[/b]",
        call and f"[i]{call}[/i]",
        *lines,
        _seal(bulletin, url, "[url]{}[/url]"),
        url and f"[url]{url}[/url]",
    )


COPIES: dict[str, Callable[[Bulletin, str], str]] = {"text": plain, "bbcode": bbcode}


def discord(bulletin: Bulletin, url: str = "", starts_at: datetime | None = None) -> list[str]:
    """As many messages as it takes, split between lines."""
    lines = [f"**{line}**" for line in _markdown(bulletin.heading)]
    if starts_at:  # Discord shows these in each reader's own time zone.
        lines.append("Starts <t:{0}:F> (<t:{0}:R>)".format(int(starts_at.timestamp())))
    lines += [f"> {line}" for line in _markdown(bulletin.call)]
    lines += [line for text in bulletin.lines for line in _markdown(text)]
    messages: list[str] = []
    for line in filter(None, [*lines, _seal(bulletin, url, "<{}>"), url and f"<{url}>"]):
        if messages and _length(longer := f"{messages[-1]}\n{line}") <= DISCORD_LIMIT:
            messages[-1] = longer
        else:
            messages.append(line)
    return messages


def notes(title: str, story: Sequence[Bulletin], url: str = "") -> str:
    """A whole game as a Markdown document."""

    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", _inert(text)).replace("&", r"\&")

    blocks = [f"# {escaped(title)}"]
    for heading, call, lines, _ in story:
        blocks += [
            f"## {escaped(heading)}",
            escaped(call),
            _joined(*(f"- {escaped(line)}" for line in lines)),
        ]
    return "\n\n".join(filter(None, [*blocks, url and f"<{url}>"])) + "\n"


def _seal(bulletin: Bulletin, url: str, link: str = "{}") -> str:
    return f"Check the dice: {link.format(url + 'dice/')}" if url and bulletin.links_seal else ""


def _markdown(text: str) -> list[str]:
    pieces = textwrap.wrap(_one_line(text), LONGEST_LINE, break_on_hyphens=False)
    return [_MARKDOWN.sub(r"\\\g<0>", _inert(piece)) for piece in pieces]


def _inert(text: str) -> str:
    """Mentions, addresses and smileys look the same with an invisible break in them, and do nothing."""
    return _LIVE.sub(rf"\g<0>{BREAK}", _one_line(text))


def _one_line(text: str) -> str:
    # A change of writing direction in one name would turn the score beside it round.
    return " ".join(_DIRECTION.sub("", text).split())


def _joined(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _length(text: str) -> int:
    """In UTF-16 units, the strictest way to count."""
    return len(text.encode("utf-16-le")) // 2
