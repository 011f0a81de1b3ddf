"""Static files, shared copies and bounded work, against a real server."""

import asyncio
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.core.cache import cache
from django.db import connection

from homestretch.assets.modules import joined
from homestretch.server import copies, queues
from homestretch.server.copies import Copies, Copy
from homestretch.services import attempts
from tests.support import server as servers
from tests.support.server import Server

TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="(\w+)"')


def browser(server):
    return httpx.Client(base_url=server.url, trust_env=False)


def files_in(page):
    return list(dict.fromkeys(re.findall(r'(?:href|src)="(/static/[^"]+)"', page)))


def raw(server, request):
    """All that comes back, up to the answer to a second request on the same connection."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=10) as client:
        client.sendall(request.replace("\n", "\r\n").encode())
        time.sleep(0.2)
        client.sendall(b"GET /static/none HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        return b"".join(iter(lambda: client.recv(1 << 16), b"")).partition(b"HTTP/1.1 404")[0]


def open_room(server):
    """A race that players may join, with betting."""
    race = server.race(betting=True)
    headers = {"Authorization": f"Bearer {race['host_token']}"}
    server.http.patch(
        f"/api/v1/rooms/{race['room']}", json={"joining": "racers"}, headers=headers
    ).raise_for_status()
    return race, f"/room/{race['room']}/"


def test_a_live_page_names_three_files_that_are_compressed_and_kept_for_good(server):
    paths = files_in(server.http.get(f"/watch/{server.race()['id']}/").text)
    assert len(paths) == 3
    for path in paths * 2:  # The second time takes the shortcut.
        file, plain = server.http.get(path), server.http.get(path, headers={"Accept-Encoding": "identity"})
        assert (file.headers["Content-Encoding"], file.content) == ("gzip", plain.content)
        assert "Content-Encoding" not in plain.headers
        assert file.headers["Cache-Control"] == "public, max-age=31536000, immutable"
        assert server.http.get(f"{path}0").headers["Cache-Control"] == "public, no-cache"


def test_a_304_and_a_head_have_no_body(server):
    etag = server.http.get("/static/favicon.svg").headers["ETag"]
    for request, status in (
        (f"GET /static/favicon.svg HTTP/1.1\nHost: localhost\nIf-None-Match: {etag}\n\n", b" 304 "),
        ("HEAD /static/favicon.svg HTTP/1.1\nHost: localhost\n\n", b" 200 "),
        (f"HEAD /watch/{server.race()['id']}/ HTTP/1.1\nHost: localhost\n\n", b" 200 "),
    ):
        head, _, body = raw(server, request).partition(b"\r\n\r\n")
        assert (status in head, body) == (True, b"")


@pytest.mark.parametrize("path", ["../manage.py", "%2e%2e/manage.py", "css", "css/none.css", "/etc/passwd"])
def test_only_static_files_are_served(server, path):
    assert raw(server, f"GET /static/{path} HTTP/1.1\nHost: localhost\n\n") == b""


def test_a_module_that_cannot_be_joined_is_named():
    with pytest.raises(ValueError, match=r"static/js/game/odd\.js cannot be joined"):
        joined({"game/odd": "export default 1;"})


def test_strangers_share_a_page_but_each_has_a_token_and_cookies_that_work(server):
    _, address = open_room(server)
    one, two = browser(server), browser(server)
    pages = [one.get(address).text, two.get(address, headers={"Accept-Encoding": "identity"}).text]
    assert TOKEN.sub("", pages[0]) == TOKEN.sub("", pages[1])
    assert not set(one.cookies.values()) & set(two.cookies.values())
    tokens = [TOKEN.search(page)[1] for page in pages]
    assert (
        one.post(f"{address}join/", data={"name": "Ash", "csrfmiddlewaretoken": tokens[1]}).status_code == 403
    )
    for visitor, token, name in zip((one, two), tokens, ("Wren", "Robin"), strict=True):
        assert (
            visitor.post(f"{address}join/", data={"name": name, "csrfmiddlewaretoken": token}).status_code
            == 302
        )
        assert f"<b>{name}</b>, you" in visitor.get(address).text
    assert "</b>, you" not in browser(server).get(address).text


def test_a_hosts_page_is_never_shared_and_a_host_never_gets_a_strangers(server):
    race = server.race()
    host, stranger, address = browser(server), browser(server), f"/watch/{race['id']}/"
    host.get(f"{address}enter/", params={"key": race["host_token"]})
    seen = ['id="panel"' in visitor.get(address).text for visitor in (host, stranger, host, stranger)]
    assert seen == [True, False, True, False]


def test_a_shared_page_poll_and_picture_follow_each_change_at_once(server):
    race = server.race(dice="typed")
    pictures = set()
    for version in (1, 2, 3):
        for path in (
            f"/watch/{race['id']}/",
            f"/room/{race['room']}/screen/",
            f"/room/{race['room']}/board/",
        ):
            assert f'id="status" data-version="{version}"' in browser(server).get(path).text
        pictures.add((picture := server.http.get(f"/watch/{race['id']}/picture.png")).content)
        again = server.http.get(picture.url, headers={"If-None-Match": picture.headers["ETag"]})
        assert again.status_code == 304
        server.act(race, dice=[1, 5, 9])
    assert len(pictures) == 3


COUNTING = """
import os, django
os.environ["DJANGO_SETTINGS_MODULE"] = "homestretch.settings"
django.setup()
from django.core.signals import request_started
# One write, since print's two let threads run their lines together.
request_started.connect(lambda scope, **_: os.write(2, (scope["path"] + os.linesep).encode()), weak=False)
from homestretch.cli import main
main()
"""


def test_a_crowd_costs_one_rendering_for_each_version(tmp_path, monkeypatch):
    monkeypatch.setattr("tests.support.server.COMMAND", [*servers.COMMAND[:2], COUNTING])
    with Server(tmp_path) as server, ThreadPoolExecutor(20) as crowd:
        race = server.race()
        paths = [f"/room/{race['room']}/", f"/room/{race['room']}/board/", f"/watch/{race['id']}/picture.png"]
        for _ in range(2):
            assert {reply.status_code for reply in crowd.map(server.http.get, paths * 20)} == {200}
            server.act(race)
    assert [server.log.read_text().splitlines().count(path) for path in paths] == [2, 2, 2]


def test_copies_have_a_size_and_expire(monkeypatch):
    monkeypatch.setattr(copies, "KEPT_BYTES", 50_000)
    kept = Copies()
    for address in range(10):
        kept.keep(address, 1, Copy(200, [], b"x" * 10_000))
    assert [address for address in range(10) if kept.get(address)] == [7, 8, 9]
    monkeypatch.setattr(copies, "KEPT_SECONDS", 0)
    assert (kept.get(9), kept.size) == (None, 0)


def test_a_full_queue_says_busy_and_holds_up_no_round(monkeypatch):
    monkeypatch.setattr(queues, "OTHER", queues.Queue(2, 3))
    monkeypatch.setattr(queues, "PLAY", queues.Queue(2, 3))
    monkeypatch.setattr(queues, "ROUTES", [(re.compile("POST /watch/"), queues.PLAY)])
    monkeypatch.setattr(queues, "LONGEST_WAIT", 0.2)

    async def evening():
        release = asyncio.Event()

        async def django(scope, receive, send):
            if scope["path"] == "/slow/":
                await release.wait()
            await send({"type": "http.response.start", "status": 200, "headers": []})
            await send({"type": "http.response.body"})

        transport = httpx.ASGITransport(queues.Queued(django))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            slow = [
                asyncio.create_task(client.get("/slow/", headers={"Accept": "text/html"})) for _ in range(6)
            ]
            refused = await slow[5]
            assert (await client.post("/watch/x/advance/")).status_code == 200
            assert [(await waited).status_code for waited in slow[2:5]] == [503] * 3
            release.set()
            assert [(await working).status_code for working in slow[:2]] == [200] * 2
            assert (await client.get("/")).status_code == 200
        return refused

    refused = asyncio.run(evening())
    assert (refused.status_code, refused.headers["Refresh"]) == (503, refused.headers["Retry-After"])
    assert "tries again by itself" in refused.text
    assert queues.OTHER.working == 0


@pytest.mark.parametrize(
    ("line", "queue"),
    [
        ("POST /watch/abc/advance/", "PLAY"),
        ("POST /api/v1/races/abc/advance", "PLAY"),
        ("POST /api/v1/races/abc/bets", "CROWD"),
        ("POST /room/abc/bets/", "CROWD"),
        ("POST /api/v1/races", "OTHER"),
        ("POST /accounts/login/", "SLOW"),
        ("GET /c/downs/export/results.csv", "DOWNLOADS"),
    ],
)
def test_each_kind_of_request_has_its_queue(line, queue):
    method, path = line.split()
    assert queues.queue_for({"method": method, "path": path, "headers": []}) is getattr(queues, queue)


@pytest.mark.django_db
def test_expired_sign_in_attempts_are_purged():
    cache.set("old", 1, -60)
    cache.set("new", 1, 60)
    attempts.forget_expired()
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM attempts")
        assert cursor.fetchall() == [(":1:new",)]
