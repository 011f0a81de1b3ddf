"""Sharing from a real server, through a stand-in for cloudflared."""

import shutil
import signal
import socket
import ssl
import sys
from os import kill
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.faults.spectators import reaches
from tests.support import cloudflared
from tests.support.discord import until
from tests.support.needs import need
from tests.support.server import Server

RACE = {"system": "race-day", "entries": [{"name": "Ember Lane"}, {"name": "Salt Marsh"}]}


@pytest.fixture
def serve(tmp_path, monkeypatch):
    need(shutil.which("caddy") and sys.platform == "linux", "caddy, on Linux")
    monkeypatch.setattr(socket, "getaddrinfo", socket.getaddrinfo)
    exec(cloudflared.ON_LOOPBACK, {})
    command = [sys.executable, "-c", cloudflared.SERVER]
    return lambda *flags, **env: Server(
        tmp_path / "data", *flags, command=command, **cloudflared.install(tmp_path), **env
    )


def sign_up(browser, name):
    browser.get("/accounts/signup/").raise_for_status()
    form = {"username": name, "password1": "a long password", "password2": "a long password"}
    form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
    answer = browser.post(
        "/accounts/signup/", data=form, headers={"Origin": str(browser.base_url).rstrip("/")}
    )
    assert answer.status_code == 302
    assert "Strict-Transport-Security" not in answer.headers
    assert name in browser.get("/home/").text
    return {cookie.secure for cookie in browser.cookies.jar}


def press(server, action, **more):
    server.http.get("/sharing/box/")
    headers = {"X-CSRFToken": server.http.cookies["csrftoken"], "HX-Request": "true"}
    return server.http.post("/sharing/box/", data={"do": action, **more}, headers=headers)


def test_an_evening_through_the_tunnel_its_death_and_return_and_no_orphan(serve, tmp_path):
    with serve("--share", HOMESTRETCH_GAMES_PER_HOUR="1") as server:
        url, race = server.says("Friends anywhere").split()[-1], server.race()
        assert "public" in server.says("temporary")
        tls = ssl.create_default_context(cafile=tmp_path / cloudflared.ROOT_CERTIFICATE)
        with httpx.Client(base_url=url, verify=tls, trust_env=False, timeout=30) as friend:
            assert sign_up(friend, "marigold") == {True}
            assert sign_up(server.http, "host") == {False}
            assert "Ember Lane" in friend.get(f"{race['url']}overlay/").text
            assert f'value="{url}/' in server.http.get(f"{race['url']}share/").text
            assert friend.get("/sharing/box/").status_code == 403
        transport = httpx.HTTPTransport(verify=tls, local_address="127.0.0.9")
        with httpx.Client(base_url=url, transport=transport, trust_env=False, timeout=30) as guest:
            claims = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in (1, 2)]
            assert [guest.post("/api/v1/races", json=RACE, headers=h).status_code for h in claims] == [
                201,
                429,
            ]
        server.http.cookies.clear()
        assert server.http.post("/api/v1/races", json=RACE, headers=claims[0]).status_code == 429
        with connect(url.replace("https", "wss") + race["socket"], ssl=tls, proxy=None) as spectator:
            reaches(spectator, race | server.act(race).json())

        kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
        new = server.says("has changed").split()[-1]
        assert new != url
        assert f'value="{new}/' in httpx.get(f"{new}{race['url']}share/", verify=tls, trust_env=False).text
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(20) == 0
    assert not Path("/proc", (tmp_path / "pid").read_text()).exists()
    server.assert_no_traceback()


def test_only_the_holder_of_the_private_link_starts_and_stops_sharing(serve, tmp_path):
    (tmp_path / "offline").touch()
    with serve() as server:
        link, race = server.says("?key=").strip(), server.race()
        server.http.get("/")
        assert server.http.get("/sharing/?key=wrong").status_code == 403
        assert press(server, "wifi").status_code == 403
        assert "/sharing/box/" not in server.http.get(f"{race['url']}share/").text
        assert server.http.get(link).headers["Location"] == "/sharing/"
        assert press(server, "wifi", address="127.0.0.4").status_code == 422

        wifi = f"127.0.0.2:{server.port}"
        assert f"http://{wifi}" in press(server, "wifi").text
        assert f'value="http://{wifi}/' in server.http.get(f"{race['url']}share/").text
        assert "Ember Lane" in server.http.get(f"http://{wifi}{race['url']}").text
        with connect(f"ws://{wifi}{race['socket']}", proxy=None) as phone:
            press(server, "stop-wifi").raise_for_status()
            with pytest.raises(ConnectionClosed):
                list(iter(lambda: phone.recv(10), None))
        with pytest.raises(httpx.ConnectError):
            server.http.get(f"http://{wifi}/")

        press(server, "online").raise_for_status()
        until(lambda: "no such host" in server.http.get("/sharing/box/").text)
        assert "Share online</button>" in press(server, "stop-online").text
    server.assert_no_traceback()


def test_with_url_the_local_address_still_works_and_nothing_gets_hsts(serve):
    with serve("--url", "https://Races.example.org:443/") as server:
        assert sign_up(server.http, "host") == {False}
        assert server.http.get("/sharing/address/").json()["site"] == "https://races.example.org"
        proxied = server.http.get("/accounts/delete/", headers={"X-Forwarded-Proto": "http"})
        assert proxied.headers["Location"] == "https://races.example.org/accounts/delete/"
        public = server.http.get("/", headers={"Host": "races.example.org", "Cookie": ""})
        assert "Secure" in public.headers["Set-Cookie"]
        assert "Strict-Transport-Security" not in public.headers
