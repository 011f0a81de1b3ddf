"""Arrivals and a round on PostgreSQL and Redis, with two processes behind Caddy with TLS, beside one process alone.

All that is deployed shares the servers' core. A round's time here includes the load generator's reading and decrypting.
"""

import asyncio
import os
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import arrivals, options, rolling, servers
from benchmarks.machine import Machine, free_port
from benchmarks.report import report
from benchmarks.servers import Server
from benchmarks.visitors import Site

ROUNDS = 5


async def _crowd(site: Site, server: Server, visitors: int) -> tuple[float, list[float]]:
    """Visitors a second, and the seconds from each of the host's requests to the last spectator."""
    race = rolling.new_race(server)
    files = await arrivals.files_of(site, f"/room/{race['room']}/")
    seconds = await arrivals.admit(site, list(files), f"/ws/{race['room']}/page/", visitors)
    await asyncio.sleep(5)
    bearer, rounds = {"Authorization": f"Bearer {race['host_token']}"}, []
    host = await site.connect()
    for version in range(1, ROUNDS + 1):
        await asyncio.sleep(1)
        for spectator in site.listening:
            spectator.buffer.clear()
        began = time.time()
        await host.ask(
            site.request(f"/api/v1/races/{race['id']}/advance", b'{"version": %d}' % version, bearer)
        )
        for spectator in site.listening:
            await spectator.until(lambda data: len(data) > 150)  # More than a count of the crowd.
        rounds.append(max(spectator.heard_at for spectator in site.listening) - began)
    site.leave()
    return visitors / seconds, rounds


def measure(visitors: int = 4000) -> int:
    services, proxy = import_module("tests.support.services"), import_module("tests.support.caddy")
    machine = Machine.claim(sockets=3 * visitors)
    with servers.homestretch(machine) as alone:
        figures = {"one process, SQLite, no TLS": asyncio.run(_crowd(Site(alone.port), alone, visitors))}
    with ExitStack() as stack:
        os.sched_setaffinity(0, {machine.server_core})  # The services inherit it.
        folder, port = Path(stack.enter_context(TemporaryDirectory())), free_port()
        env = {
            "DATABASE_URL": stack.enter_context(services.Postgres()).url,
            "REDIS_URL": stack.enter_context(services.Redis()).url,
            "HOMESTRETCH_URL": f"https://127.0.0.1:{port}",
        }
        both = [stack.enter_context(servers.homestretch(machine, str(folder), **env)) for _ in range(2)]
        tls = stack.enter_context(proxy.caddy(folder, port, both))
        os.sched_setaffinity(0, {machine.load_core})
        figures["two processes, PostgreSQL, Caddy, TLS"] = asyncio.run(
            _crowd(Site(port, tls), both[0], visitors)
        )
    for name, (rate, _) in figures.items():
        print(f"{name}: {rate:,.0f} visitors a second")
    timings = {name: rounds for name, (_, rounds) in figures.items()}
    return report(f"\nA round to {visitors:,}, from the host's request", timings, [])


if __name__ == "__main__":
    options.run(measure)
