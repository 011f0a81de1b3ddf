"""From the host's request to the last spectator: Homestretch beside stock Channels groups."""

import argparse
import gc
import sys
from statistics import median

from benchmarks import servers
from benchmarks.machine import Machine
from benchmarks.report import Target, report
from benchmarks.servers import Delivery, Race

TIMES_FASTER = 6
WARM_UP_ROUNDS = 5
LAST_CALL_TO_UNDO = 5
"""A sealed race that has finished cannot be undone, so the host undoes before the sixth call."""
REST_SECONDS = 0.1


def measure(spectators: int, rounds: int) -> int:
    machine = Machine.claim(sockets=2 * spectators)
    ours: list[Delivery] = []
    theirs: list[Delivery] = []
    with servers.homestretch(machine) as product, servers.channels_groups(machine) as peer:
        race = Race(product)
        with race.crowd() as our_crowd, peer.crowd() as their_crowd:
            our_crowd.join(spectators)
            their_crowd.join(spectators)
            gc.freeze()
            # Turn and turn about, so that whatever else the machine is doing slows both alike.
            for _ in range(WARM_UP_ROUNDS + rounds):
                if race.state["round"] == LAST_CALL_TO_UNDO:
                    while race.state["round"]:
                        race.act("undo", our_crowd)
                our_crowd.idle(REST_SECONDS)
                ours.append(race.act("advance", our_crowd))
                their_crowd.idle(REST_SECONDS)
                theirs.append(peer.send(ours[-1].frame, their_crowd))
    del ours[:WARM_UP_ROUNDS], theirs[:WARM_UP_ROUNDS]

    timings = {}
    for name, deliveries in (("Homestretch", ours), (peer.name, theirs)):
        timings[f"{name}, to the first spectator"] = [delivery.first for delivery in deliveries]
        timings[f"{name}, to the last spectator"] = [delivery.last for delivery in deliveries]
    ratio = median(delivery.last for delivery in theirs) / median(delivery.last for delivery in ours)
    size = median(len(delivery.frame) for delivery in ours)
    return report(
        f"{spectators:,} spectators, {rounds} rounds, a frame of {size:,.0f} bytes",
        timings,
        [Target(f"Faster than {peer.name}, median", ratio, at_least=TIMES_FASTER)],
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fanout", description=__doc__)
    parser.add_argument("--spectators", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=40)
    options = parser.parse_args()
    if min(options.spectators, options.rounds) < 1:
        parser.error("--spectators and --rounds must be at least 1")
    return measure(options.spectators, options.rounds)


if __name__ == "__main__":
    sys.exit(main())
