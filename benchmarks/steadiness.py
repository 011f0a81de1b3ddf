"""The worst round beside the median, for long enough to meet pings, sweeps and garbage collection."""

from statistics import median

from benchmarks import hosting, options
from benchmarks.crowd import Crowd
from benchmarks.hosting import SETTLE_SECONDS, Race
from benchmarks.machine import Machine
from benchmarks.report import Target, report

REST_SECONDS = 0.2


def measure(spectators: int = 10_000, rounds: int = 200) -> int:
    machine = Machine.claim(sockets=spectators)
    with hosting.product(machine) as product, Crowd(product.server.port) as crowd:
        race = Race(product)
        race.admit(crowd, spectators)
        crowd.idle(SETTLE_SECONDS)
        played = [race.play(crowd, REST_SECONDS) for _ in range(rounds)]
    timings = {
        "from the rendered round": [delivery.fan_out for delivery in played],
        "from the host's request": [delivery.whole for delivery in played],
    }
    targets = [
        Target(f"Worst against median, {name}", max(times) / median(times), at_most=3)
        for name, times in timings.items()
    ]
    seconds = played[-1].arrival.last - played[0].asked
    return report(f"To the last of {spectators:,}: {rounds} rounds in {seconds:.0f} s", timings, targets)


if __name__ == "__main__":
    options.run(measure)
