"""Every form, found from the table of every URL, sent twice."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve
from django.utils.crypto import get_random_string

from clubs.access import Actor
from clubs.models import Club, Role
from clubs.services.clubs import invite
from homestretch.middleware import receipts
from homestretch.models import Receipt
from tests.homestretch.test_permissions import MEMBERS, READERS, ROWS, filled, scene
from tests.support.clubs import Guild, client_of, new_user
from tests.support.forms import Page, form_at

pytestmark = pytest.mark.django_db


@contextmanager
def writes():
    made = []

    def note(execute, sql, *rest):
        if re.match(r"INSERT|UPDATE|DELETE", sql) and "homestretch_receipt" not in sql:
            made.append(sql[:60])
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield made


def twice(client, url, data):
    """Whether the first did anything. A double tap sends the second before the first has set any cookie."""
    cookies, outcomes = client.cookies, []
    with transaction.atomic():
        for _ in range(2):
            client.cookies = type(cookies)(cookies)
            with writes() as made:
                outcomes.append((client.post(url, data), made))
        transaction.set_rollback(True)
    client.cookies = cookies
    (first, done), (second, again) = outcomes
    assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location")), url
    if first.status_code < 400:
        assert not again, url
        assert {name: cookie.value for name, cookie in second.cookies.items() if name != "csrftoken"} == {
            name: cookie.value for name, cookie in first.cookies.items() if name != "csrftoken"
        }, url
    return first.status_code < 400 and bool(done)


def test_every_form_sent_twice_acts_once_and_answers_alike():
    names, clients, _ = scene(public=False)
    rows = [row for row in ROWS if row.allowed and not row.path.startswith("/api/")]
    posted, acted, on_pages = {}, set(), set()

    def visitors(row):
        allowed = MEMBERS if row.allowed is READERS else row.allowed
        return [
            who
            for who in ("steward", "owner", "host's link", "rider's link", "anonymous", "bettor")
            if who in allowed
        ]

    for row in (row for row in rows if row.method == "POST"):
        url, data = filled(row, names)
        posted[url] = data
        did = twice(clients[visitors(row)[0]], url, data | {"csrfmiddlewaretoken": get_random_string(64)})
        assert did or row.status, url
        acted |= {resolve(url).route} if did else set()
    for row, who in [(page, who) for page in rows if page.method == "GET" for who in visitors(page)]:
        response = clients[who].get(filled(row, names)[0])
        if response.streaming or not response.get("Content-Type", "").startswith("text/html"):
            continue
        page = Page(response)
        on_pages |= page.targets
        for form in page.forms:
            assert len(form.values["csrfmiddlewaretoken"]) == 64, form.url
            for url, pressed in form.buttons:
                on_pages.add(url)
                twice(clients[who], url, form.values | posted.get(url, {}) | pressed)
    assert len(acted) > 50
    untried = {resolve(url.partition("?")[0]).route for url in on_pages} - {
        resolve(url).route for url in posted
    }
    assert not [route for route in untried if not route.startswith("accounts/")], "Add a POST to the table"


def test_the_same_form_from_a_fresh_page_is_a_new_intent():
    client = client_of(new_user())
    for _ in range(2):
        form_at(client, "/clubs/new/", "name").send(client, name="Willow Downs")
    assert Club.objects.count() == 2


def test_a_refusal_is_not_kept_so_the_same_form_can_be_tried_again(settings):
    client, settings.GAMES_PER_HOUR = Client(), 0
    form = form_at(client, "/", "names")
    assert form.send(client, names="Ash, Elm").status_code == 422
    settings.GAMES_PER_HOUR = 5
    assert form.send(client, names="Ash, Elm").status_code == 302


def test_a_receipt_serves_only_its_own_browser_holds_no_secret_and_lapses(monkeypatch):
    mine, theirs = client_of(new_user()), client_of(new_user())
    form = form_at(mine, "/tokens/", "name")
    first, second, other = (form.send(client, name="Bot").text for client in (mine, mine, theirs))
    secret = re.search(r"hsp_[\w-]+", first)[0]
    assert (secret in second, secret in other) == (True, False)
    assert not any(secret.encode() in bytes(receipt.answer) for receipt in Receipt.objects.all())
    monkeypatch.setattr(receipts, "KEPT_FOR", timedelta(0))
    receipts.forget_old()
    assert not Receipt.objects.exists()


def test_each_tab_joins_the_club_that_it_shows_and_a_hosts_link_may_be_pressed_twice(guild):
    client, clubs, forms = client_of(user := new_user()), [guild, Guild("Elsewhere")], []
    for inviting in clubs:
        client.get(
            invite(actor=Actor(inviting.steward), club=inviting.club, role=Role.HOST).get_absolute_url()
        )
        forms.append(form_at(client, "/join/", "key"))
    assert [forms[0].send(client)["Location"] for _ in range(2)] == [guild.club.get_absolute_url()] * 2
    assert [membership.club for membership in user.memberships.all()] == [guild.club]


def test_eight_at_the_same_moment_make_one_race_and_each_is_its_host(server):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', server.http.get("/").text)[1]
    with ThreadPoolExecutor(8) as pool:
        answers = list(
            pool.map(
                lambda _: server.http.post("/quick/sample/", data={"csrfmiddlewaretoken": token}), range(8)
            )
        )
    server.http.cookies.clear()
    assert (
        len(
            {
                (answer.status_code, answer.headers["Location"], answer.cookies["browser"])
                for answer in answers
            }
        )
        == 1
    )
