"""What each of the server's tweaks is worth: its processor time or memory, with the tweak and without."""

import asyncio
from collections.abc import Callable
from statistics import median

from benchmarks import arrivals, hosting, options, probe, rolling, without
from benchmarks.crowd import Crowd
from benchmarks.hosting import SETTLE_SECONDS, Race
from benchmarks.machine import Machine
from benchmarks.servers import Server
from benchmarks.visitors import Site, at_a_rate

WAVES = 20
RUSH_SECONDS = 3
QUIET_SECONDS = 30
"""Long enough for every socket to be pinged."""

type Figures = dict[str, float]


def _rounds(race: Race, crowd: Crowd, rounds: int) -> float:
    server, version = race.product.server, race.state["version"]
    start = server.cpu_seconds()
    for _ in range(rounds):
        race.play(crowd, 0)
    return float(1000 * (server.cpu_seconds() - start) / (race.state["version"] - version))


def _request(race: Race, crowd: Crowd, spectators: int) -> Figures:
    return {"ms for the host's request": _rounds(race, crowd, 60)}


def _round(race: Race, crowd: Crowd, spectators: int) -> Figures:
    race.admit(crowd, spectators // 5)
    return {"ms for a round": _rounds(race, crowd, 10)}


def _replace_everyone(race: Race, crowd: Crowd) -> None:
    wave = max(1, len(crowd.spectators) // WAVES)
    for _ in range(WAVES):
        crowd.leave(wave)
        race.admit(crowd, wave)


def _turnover(race: Race, crowd: Crowd, spectators: int) -> Figures:
    server, spectators = race.product.server, max(WAVES, spectators // 5)
    empty = server.resident_bytes()
    race.admit(crowd, spectators)
    start = server.cpu_seconds()
    _replace_everyone(race, crowd)
    return {
        "ms for a join and a leave": 1000 * (server.cpu_seconds() - start) / spectators,
        "KB for each spectator": (server.resident_bytes() - empty) / spectators / 1000,
    }


def _quiet(race: Race, crowd: Crowd, spectators: int) -> Figures:
    server, notes = race.product.server, race.product.notes
    race.admit(crowd, spectators)
    crowd.idle(SETTLE_SECONDS)
    start, notes[probe.LONGEST_STEP] = server.cpu_seconds(), 0
    crowd.idle(QUIET_SECONDS)
    return {
        "ms in a quiet second": 1000 * (server.cpu_seconds() - start) / QUIET_SECONDS,
        "ms for the longest step, when quiet": 1000 * notes[probe.LONGEST_STEP],
    }


def _busy(race: Race, crowd: Crowd, spectators: int) -> Figures:
    race.admit(crowd, spectators)
    crowd.idle(SETTLE_SECONDS)
    race.product.notes[probe.LONGEST_STEP] = 0
    _replace_everyone(race, crowd)
    return {"ms for the longest step, as people come and go": 1000 * race.product.notes[probe.LONGEST_STEP]}


def _arrivals(race: Race, crowd: Crowd, spectators: int) -> Figures:
    return asyncio.run(_arrive(race.product.server, max(WAVES, spectators // 5)))


async def _arrive(server: Server, visitors: int) -> Figures:
    race, site = rolling.new_race(server), Site(server.port)
    paths, socket = list(await arrivals.files_of(site, f"/room/{race['room']}/")), f"/ws/{race['room']}/page/"
    start = server.cpu_seconds()
    await arrivals.admit(site, paths, socket, visitors)
    each, requests = (server.cpu_seconds() - start) / visitors, [*map(site.request, paths)]
    site.leave()
    with rolling.rolling(server.port, race, rest=0.1) as rolls:
        await at_a_rate(4 * visitors, RUSH_SECONDS, lambda _: site.arrive(requests, socket))
    site.leave()
    return {"ms for a visitor": 1000 * each, "ms for the host's slowest roll, in a rush": 1000 * max(rolls)}


LOADS: dict[Callable[[Race, Crowd, int], Figures], list[str]] = {
    _request: ["kept threads", "one visit to a thread"],
    _arrivals: ["ready answers", "a few connections at a time"],
    _round: ["direct sends"],
    _turnover: ["no thread for a socket", "shared socket options", "handshakes dropped", "cycles broken"],
    _quiet: ["only ending connections checked", "pings spread out"],
    _busy: ["full collections only on growth"],
}


def measure(spectators: int = 10_000, runs: int = 3) -> int:
    machine = Machine.claim(sockets=spectators + 1)
    print("| tweak | measure | with | without |\n|---|---|---|---|")
    for load, tweaks in LOADS.items():
        found: dict[str, list[Figures]] = {tweak: [] for tweak in ["", *tweaks]}
        for tweak in [*found] * runs:  # In turn, so that whatever else the machine is doing slows all alike.
            with (
                hosting.product(
                    machine, program="benchmarks.without", **{without.VARIABLE: tweak}
                ) as product,
                Crowd(product.server.port) as crowd,
            ):
                race = Race(product)
                race.admit(crowd, 1)
                _rounds(race, crowd, 5)
                found[tweak].append(load(race, crowd, spectators))
        for tweak in tweaks:
            for what in found[tweak][0]:
                kept, removed = (median(run[what] for run in found[name]) for name in ("", tweak))
                print(f"| {tweak} | {what} | {kept:.3g} | {removed:.3g} |", flush=True)
    return 0


if __name__ == "__main__":
    options.run(measure)
