"""How house rules differ from the games as written, in words."""

from collections.abc import Iterable

from races.rules.house import Rewards
from races.systems.board import with_minus


def listed(numbers: Iterable[float]) -> str:
    return ", ".join(f"{number:g}" for number in numbers)


def signed(numbers: Iterable[int]) -> str:
    return ", ".join(with_minus(f"{number:+}") if number else "0" for number in numbers)


def instead(words: str, own: object, standard: object) -> list[str]:
    """`words` has a gap for the rule's value."""
    return [] if own == standard else [f"{words.format(own)} instead of {standard}"]


def of_bonus(rewards: Rewards, ceiling: int | None) -> list[str]:
    standard = Rewards()
    return [
        *instead("bonus changes of {}", signed(rewards.bonus_changes), signed(standard.bonus_changes)),
        *instead("a lowest bonus of {}", with_minus(rewards.bonus_floor), with_minus(standard.bonus_floor)),
        *([] if ceiling is None else [f"a highest bonus of {signed([ceiling])}"]),
    ]


def of_purse(rewards: Rewards) -> list[str]:
    return instead(
        "prize shares of {}", f"{listed(rewards.purse_shares)}%", f"{listed(Rewards().purse_shares)}%"
    )
