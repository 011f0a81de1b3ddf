"""The product, with its exact odds swapped for constants: what a round would cost without them."""

from typing import Any

from races.rules import odds


def _even(race: Any, now: Any) -> tuple[float, ...]:
    return (1 / len(race.entries),) * len(race.entries)


if __name__ == "__main__":
    odds.race_day_chances = odds.match_chances = _even

    from homestretch.cli import main

    main()
