"""The Caddyfile that ships, in the real Caddy, in front of two processes."""

import secrets
import shutil
from types import SimpleNamespace

import httpx
import pytest
from websockets.sync.client import connect

from tests.faults.conftest import started_together
from tests.faults.spectators import hear, reaches
from tests.support.caddy import caddy
from tests.support.discord import until
from tests.support.needs import need
from tests.support.server import Server, free_port, scratch_database
from tests.support.services import Redis

RACE = {"system": "race-day", "entries": [{"name": "Ember Lane"}, {"name": "Salt Marsh"}]}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    need(shutil.which("caddy"), "caddy")
    data, folder, port = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("caddy"), free_port()
    url = f"https://127.0.0.1:{port}"
    with scratch_database() as database, Redis() as redis:
        env = {"DATABASE_URL": database, "REDIS_URL": redis.url, "HOMESTRETCH_URL": url}
        servers = [Server(data, HOMESTRETCH_GAMES_PER_HOUR="3", **env) for _ in range(2)]
        with started_together(*servers), caddy(folder, port, servers) as tls:

            def visitor(address):
                transport = httpx.HTTPTransport(verify=tls, local_address=address, retries=3)
                return httpx.Client(base_url=url, transport=transport, timeout=30, trust_env=False)

            def listen(race):
                return connect(f"wss://127.0.0.1:{port}{race['socket']}", ssl=tls, proxy=None)

            yield SimpleNamespace(
                url=url, servers=servers, visitor=visitor, listen=listen, log=folder / "caddy.log"
            )


def test_signing_up_over_https_sets_secure_cookies_that_both_processes_accept(site):
    with site.visitor("127.0.0.1") as browser:
        page = browser.get("/accounts/signup/").raise_for_status()
        assert "max-age" in page.headers["Strict-Transport-Security"]
        password = secrets.token_urlsafe()
        form = {"username": "marigold", "password1": password, "password2": password}
        form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        assert browser.post(page.url, data=form, headers={"Origin": site.url}).status_code == 302
        secure = {cookie.name: cookie.secure for cookie in browser.cookies.jar}
        assert secure["sessionid"]
        assert all(secure.values())
        for _ in site.servers:
            assert "marigold" in browser.get("/", follow_redirects=True).text


def test_guests_are_counted_by_their_own_address_and_not_by_one_they_claim(site):
    with site.visitor("127.0.0.2") as busy, site.visitor("127.0.0.3") as other:
        claims = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in range(4)]
        statuses = [busy.post("/api/v1/races", json=RACE, headers=claim).status_code for claim in claims]
        assert statuses == [201, 201, 201, 429]
        assert other.post("/api/v1/races", json=RACE).status_code == 201


def test_rounds_come_over_wss_and_go_on_when_one_process_stops(site):
    with site.visitor("127.0.0.1") as host:
        race = host.post("/api/v1/races", json=RACE).raise_for_status().json()

        def advance():
            path, token = f"/api/v1/races/{race['id']}/advance", f"Bearer {race['host_token']}"
            answer = host.post(path, json={"version": race["version"]}, headers={"Authorization": token})
            race.update(answer.raise_for_status().json())

        with site.listen(race) as one, site.listen(race) as two:
            hear(one, ">2 watching<")
            advance()
            reaches(one, race)
            reaches(two, race)
        site.servers[0].stop()
        # Caddy 2.6 cannot pass a POST on to a second process, so it must first notice that one has gone.
        until(lambda: "connection refused" in site.log.read_text())
        with site.listen(race) as spectator:
            for _ in site.servers:
                advance()
                reaches(spectator, race)
