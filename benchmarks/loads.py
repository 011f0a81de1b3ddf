"""The host's roll while other people load the server in each way that they can."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from io import BytesIO
from typing import Any
from urllib.parse import urlencode

from PIL import Image

from benchmarks import options, rolling, servers
from benchmarks.machine import Machine
from benchmarks.report import report
from benchmarks.servers import Server
from benchmarks.visitors import Reply, Site, at_a_rate

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
SECRET = "a" * 32
PASSWORD = "a long passphrase"


def _expect(reply: Reply, status: int) -> Reply:
    if reply.status != status:
        raise RuntimeError(f"Answered {reply.status}, not {status}: {reply.content[:300]!r}")
    return reply


def _cookies(more: str = "") -> dict[str, str]:
    return {"Cookie": f"csrftoken={SECRET}; {more}", "X-CSRFToken": SECRET}


def _from(number: int) -> dict[str, str]:
    """Each has an address of its own, as it would behind a proxy, and so an allowance of its own."""
    return {"X-Forwarded-For": f"198.18.{number // 250}.{number % 250 + 1}"}


async def _polling(site: Site, server: Server, race: dict[str, Any], crowd: int) -> None:
    async def poll(_: int) -> None:
        connection, seen = await site.connect(), ""
        for _ in range(5):
            reply = await connection.ask(site.request(f"/room/{race['room']}/board/?{seen}"))
            if version := re.search(rb'id="status" data-version="(\d+)"', reply.content):
                seen = f"seen={int(version[1])}&game={race['id']}&room=1&money=1"
            await asyncio.sleep(2)
        connection.close()

    await at_a_rate(crowd, 2, poll)


async def _previews(site: Site, server: Server, race: dict[str, Any], crowd: int) -> None:
    races = [race, *(rolling.new_race(server) for _ in range(14))] * 2
    for reply in await asyncio.gather(*(site.fetch(f"/watch/{one['id']}/picture.png") for one in races)):
        _expect(reply, 200)


async def _sign_up(site: Site, name: str) -> str:
    form = urlencode({"username": name, "password1": PASSWORD, "password2": PASSWORD}).encode()
    reply = _expect(await site.fetch("/accounts/signup/", form, FORM | _cookies()), 302)
    return re.findall(rb"sessionid=\w+", reply.head)[0].decode()  # type: ignore[no-any-return]


async def _sign_ins(site: Site, server: Server, race: dict[str, Any], crowd: int) -> None:
    await _sign_up(site, "member")
    form = urlencode({"login": "member", "password": PASSWORD}).encode()
    tries = (site.fetch("/accounts/login/", form, FORM | _cookies() | _from(number)) for number in range(30))
    for reply in await asyncio.gather(*tries):
        _expect(reply, 302)


async def _pictures(site: Site, server: Server, race: dict[str, Any], crowd: int) -> None:
    steward = _cookies(await _sign_up(site, "steward"))
    _expect(await site.fetch("/clubs/new/", b"name=Downs&systems=race-day", FORM | steward), 302)
    picture = await asyncio.to_thread(_largest_picture)
    part = b'--x\r\nContent-Disposition: form-data; name="upload"; filename="crest.webp"\r\n\r\n'
    headers = steward | {"Content-Type": "multipart/form-data; boundary=x"}
    for _ in range(2):
        _expect(await site.fetch("/c/downs/crest/edit/", part + picture + b"\r\n--x--\r\n", headers), 302)


def _largest_picture() -> bytes:
    Image.new("RGB", (7700, 7700), "brown").save(webp := BytesIO(), "WEBP", method=0)
    return webp.getvalue()


async def _bettors(site: Site, server: Server, race: dict[str, Any], crowd: int) -> None:
    betting = rolling.new_race(server, betting=True)

    async def join_and_bet(number: int) -> None:
        name = json.dumps({"name": f"Guest {number}"}).encode()
        joined = _expect(
            await site.fetch(f"/api/v1/rooms/{betting['room']}/players", name, _from(number)), 201
        )
        bet = json.dumps({"key": "first", "kind": "win", "post": number % 10 + 1, "stake": 50}).encode()
        bearer = {"Authorization": f"Bearer {joined.json['token']}"}
        _expect(await site.fetch(f"/api/v1/races/{betting['id']}/bets", bet, bearer), 201)

    await at_a_rate(crowd, 10, join_and_bet)


async def _measure(crowd: int) -> int:
    loads: dict[str, Callable[[Site, Server, dict[str, Any], int], Awaitable[None]]] = {
        f"{crowd:,} spectators poll": _polling,
        "30 link previews": _previews,
        "30 sign-ins": _sign_ins,
        "the largest picture, twice": _pictures,
        f"{crowd:,} join and bet within 10 s": _bettors,
    }
    machine, clock = Machine.claim(sockets=2 * crowd), asyncio.get_running_loop().time
    with servers.homestretch(machine, HOMESTRETCH_PROXIES="1") as server:
        race = rolling.new_race(server)
        timings = {"idle": (idle := rolling.when_idle(server.port, race))}
        for name, load in loads.items():
            site, began = Site(server.port), clock()
            with rolling.rolling(server.port, race) as timings[name]:
                await load(site, server, race, crowd)
            print(f"{name}: over in {clock() - began:.1f} s, with {site.turned_away:,} told to try again.")
    return report("\nThe host's roll", timings, [rolling.bound(name, timings[name], idle) for name in loads])


def measure(crowd: int = 2000) -> int:
    return asyncio.run(_measure(crowd))


if __name__ == "__main__":
    options.run(measure)
