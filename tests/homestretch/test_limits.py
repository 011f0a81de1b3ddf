"""The limits and safety facts of docs/limits.md."""

import json
import re
import socket
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client

from clubs.access import COOKIE, Actor
from clubs.models import Role, User
from clubs.services import accounts, clubs
from homestretch.server.http_protocol import LARGEST_BODY, LARGEST_UPLOAD
from live import access
from live.models import Allowance, Game
from live.services import guests, play
from tests.homestretch.test_permissions import MEMBERS, READERS, ROWS, attempt, scene
from tests.support.broncs import LIGHT_FALL, quick_ride
from tests.support.clubs import client_of, new_user
from tests.support.discord import until
from tests.support.games import Hosted, named
from tests.support.server import COMMAND, Server, environment

JSON = "application/json"
RACE = {"system": "race-day", "entries": named(2)}
RIDE = {"name": "Dynamite", "rider": "Slim", "riding": 12}
PASSWORD = "a long way round"
NOON = datetime(2030, 1, 1, 12, 10, tzinfo=UTC)


def raw(server, headers, body=b""):
    """The answer to a POST whose body need not be finished."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=10) as line:
        line.sendall(f"POST /api/v1/races HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}\r\n\r\n".encode() + body)
        return line.recv(4096)


@pytest.mark.parametrize(
    ("kind", "most"), [(JSON, LARGEST_BODY), ("multipart/form-data; boundary=x", LARGEST_UPLOAD)]
)
def test_a_body_declared_too_large_is_refused_before_it_is_sent(server, kind, most):
    answer = raw(server, f"Content-Type: {kind}\r\nContent-Length: {most + 1}")
    assert answer.startswith(b"HTTP/1.1 413")
    assert f"The most is {most // 10**6} MB".encode() in answer


def test_a_chunked_body_is_refused_as_it_passes_the_limit(server):
    chunks = (b"10000\r\n" + b" " * 0x10000 + b"\r\n") * (LARGEST_BODY // 0x10000 + 1)
    assert raw(server, "Transfer-Encoding: chunked", chunks).startswith(b"HTTP/1.1 413")


def test_a_body_at_the_limit_is_read_and_one_sent_whole_past_it_hears_why_not(server):
    for size, status in ((LARGEST_BODY, 201), (LARGEST_BODY + 1, 413), (5 * LARGEST_BODY, 413)):
        body = json.dumps(RACE).ljust(size)
        assert server.http.post("/api/v1/races", content=body).status_code == status


@pytest.mark.parametrize(("depth", "cause"), [(150, "options"), (250, "recursion"), (100_000, "recursion")])
def test_deep_json_is_refused(db, client, depth, cause):
    body = json.dumps(RACE)[:-1] + ', "options": {"class": ' + "[" * depth + "]" * depth + "}}"
    response = client.post("/api/v1/races", body, JSON)
    assert response.status_code == 422
    assert ("recursion" in response.text) == (cause == "recursion")


def test_text_is_taken_up_to_its_limit_and_no_further(guild, client):
    hosted, club = Hosted.new(sealed=False), f"/api/v1/clubs/{guild.club.slug}"
    race, host = f"/api/v1/races/{hosted.game.id}", access.host_token(hosted.game)
    owner, stable = accounts.issue_token(user=guild.owner, name="Bot"), guild.stable.pk
    for most, path, token, body in [
        (80, "/api/v1/races", host, lambda text: RACE | {"title": text}),
        (80, "/api/v1/races", host, lambda text: RACE | {"entries": [{"name": text}, {"name": "Elm"}]}),
        (80, "/api/v1/rides", host, lambda text: RIDE | {"rider": text}),
        (4000, f"{race}/advance", host, lambda text: {"version": 1, "dice": "1 2 3".ljust(len(text))}),
        (280, f"{race}/say", host, lambda text: {"text": text}),
        (60, f"{club}/stables", owner, lambda text: {"name": text}),
        (60, f"{club}/horses", owner, lambda text: {"name": text, "stable": stable}),
        (4000, f"{club}/riders", owner, lambda text: {"name": "Slim", "notes": text, "stable": stable}),
    ]:
        headers = {"Authorization": f"Bearer {token}"}
        over, at = (client.post(path, body("x" * size), JSON, headers=headers) for size in (most + 1, most))
        assert (over.status_code, at.status_code // 100) == (422, 2), (path, most)


def sign_in(name, password, address):
    client = Client(REMOTE_ADDR=address)
    client.post("/accounts/login/", {"login": name, "password": password})
    return "_auth_user_id" in client.session


def test_five_wrong_passwords_lock_one_account_at_that_place_alone(db):
    for name in ("ash", "elm"):
        User.objects.create_user(name, password=PASSWORD)
    for attempt_number in range(5):
        assert not sign_in("ash", "a guess", f"2001:db8::{attempt_number}")
    assert not sign_in("Ash", PASSWORD, "2001:db8::99")
    assert sign_in("elm", PASSWORD, "2001:db8::1")
    assert sign_in("ash", PASSWORD, "192.0.2.1")


def test_guesses_from_many_places_are_bounded_and_spare_a_place_that_has_signed_in(db):
    User.objects.create_user("ash", password=PASSWORD)
    assert sign_in("ash", PASSWORD, "198.51.100.1")
    for number in range(100):
        assert not sign_in("ash", "a guess", f"192.0.2.{number}")
    assert not sign_in("ash", PASSWORD, "192.0.2.200")
    assert sign_in("ash", PASSWORD, "198.51.100.1")


def test_thirty_failures_lock_one_address_and_a_club_signing_in_does_not(db):
    User.objects.create_user("ash", password=PASSWORD)
    assert all(sign_in("ash", PASSWORD, "192.0.2.1") for _ in range(35))
    for number in range(30):
        sign_in(f"nobody{number}", "a guess", "192.0.2.1")
    assert not sign_in("ash", PASSWORD, "192.0.2.1")
    assert sign_in("ash", PASSWORD, "192.0.2.2")


def again(client, hosted, path):
    token = client.cookies[COOKIE] = access.host_token(hosted.game)
    return client.post(path.format(hosted.game.id), headers={"Authorization": f"Bearer {token}"})


ENDED = {"race": lambda: Hosted.new().do(play.abandon), "ride": lambda: quick_ride().advance(*LIGHT_FALL)}
WAYS = {
    "form": lambda client: client.post("/quick/", {"system": "race-day", "names": "A, B", "dice": "sealed"}),
    "sample": lambda client: client.post("/quick/sample/"),
    "ride": lambda client: client.post("/ride/", RIDE | {"rider_strength": 10, "dice": "sealed"}),
    "API race": lambda client: client.post("/api/v1/races", RACE, JSON),
    "API ride": lambda client: client.post("/api/v1/rides", RIDE, JSON),
    **{
        f"{kind} again at {path}": lambda client, make=make, path=path: again(client, make(), path)
        for kind, make in ENDED.items()
        for path in ("/watch/{}/again/", "/api/v1/races/{}/again")
    },
}


@pytest.fixture
def one_game(db, settings, monkeypatch):
    settings.GAMES_PER_HOUR = 1
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOON)


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_starting_a_game_is_counted(one_game, client, way):
    assert WAYS[way](client).status_code in (200, 201, 302)
    refused = WAYS[way](client)
    assert refused.status_code in (422, 429)
    assert "Try again in 50 minutes" in refused.text
    assert WAYS["API race"](client).status_code == 429
    assert WAYS[way](Client(REMOTE_ADDR="192.0.2.2")).status_code < 400
    assert WAYS[way](client_of(new_user())).status_code < 400


@pytest.mark.parametrize(
    ("proxies", "first", "second", "same"),
    [
        (0, "192.0.2.1", "192.0.2.2", True),
        (1, "192.0.2.1", "192.0.2.2", False),
        (1, "198.51.100.1, 192.0.2.1", "198.51.100.2, 192.0.2.1", True),
        (2, "192.0.2.1, 10.0.0.1", "192.0.2.2, 10.0.0.1", False),
        (2, "192.0.2.1", "192.0.2.2", True),
        (1, "2001:db8::1", "2001:db8::2", True),
        (1, "2001:db8::1", "2001:db8:0:1::1", False),
        (1, "::ffff:192.0.2.1", "192.0.2.1", True),
        (1, "::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_a_guests_address_is_what_the_trusted_proxies_say(one_game, settings, proxies, first, second, same):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    answers = [WAYS["API race"](Client(HTTP_X_FORWARDED_FOR=header)) for header in (first, second)]
    assert [answer.status_code for answer in answers] == [201, 429 if same else 201]


def test_the_next_hour_starts_afresh(one_game, client, monkeypatch):
    WAYS["API race"](client)
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOON + timedelta(minutes=50))
    assert WAYS["API race"](client).status_code == 201
    guests.forget_past_hours()
    assert Allowance.objects.count() == 1


@pytest.mark.parametrize("way", WAYS)
def test_guests_games_can_be_closed(db, settings, client, way):
    settings.GUEST_GAMES = False
    refused = WAYS[way](client)
    assert (refused.status_code, "closed to guests" in refused.text) == (403, True)
    assert WAYS[way](client_of(new_user())).status_code < 400


def test_a_server_closed_to_guests_says_so_and_still_serves_members_bots(db, settings, client):
    settings.GUEST_GAMES = False
    for path in ("/", "/quick/", "/ride/"):
        page = client.get(path).text
        assert "closed to guests" in page
        assert 'action="/quick/' not in page
    assert 'action="/quick/"' in client_of(new_user()).get("/").text
    bot = Client(HTTP_AUTHORIZATION=f"Bearer {accounts.issue_token(user=new_user(), name='Bot')}")
    assert [WAYS[way](bot).status_code for way in ("API race", "API ride")] == [201, 201]
    assert client.get(Game.objects.all()[0].get_absolute_url()).status_code == 200


def test_closed_sign_up_still_honours_an_invitation(guild, settings, client):
    settings.SIGNUP_OPEN = False
    form = {"username": "ash", "password1": PASSWORD, "password2": PASSWORD}
    for key in ("", "made-up"):
        client.get(f"/join/?key={key}")
        assert "closed" in client.post("/accounts/signup/", form).text
    assert not User.objects.filter(username="ash").exists()
    client.get(clubs.invite(actor=Actor(guild.steward), club=guild.club, role=Role.OWNER).get_absolute_url())
    client.post("/accounts/signup/", form)
    client.post("/join/")
    assert guild.club.memberships.filter(user__username="ash").exists()


def test_every_page_has_the_strict_policy_and_nothing_that_it_would_block(db):
    names, clients, bearers = scene(public=False)
    for row in ROWS:
        allowed = MEMBERS if row.allowed is READERS else row.allowed
        if row.method != "GET" or row.path in ("/api/v1/docs", "/api/v1/openapi.json"):
            continue
        for who in {min(allowed or MEMBERS), "outsider"}:
            response, _ = attempt(row, names, clients[who], bearers.get(who))
            policy = response["Content-Security-Policy"]
            assert "default-src 'self'" in policy, row.path
            framed = row.path.endswith("/frame/")
            assert ("frame-ancestors *" if framed else "frame-ancestors 'none'") in policy
            assert response.get("X-Frame-Options") == (None if framed else "DENY")
            assert "unsafe" not in policy
            assert response["Referrer-Policy"] == "same-origin"
            if response["Content-Type"].startswith("text/html"):
                inline = r"<style|<\w[^>]*\s(?:style|on[a-z]+)=|<script(?![^>]*(?:src=|application/json))"
                assert not re.search(inline, response.text), row.path


def test_the_openapi_page_runs_no_inline_script_and_cannot_be_framed(client):
    response = client.get("/api/v1/docs")
    policy = dict(part.split(" ", 1) for part in response["Content-Security-Policy"].split("; "))
    assert (policy["default-src"], policy.get("script-src")) == ("'self'", None)
    assert policy["frame-ancestors"] == "'none'"


def test_an_https_address_passes_the_deployment_check(tmp_path):
    env = environment(tmp_path, HOMESTRETCH_URL="https://races.example.org")
    command = [*COMMAND, "check", "--deploy", "--fail-level", "WARNING"]
    checked = subprocess.run(command, env=env, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


SECRETS = """
from clubs.services import accounts, clubs
from chat.services import webhooks
from clubs.access import Actor
from tests.support.clubs import Guild
guild = Guild()
webhooks.connect(actor=Actor(guild.steward), club=guild.club, address={address!r})
print(clubs.invite(actor=Actor(guild.steward), club=guild.club, role=1).token)
print(accounts.issue_token(user=guild.owner, name="Bot"))
"""


def test_over_https_cookies_are_secure_and_no_token_reaches_an_address_or_the_log(tmp_path, discord):
    channel = discord.channel()
    with Server(tmp_path, HOMESTRETCH_URL="https://races.example.org") as server:
        invitation, personal = server.run(
            "shell", "-v0", "-c", SECRETS.format(address=channel.address)
        ).stdout.split()
        race = server.race()
        keys = [race["host_token"], race["rider_tokens"][0]]
        links = [f"/join/?key={invitation}", *(f"{race['url']}enter/?key={key}" for key in keys)]
        secrets = [invitation, personal, *keys, channel.address.rpartition("/")[2]]
        for link in (*links, "/"):
            response = server.http.get(link, headers={"Host": "races.example.org", "Cookie": ""})
            assert "Secure" in response.headers["Set-Cookie"]
            assert "max-age=31536000" in response.headers["Strict-Transport-Security"]
            # No page is ever shown at a link's address, so that address is nobody's Referer.
            assert link == "/" or (response.status_code, "key" in response.headers["Location"]) == (
                302,
                False,
            )
            server.http.get(link, headers={"Host": "elsewhere.example.org"})
            server.http.post(link)
        for token in (personal, *keys):
            server.http.post(f"/api/v1/races/{race['id']}/undo", headers={"Authorization": f"Bearer {token}"})
        until(lambda: channel.posts)
    assert not [secret for secret in secrets if secret in server.log.read_text()]


def test_a_crash_at_a_link_is_logged_without_its_token(db, monkeypatch, caplog):
    game = Hosted.new().game
    monkeypatch.setattr("live.views.cookies.give", lambda *_: 1 / 0)
    Client(raise_request_exception=False).get(f"/watch/{game.id}/enter/?key={access.host_token(game)}")
    assert "ZeroDivisionError" in caplog.text
    assert access.host_token(game) not in caplog.text


def test_a_request_that_daphne_names_in_its_log_shows_no_query():
    script = """
import django
django.setup()
from homestretch.server.http_protocol import LimitedRequest
request = LimitedRequest.__new__(LimitedRequest)
request.uri, request.path = b"/join/?key=secret", b"/join/"
print(request)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "<request for /join/>\n"
