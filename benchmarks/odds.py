"""What live odds cost: exact ones in a round, and simulated ones in waiting and to other races."""

import argparse
import json
import sys
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from statistics import median
from typing import Any

from websockets.sync.client import ClientConnection, connect

from benchmarks import servers
from benchmarks.crowd import PATIENCE_SECONDS
from benchmarks.machine import HOST, Machine
from benchmarks.report import Target, report

type Timings = dict[str, list[float]]

MARGIN = 0.02
RACES, ROUNDS, PACE = 10, 6, 3.0
RIDER = {"str": 10, "int": 10, "agi": 10}
HORSE = {"body": 12, "agility": 12, "control": 12, "rider_control": 14, "threat": 2}
STAR = {"body": 17, "agility": 18, "control": 17, "rider_control": 19, "threat": 7}
EXACT: dict[str, tuple[str, Sequence[Mapping[str, Any]], Mapping[str, Any]]] = {
    "Race Day, 20 runners": ("race-day", [{}] * 20, {}),
    "Race Day, 20 runners, run-off": ("race-day", [{}] * 20, {"ties": "run-off"}),
    "flat match": ("flat", [RIDER] * 2, {}),
}
# The nearer a chance is to a half, the more games it takes to know it: a clear favourite is the hard case.
SIMULATED = {
    "flat, level field": ("flat", [RIDER] * 10),
    "flat, clear favourite": ("flat", [RIDER | {"horsemanship": 4}] + [RIDER] * 9),
    "hazard, level field": ("hazard", [HORSE] * 10),
    "hazard, clear favourite": ("hazard", [STAR] + [HORSE] * 9),
}


class Race:
    def __init__(
        self,
        server: servers.Server,
        system: str,
        field: Sequence[Mapping[str, Any]],
        options: Mapping[str, Any],
    ) -> None:
        entries = [{"name": f"Runner {post}", **figures} for post, figures in enumerate(field, 1)]
        body = json.dumps({"system": system, "entries": entries, "options": options}).encode()
        self.server, self.state = server, server.call("POST", "/api/v1/races", body)
        self.headers = {"Authorization": f"Bearer {self.state['host_token']}"}

    def advance(self) -> float:
        body = json.dumps({"version": self.state["version"]}).encode()
        start = time.perf_counter()
        self.state = self.server.call("POST", f"/api/v1/races/{self.state['id']}/advance", body, self.headers)
        return time.perf_counter() - start

    def listen(self) -> ClientConnection:
        return connect(f"ws://{HOST}:{self.server.port}{self.state['json_socket']}", proxy=None)

    def await_odds(self) -> float:
        """Listen until the odds come, and give their margin of error."""
        with self.listen() as socket:
            while not (frame := json.loads(socket.recv(PATIENCE_SECONDS)))["chances"]:
                pass
        return float(frame["chances_margin"])


def paired(timings: Timings, slow: str, quick: str) -> float:
    return median(a / b for a, b in zip(timings[slow], timings[quick], strict=True))


def exact(machine: Machine, server: servers.Server, samples: int, timings: Timings) -> list[Target]:
    with servers.homestretch(machine, program=["-m", "benchmarks.peers.fixed_odds"]) as without:
        for sample in range(-2, 2 * samples):
            for name, kind in EXACT.items():
                pair = [(name, Race(server, *kind)), (f"{name}, fixed odds", Race(without, *kind))]
                for number in range(4):
                    for label, race in pair[:: 1 if (sample + number) % 2 else -1]:
                        seconds = race.advance()
                        timings[label] += [seconds] * (sample >= 0)
    return [
        Target(f"{name} against fixed odds", paired(timings, name, f"{name}, fixed odds"), at_most=1.1)
        for name in EXACT
    ]


def simulated(server: servers.Server, samples: int, timings: Timings) -> list[Target]:
    for sample in range(-1, samples):
        for name, (system, field) in SIMULATED.items():
            start = time.perf_counter()
            margin = Race(server, system, field, {}).await_odds()
            timings[name] += [time.perf_counter() - start] * (sample >= 0)
            if margin > MARGIN:
                print(f"{name}: time ran out at a margin of {100 * margin:.1f} points")
    return [
        Target(f"{name}, to the socket", median(timings[name]), at_most=1, unit="s") for name in SIMULATED
    ]


def bystander(server: servers.Server, samples: int, timings: Timings) -> list[Target]:
    idle, busy = "another race's round, at rest", "another race's round, during a simulation"
    for _ in range(samples):
        before, during = (Race(server, "race-day", [{}] * 10, {}) for _ in range(2))
        for label, race in ((idle, before), (busy, during)):
            slow = Race(server, "hazard", [HORSE] * 20, {}) if label == busy else None
            for _ in range(5):
                time.sleep(0.03)
                timings[label].append(race.advance())
            if slow:
                if server.call("GET", f"/api/v1/races/{slow.state['id']}", b"")["chances"]:
                    raise RuntimeError("The simulation ended before the rounds that it was to slow.")
                slow.await_odds()
    return [Target(f"{busy}, against at rest", paired(timings, busy, idle), at_most=1.1)]


def crowded(server: servers.Server, *, together: bool) -> list[Target]:
    """Ten large hazard races, each with a round every 3 seconds: all at one moment, or evenly spread."""
    name = f"{RACES} hazard races {'in step' if together else 'out of step'}"
    margins: dict[tuple[int, int], float] = {}
    waits = []
    with ExitStack() as sockets:

        def begin() -> tuple[Race, ClientConnection]:
            race = Race(server, "hazard", [HORSE] * 20, {})
            return race, sockets.enter_context(race.listen())

        races = [begin() for _ in range(RACES)]
        played, since, start = [0] * RACES, [0.0] * RACES, time.perf_counter()
        while min(played) <= ROUNDS:
            time.sleep(0.01)
            for at, (race, socket) in enumerate(races):
                with suppress(TimeoutError):
                    while 0 < played[at] <= ROUNDS:
                        frame = json.loads(socket.recv(0))
                        if frame.get("chances") and frame["version"] == race.state["version"]:
                            waits.append(time.perf_counter() - since[at])
                            margins[at, played[at]] = 100 * frame["chances_margin"]
                if time.perf_counter() - start < PACE * (played[at] + (0 if together else at / RACES)):
                    continue
                played[at] += 1
                if played[at] <= ROUNDS:
                    race.advance()
                    if race.state["finished"]:  # It needs no more odds, so another takes its place.
                        races[at] = begin()
                    since[at] = time.perf_counter()
    if margins:
        print(
            f"{name}: odds after a median of {median(waits):.2f} s, with a margin of "
            f"{median(margins.values()):.1f} points at the median and {max(margins.values()):.1f} at worst"
        )
    return [
        Target(f"{name}, odds before the next round", len(margins), at_least=RACES * ROUNDS, unit="rounds")
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.odds", description=__doc__)
    parser.add_argument("--samples", type=int, default=7)
    parser.add_argument("--crowded", action="store_true", help="only the ten races at once")
    options = parser.parse_args()
    if (samples := options.samples) < 1:
        parser.error("--samples must be at least 1")
    machine = Machine.claim(sockets=2)
    timings: Timings = defaultdict(list)
    targets = []
    if not options.crowded:
        with servers.homestretch(machine) as server:
            targets += exact(machine, server, samples, timings)
            targets += simulated(server, samples, timings) + bystander(server, samples, timings)
    for together in (False, True):
        with servers.homestretch(machine) as server:
            Race(server, "hazard", [HORSE] * 2, {}).await_odds()  # The worker has started.
            targets += crowded(server, together=together)
    return report(f"Live odds, {samples} samples", timings, targets)


if __name__ == "__main__":
    sys.exit(main())
