"""Many races at once, each with its own host and crowd, beside one such race alone."""

import random
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from http.client import HTTPConnection
from statistics import quantiles

from benchmarks import hosting, options
from benchmarks.crowd import PATIENCE_SECONDS, Crowd
from benchmarks.hosting import CALLS, SETTLE_SECONDS, Product, Race
from benchmarks.machine import HOST, Machine
from benchmarks.report import Target, report

ROUND_SECONDS = 3
ALONE_RACES, ALONE_SECONDS = 34, 0.1
"""One race alone is run again and again, and faster, to have 200 rounds for its p99."""


def _run(
    product: Product, starts: Sequence[float], spectators: int, gap: float, settle: float
) -> list[float]:
    """Run a race from each start to its finish, and time each round from the request to its last spectator."""
    port = product.server.port
    with Crowd(port) as crowd, ExitStack() as stack:
        races = [Race(product) for _ in starts]
        hosts = {}
        for race in races:
            http = stack.enter_context(closing(HTTPConnection(HOST, port, timeout=PATIENCE_SECONDS)))
            http.connect()
            hosts[race] = replace(product.server, http=http)
        crowd.join([race.state["socket"] for race in races] * spectators, races[0].mark())
        crowd.idle(settle)
        zero = time.time()
        plan = [
            (zero + start + call * gap, race)
            for race, start in zip(races, starts, strict=True)
            for call in range(CALLS)
        ]
        due, times = deque(sorted(plan, key=lambda item: item[0])), list[float]()
        asked: dict[str, tuple[float, bytes]] = {}
        arrivals: dict[tuple[str, bytes], list[float]] = defaultdict(list)
        while len(times) < len(plan):
            if time.time() > zero + PATIENCE_SECONDS:
                raise TimeoutError("Some rounds never arrived.")
            if due and due[0][0] <= time.time():
                race = due.popleft()[1]
                if (path := race.state["socket"]) in asked:
                    if len(arrivals[path, asked[path][1]]) < spectators:
                        raise TimeoutError("A round had not arrived when the next was due.")
                    race.state = hosts[race].answer()
                asked[path] = (time.time(), race.mark(1))
                race.ask(hosts[race], "advance")
                continue
            for spectator, text in crowd.hear(due[0][0] - time.time() if due else 1):
                start, mark = asked.get(spectator.path, (0, b""))
                if mark and mark in text:
                    (arrived := arrivals[spectator.path, mark]).append(spectator.arrived)
                    if len(arrived) == spectators:
                        times.append(max(arrived) - start)
    return times


def _p99(times: Sequence[float]) -> float:
    return quantiles(times, n=100, method="inclusive")[98]


def measure(races: int = 200, spectators: int = 50, passes: int = 2) -> int:
    machine = Machine.claim(sockets=races * (spectators + 1))
    lot, alone, together = random.Random(1), list[float](), list[float]()
    with hosting.product(machine) as product:
        _run(product, [0], spectators, 1, 0)
        for _ in range(ALONE_RACES):
            alone += _run(product, [0], spectators, ALONE_SECONDS, ALONE_SECONDS)
        for _ in range(passes):
            # Hosts do not take turns: each starts at a moment of its own, so some collide.
            starts = [lot.uniform(0, ROUND_SECONDS) for _ in range(races)]
            together += _run(product, starts, spectators, ROUND_SECONDS, SETTLE_SECONDS)
    title = (
        f"From the host's request to the last of {spectators} spectators. p99: {1000 * _p99(alone):.1f} ms "
        f"of {len(alone)} rounds alone, and {1000 * _p99(together):.1f} ms of {len(together):,} together."
    )
    target = Target("p99 against one race alone", _p99(together) / _p99(alone), at_most=5)
    return report(title, {"one race alone": alone, f"{races} races at once": together}, [target])


if __name__ == "__main__":
    options.run(measure)
