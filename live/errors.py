from dice.errors import Refused


class Stale(Refused):
    """The game changed after the writer last saw it, so the write was not applied."""
