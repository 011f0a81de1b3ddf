"""Timings as a Markdown table, and ratios against their targets."""

import os
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from statistics import median


@dataclass(frozen=True)
class Target:
    what: str
    ratio: float
    at_least: float = 0
    at_most: float = float("inf")
    unit: str = "times"

    @property
    def met(self) -> bool:
        return self.at_least <= self.ratio <= self.at_most

    def __str__(self) -> str:
        bound = f"at least {self.at_least:g}" if self.at_least else f"at most {self.at_most:g}"
        return (
            f"{self.what}: {self.ratio:.2f} {self.unit} (target: {bound}): {'met' if self.met else 'MISSED'}"
        )


def report(title: str, timings: Mapping[str, Sequence[float]], targets: Sequence[Target]) -> int:
    """Print timings given in seconds. The result is an exit status: 1 if a target was missed."""
    stack = ", ".join(f"{name} {version(name)}" for name in ("Django", "channels", "daphne"))
    print(title)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {stack}\n")
    if timings:
        print("| ms | best | median | worst |\n|---|---|---|---|")
    for name, seconds in timings.items():
        figures = " | ".join(f"{1000 * pick:.1f}" for pick in (min(seconds), median(seconds), max(seconds)))
        print(f"| {name} | {figures} |")
    print("", *targets, sep="\n")
    return 0 if all(target.met for target in targets) else 1
