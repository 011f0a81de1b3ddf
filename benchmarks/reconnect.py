"""A whole crowd connecting at once: caught up on Homestretch, beside merely accepted by stock Channels."""

import time
from tempfile import TemporaryDirectory

from benchmarks import hosting, options, probe, rivals
from benchmarks.crowd import Crowd
from benchmarks.hosting import SETTLE_SECONDS, Race
from benchmarks.machine import Machine
from benchmarks.report import Target, report

STOCK = "stock Channels, accepted"


def _rush(crowd: Crowd, path: str, spectators: int, greeting: bytes | None) -> float:
    start = time.time()
    return crowd.join([path] * spectators, greeting, at_once=spectators) - start


def measure(spectators: int = 10_000) -> int:
    machine = Machine.claim(sockets=spectators)
    ours = {}
    with TemporaryDirectory() as data:
        with hosting.product(machine, data) as product, Crowd(product.server.port) as crowd:
            race = Race(product)
            race.admit(crowd, 1)
            race.play(crowd, 0)
        with hosting.product(machine, data) as product, Crowd(product.server.port) as crowd:
            queries = 0.0
            for cause in ("after a restart", "after all were cut off"):
                crowd.idle(SETTLE_SECONDS)
                crowd.leave(spectators)
                queries -= product.notes[probe.QUERIES]
                ours[cause] = _rush(crowd, race.state["socket"], spectators, race.mark())
                queries += product.notes[probe.QUERIES]
            our_retries = crowd.retries
    with rivals.channels_groups(machine) as peer, Crowd(peer.server.port) as crowd:
        stock = _rush(crowd, peer.path, spectators, None)
    title = (
        f"{spectators:,} spectators at once. Homestretch made {queries:.0f} queries in all, the clock's included.\n"
        f"Tries that were turned away: {our_retries:,} by Homestretch, and {crowd.retries:,} by stock Channels."
    )
    timings = {f"Homestretch, caught up {cause}": [seconds] for cause, seconds in ours.items()}
    targets = [Target(f"Sooner {cause}", stock / seconds, at_least=1) for cause, seconds in ours.items()]
    targets.append(Target("For 100 spectators", 50 * queries / spectators, at_most=2, unit="queries"))
    return report(title, timings | {STOCK: [stock]}, targets)


if __name__ == "__main__":
    options.run(measure)
