from dice.errors import Refused


class Stale(Refused):
    """The game changed after the writer last saw it, so the write was not applied."""


class TooMany(Refused):
    """A limit on rate has been reached."""


def status_of(refusal: Refused) -> int:
    return 409 if isinstance(refusal, Stale) else 429 if isinstance(refusal, TooMany) else 422
