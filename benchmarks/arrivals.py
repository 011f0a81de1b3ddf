"""Real visitors getting in, with page, files and socket, beside Express with compression and Socket.IO."""

import asyncio
import re
from collections.abc import Sequence
from functools import partial

from benchmarks import options, rivals, rolling, servers
from benchmarks.machine import Machine
from benchmarks.report import Target, report
from benchmarks.visitors import Site, at_a_rate, in_turn

FILE = re.compile(rb'<(?:link|script)[^>]* (?:href|src)="(/static/[^"]+)"')
AT_ONCE = 100
OVERLOAD, OVERLOAD_SECONDS = 4, 5


async def files_of(site: Site, page: str) -> dict[str, bytes]:
    """The page, and all that it names."""
    html = (await site.fetch(page)).content
    return {page: html} | {
        path.decode(): (await site.fetch(path.decode())).content for path in FILE.findall(html)
    }


async def admit(site: Site, paths: Sequence[str], socket: str, visitors: int) -> float:
    return await in_turn(visitors, AT_ONCE, partial(site.arrive, [*map(site.request, paths)], socket))


async def _measure(visitors: int) -> int:
    machine = Machine.claim(sockets=visitors + 5000)
    with servers.homestretch(machine) as server:
        race, site = rolling.new_race(server), Site(server.port)
        page, socket = f"/room/{race['room']}/", f"/ws/{race['room']}/page/"
        files, idle = await files_of(site, page), rolling.when_idle(server.port, race)
        frame = (await site.fetch(f"/watch/{race['id']}/board/")).content
        with rolling.rolling(server.port, race, rest=1) as arriving:
            ours = await admit(site, list(files), socket, visitors)
        memory = server.resident_bytes()
        site.leave()
        await asyncio.sleep(3)

        offered, requests = int(OVERLOAD * visitors / ours * OVERLOAD_SECONDS), [*map(site.request, files)]
        with rolling.rolling(server.port, race) as overloaded:
            took = await at_a_rate(offered, OVERLOAD_SECONDS, lambda _: site.arrive(requests, socket))
        got_in = len(site.listening)
        site.leave()

    with rivals.socket_io(machine) as peer:
        for path, content in files.items():
            peer.server.call("PUT", f"/file{path}", content)
        peer.server.call("PUT", "/frame", frame)
        site, share = Site(peer.server.port), max(visitors // 4, 1)
        theirs = await admit(site, list(files), f"{peer.path}&greet", share) * visitors / share
        site.leave()

    print(f"A visitor fetches {len(files)} things. Express lets in {visitors / theirs:,.0f} a second.")
    print(f"Overloaded with {offered / took:,.0f} a second, the server let in {got_in:,} of {offered:,}.\n")
    targets = [
        Target("Visitors let in", visitors / ours, at_least=500, unit="a second"),
        Target("Faster than Express with compression and Socket.IO", theirs / ours, at_least=2),
        Target(f"All {visitors:,} were in after", ours, at_most=30, unit="s"),
        Target("Memory then", memory / 1e6, at_most=500, unit="MB"),
        rolling.bound("as they arrive", arriving, idle),
        rolling.bound(f"at {OVERLOAD} times the server's capacity", overloaded, idle),
    ]
    timings = {"the host's roll, idle": idle, "as they arrive": arriving, "overloaded": overloaded}
    return report(f"{visitors:,} visitors, {AT_ONCE} at a time", timings, targets)


def measure(visitors: int = 10_000) -> int:
    return asyncio.run(_measure(visitors))


if __name__ == "__main__":
    options.run(measure)
