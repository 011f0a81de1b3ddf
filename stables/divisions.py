"""The systems and classes by which results are ranked. Each racing system adds its own."""

from collections.abc import Mapping

from clubs.models import Club

_labels: dict[str, str] = {}


def register(system: str, name: str, classes: Mapping[str, str]) -> None:
    _labels[system] = name
    _labels.update({f"{system}:{race_class}": f"{name}: {label}" for race_class, label in classes.items()})


def divisions(club: Club) -> dict[str, str]:
    return {key: label for key, label in _labels.items() if club.plays(key.partition(":")[0])}


def label(system: str, race_class: str) -> str:
    return _labels.get(f"{system}:{race_class}") or _labels.get(system, "")


def known(system: str, race_class: str) -> tuple[str, str]:
    """As much of a system and class as names a division."""
    system, race_class = system.lower().replace(" ", "-"), race_class.lower()
    return (
        (system, race_class if f"{system}:{race_class}" in _labels else "")
        if system in _labels and ":" not in system
        else ("", "")
    )
