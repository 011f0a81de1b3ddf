"""A record, as people read it."""


def wins_from(starts: int, wins: int) -> str:
    if not starts:
        return "No races yet"
    return f"{wins:,} win{'s' * (wins != 1)} from {starts:,} race{'s' * (starts != 1)}"
