"""From a rendered round to the last spectator, beside Socket.IO, stock Channels groups and a bare loop."""

from statistics import median

from benchmarks import hosting, options, rivals
from benchmarks.crowd import Crowd
from benchmarks.hosting import SETTLE_SECONDS, Delivery, Race
from benchmarks.machine import Machine
from benchmarks.report import Target, report

OURS, FLOOR, SOCKET_IO, CHANNELS = "Homestretch", "a C loop of send()", "Socket.IO", "stock Channels groups"
WARM_UP_ROUNDS = 3
REST_SECONDS = 0.5
"""Sockets that have been idle cost the kernel more, and a real race's always have been."""


def _deliveries(spectators: int, rounds: int) -> dict[str, list[Delivery]]:
    """One server at a time, since the load generator may not have the descriptors for two crowds."""
    machine = Machine.claim(sockets=spectators)
    with hosting.product(machine) as product, Crowd(product.server.port) as crowd:
        race = Race(product)
        race.admit(crowd, spectators)
        crowd.idle(SETTLE_SECONDS)
        found = {OURS: [race.play(crowd, REST_SECONDS) for _ in range(WARM_UP_ROUNDS + rounds)]}
    frames = [delivery.arrival.frame for delivery in found[OURS]]
    # The loop sends as many bytes as the product does. The others are left with their defaults, which do not compress.
    as_small = [each.arrival.frame[: each.arrival.wire - 4] for each in found[OURS]]
    for name, start, share in (
        (FLOOR, rivals.floor, as_small),
        (SOCKET_IO, rivals.socket_io, frames),
        (CHANNELS, rivals.channels_groups, frames[: WARM_UP_ROUNDS + max(1, rounds // 6)]),
    ):
        with start(machine) as peer, Crowd(peer.server.port) as crowd:
            peer.admit(crowd, spectators)
            crowd.idle(1)
            found[name] = [peer.send(frame, crowd, REST_SECONDS) for frame in share]
    return {name: deliveries[WARM_UP_ROUNDS:] for name, deliveries in found.items()}


def _compare(spectators: int, rounds: int, *, judged: bool) -> int:
    found = _deliveries(spectators, rounds)
    timings = {name: [delivery.fan_out for delivery in deliveries] for name, deliveries in found.items()}
    timings[f"{OURS}, from the host's request"] = [delivery.whole for delivery in found[OURS]]
    for name, deliveries in found.items():
        timings[f"{name}, until read"] = [each.arrival.read - each.rendered for each in deliveries]
    ours, floor, socket_io, channels = (median(timings[name]) for name in (OURS, FLOOR, SOCKET_IO, CHANNELS))
    size = median(len(delivery.arrival.frame) for delivery in found[OURS])
    whole = median(delivery.whole for delivery in found[OURS])
    wire = max(delivery.arrival.wire for delivery in found[OURS])
    targets = [
        Target(f"Faster than {SOCKET_IO}", socket_io / ours, at_least=2),
        Target(f"Faster than {CHANNELS}", channels / ours, at_least=40),
        Target(f"Against {FLOOR}", ours / floor, at_most=1.3),
        Target("The same, from the host's request", whole / floor, at_most=1.25),
        Target("The largest round on the wire", wire, at_most=700, unit="bytes"),
    ]
    title = f"To the last of {spectators:,} spectators: {rounds} rounds, a frame of {size:,.0f} bytes"
    return report(title, timings, targets if judged else [])


def measure(spectators: int = 10_000, rounds: int = 30) -> int:
    _compare(max(1, spectators // 10), rounds, judged=False)
    return _compare(spectators, rounds, judged=True)


if __name__ == "__main__":
    options.run(measure)
