"""The server's resident memory for each spectator, and as spectators come and go during a race."""

from benchmarks import hosting, options
from benchmarks.crowd import Crowd
from benchmarks.hosting import SETTLE_SECONDS, Race
from benchmarks.machine import Machine
from benchmarks.report import Target, report

WAVES, READINGS = 100, 10


def measure(spectators: int = 10_000, joins: int = 100_000) -> int:
    machine = Machine.claim(sockets=spectators + 1)
    wave = min(max(1, joins // WAVES), spectators)
    with hosting.product(machine) as product, Crowd(product.server.port) as crowd:
        server, race = product.server, Race(product)
        race.admit(crowd, 1)
        race.play(crowd, 1)
        empty = server.resident_bytes()
        race.admit(crowd, spectators)
        race.play(crowd, SETTLE_SECONDS)
        full, cpu = server.resident_bytes(), server.cpu_seconds()
        readings = []
        for _ in range(READINGS):
            for _ in range(WAVES // READINGS):
                crowd.leave(wave)
                race.admit(crowd, wave)
            race.play(crowd, 0)
            readings.append(server.resident_bytes())
        cpu = server.cpu_seconds() - cpu
    title = (
        f"Memory: {empty / 1e6:.0f} MB with one spectator, and {full / 1e6:.0f} MB with {spectators:,}.\n"
        f"After each tenth of {wave * WAVES:,} joins and leaves: "
        f"{', '.join(f'{reading / 1e6:.0f}' for reading in readings)} MB.\n"
        f"A join and a leave took {1000 * cpu / (wave * WAVES):.2f} ms of the server's CPU."
    )
    targets = [
        Target("For each spectator", (full - empty) / spectators / 1000, at_most=30, unit="KB"),
        Target(
            "The same, at the highest", (max(readings) - empty) / spectators / 1000, at_most=30, unit="KB"
        ),
        Target("The last reading against the first", readings[-1] / readings[0], at_most=1.05),
    ]
    return report(title, {}, targets)


if __name__ == "__main__":
    options.run(measure)
