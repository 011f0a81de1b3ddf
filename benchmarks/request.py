"""From the host's request to a committed and rendered round, beside a Django view that does nothing."""

import time
from statistics import median

from benchmarks import hosting, options, rivals
from benchmarks.crowd import Crowd
from benchmarks.hosting import Race
from benchmarks.machine import Machine
from benchmarks.report import Target, report

WARM_UP_ROUNDS = 10
REST_SECONDS = 0.02


def measure(rounds: int = 100) -> int:
    machine = Machine.claim(sockets=1)
    ours, trivial = [], []
    with (
        hosting.product(machine) as product,
        rivals.channels_groups(machine) as peer,
        Crowd(product.server.port) as crowd,
    ):
        race = Race(product)
        race.admit(crowd, 1)
        # Turn and turn about, so that whatever else the machine is doing slows both alike.
        for _ in range(WARM_UP_ROUNDS + rounds):
            ours.append(race.play(crowd, REST_SECONDS))
            crowd.idle(REST_SECONDS)
            asked = time.perf_counter()
            peer.server.call("GET", "/trivial", b"")
            trivial.append(time.perf_counter() - asked)
    del ours[:WARM_UP_ROUNDS], trivial[:WARM_UP_ROUNDS]
    rendered = [delivery.rendered - delivery.asked for delivery in ours]
    timings = {
        "a round, committed and rendered": rendered,
        "a round, at one spectator": [delivery.whole for delivery in ours],
        "a trivial Django view": trivial,
    }
    target = Target("Against a trivial view", median(rendered) / median(trivial), at_most=12)
    return report(f"The host's request: {rounds} rounds", timings, [target])


if __name__ == "__main__":
    options.run(measure)
