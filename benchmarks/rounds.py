"""What a round costs with 20 runners: late beside early, and other systems and house rules beside a Race Day call."""

import argparse
import json
import sys
import time
from collections import defaultdict
from collections.abc import Mapping
from statistics import median
from typing import Any

from benchmarks import servers
from benchmarks.machine import Machine
from benchmarks.report import Target, report

AT_MOST = 1.5
LATE = 50
# Nobody can fall or be thrown, so that every timed round has all 20 runners.
RIDER = {"str": 12, "int": 12, "agi": 12, "horsemanship": 4, "crop": True, "spurs": True}
HORSE = {"body": 12, "agility": 12, "control": 12, "rider_control": 20, "threat": 3}
FLAT = {"rounds": LATE, "jumps": [5] * LATE, "aids": True}
HAZARD = {"checkpoints": 50}
LONGEST = {"faces": 100, "calls": [f"call {number}" for number in range(1, 21)]}
RUN_OFF = {"ties": "run-off"}
# Sealed dice use up a hazard race's checkpoints in about 16 rounds, so round 50 needs typed ones:
# after the start, every horse has an Opportunity, and all but the leader fail a save.
TYPED_START, TYPED_ROUND = [10] * 20, [5] + [5, 20] * 19


class Race:
    """A race of 20 runners, and its host."""

    def __init__(
        self,
        server: servers.Server,
        system: str,
        figures: Mapping[str, Any],
        options: Mapping[str, Any],
        dice: str = "sealed",
    ) -> None:
        entries = [
            {"name": f"{name} {suffix}", **figures} for suffix in ("I", "II") for name in servers.RUNNERS
        ]
        body = {"system": system, "entries": entries, "options": options, "dice": dice}
        self.http = server.http
        self.state = server.call("POST", "/api/v1/races", json.dumps(body).encode())
        self.headers = {
            "Authorization": f"Bearer {self.state['host_token']}",
            "Content-Type": "application/json",
        }

    def advance(self) -> float:
        """Play a round, with every aid in use, and give the seconds that it took."""
        aids = [2 for prompt in self.state["awaiting"] if prompt["purpose"] == "aids"]
        dice = None if self.state["seal"] else TYPED_ROUND if self.state["round"] else TYPED_START
        body = json.dumps({"version": self.state["version"], "dice": dice, "choices": aids}).encode()
        start = time.perf_counter()
        self.http.request("POST", f"/api/v1/races/{self.state['id']}/advance", body, self.headers)
        response = self.http.getresponse()
        content = response.read()
        seconds = time.perf_counter() - start
        if response.status != 200:
            raise RuntimeError(f"The server answered {response.status}: {content[:500]!r}")
        self.state = json.loads(content)
        return seconds

    def before(self, number: int) -> "Race":
        while self.state["round"] < number - 1:
            self.advance()
        return self


def measure(samples: int) -> int:
    timings: dict[str, list[float]] = defaultdict(list)
    with servers.homestretch(Machine.claim(sockets=1)) as server:
        for sample in range(-1, samples):
            races = [
                ("Race Day, call 2", Race(server, "race-day", {}, {}).before(2)),
                ("20 calls of a d100, call 2", Race(server, "race-day", {}, LONGEST).before(2)),
                ("20 calls of a d100, call 19", Race(server, "race-day", {}, LONGEST).before(19)),
                (
                    "the same with a run-off, call 2",
                    Race(server, "race-day", {}, LONGEST | RUN_OFF).before(2),
                ),
                ("flat, round 1", Race(server, "flat", RIDER, FLAT)),
                ("flat, round 2", Race(server, "flat", RIDER, FLAT).before(2)),
                (f"flat, round {LATE}", Race(server, "flat", RIDER, FLAT).before(LATE)),
                ("hazard, round 2", Race(server, "hazard", HORSE, HAZARD).before(2)),
                ("typed hazard, round 2", Race(server, "hazard", HORSE, HAZARD, "typed").before(2)),
                (f"typed hazard, round {LATE}", Race(server, "hazard", HORSE, HAZARD, "typed").before(LATE)),
            ]
            # Back to back and in rotation, so that whatever else the machine is doing slows all alike.
            first = sample % len(races)
            seconds = {name: race.advance() for name, race in races[first:] + races[:first]}
            for name, _ in races if sample >= 0 else ():  # The first pass warms the server up.
                timings[name].append(seconds[name])

    def target(slow: str, quick: str) -> Target:
        ratio = median(a / b for a, b in zip(timings[slow], timings[quick], strict=True))
        return Target(f"{slow} against {quick}", ratio, at_most=AT_MOST)

    return report(
        f"20 runners, {samples} samples of each",
        timings,
        [
            target(f"flat, round {LATE}", "flat, round 1"),
            target(f"typed hazard, round {LATE}", "typed hazard, round 2"),
            target("flat, round 2", "Race Day, call 2"),
            target("hazard, round 2", "Race Day, call 2"),
            target("20 calls of a d100, call 2", "Race Day, call 2"),
            target("20 calls of a d100, call 19", "Race Day, call 2"),
            target("the same with a run-off, call 2", "Race Day, call 2"),
        ],
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.rounds", description=__doc__)
    parser.add_argument("--samples", type=int, default=21)
    options = parser.parse_args()
    if options.samples < 1:
        parser.error("--samples must be at least 1")
    return measure(options.samples)


if __name__ == "__main__":
    sys.exit(main())
