from dice.errors import Refused


class Stale(Refused):
    """The game changed after the writer last saw it, so the write was not applied."""


class TooMany(Refused):
    """A limit on rate has been reached."""


class Unconfirmed(Refused):
    """It cannot be taken back, and the user has yet to be asked. The message is the question."""


def status_of(refusal: Refused) -> int:
    return {Stale: 409, Unconfirmed: 428, TooMany: 429}.get(type(refusal), 422)
