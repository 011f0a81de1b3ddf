"""A record, as people read it."""


def wins_from(starts: int, wins: int) -> str:
    if not starts:
        return "No races yet"
    return f"{wins:,} win{'s' * (wins != 1)} from {starts:,} race{'s' * (starts != 1)}"


def cause_in_words(out: str) -> str:
    """Why a runner did not finish. Records and the API keep the racing term."""
    return "taken out" if out == "pulled up" else out
