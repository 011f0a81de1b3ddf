"""When two spellings are one name."""

import re
import unicodedata

from dice.rules import name_key

_QUOTES = str.maketrans("’‘ʼ`´′“”„″", "''''''\"\"\"\"")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_ACCENTS = re.compile("[\u0300-\u036f]")


def spelling(name: str) -> str:
    """The same whatever the case, spacing, Unicode form and kind of quotes."""
    return name_key(name.translate(_QUOTES))


def search_key(name: str) -> str:
    """The same whatever the accents too. Names that share only this may be two horses'."""
    if (key := spelling(name)).isascii():
        return key
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", key))
    return unicodedata.normalize("NFC", bare).translate(_LETTERS)
