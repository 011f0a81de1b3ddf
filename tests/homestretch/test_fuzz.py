"""Nothing that a visitor can send gets a 500. FUZZ=10 makes these tests about ten times as long."""

import copy
import json
import os
import random
import re
import traceback
from html.parser import HTMLParser
from urllib.parse import parse_qsl, quote, urlencode

import pytest
import schemathesis
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from api.urls import api
from dice.record import replay
from live.engine import systems
from live.selectors.history import record_of
from live.services import play
from races.services import quick
from races.systems import RACING_SYSTEMS
from tests.homestretch.test_permissions import MEMBERS, READERS, ROWS, scene
from tests.support.broncs import KNOCK_OUT, quick_ride
from tests.support.fuzzing import Acceptance
from tests.support.games import Hosted

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

EFFORT = int(os.environ.get("FUZZ", "1"))
WORST = ["a\0b", "9" * 30, "", "9" * 5000]
ODD = ["-1", "0", "²", "٣", "1.5", "nan", " ", str(2**31), str(2**63 - 1), "x" * 70_000, "🐎" * 61, "../%"]
ODD += ["1:1", "9" * 30 + ":x", "0001-01-01T00:00", "9999-12-31T23:59", "[[[", "\r\n", "ß" * 60, "ﷺ" * 60]
ODD_JSON = [None, True, -1, 0, 2**31, 10**30, 1.5, "", "a\0b", "\ud800", "9" * 5000, [], {}, [[]], [10**30]]
# Read by views, and in no form that the table's pages show.
QUERY = "page q sort kind season division rival round step key next version size stable retired".split()  # noqa: SIM905


class Crashes(dict):
    """Sends requests, rolls each back, and keeps one example for each place that raised."""

    def __init__(self):
        self.inputs = Acceptance()

    def send(self, client, method, path, body="", token=None, *, odd=True):
        kind = "application/json" if path.startswith("/api/") else "application/x-www-form-urlencoded"
        headers, cookies = {"Authorization": f"Bearer {token}"} if token else {}, copy.copy(client.cookies)
        client.raise_request_exception = False
        with transaction.atomic():
            response = client.generic(method, path, body, kind, headers=headers)
            transaction.set_rollback(True)
        client.cookies = cookies
        if odd:
            self.inputs.note(response.status_code < 400)
        if response.status_code >= 500:
            _, error, trace = response.exc_info or (None, response.status_code, None)
            ours = [frame for frame in traceback.extract_tb(trace) if "site-packages" not in frame.filename]
            place = f"{ours[-1].filename}:{ours[-1].lineno}" if ours else path[:30]
            self.setdefault((place, type(error)), f"{place} {error!r:.120} {method} {path:.120} {body:.200}")
        return response

    def check(self, *, accepted):
        assert not self, "\n".join(self.values())
        self.inputs.assert_at_least(accepted)


class Fields(HTMLParser):
    """The values that a page's forms would send if nothing were changed."""

    def __init__(self, page):
        super().__init__()
        self.values, self.select = {}, None
        self.feed(page.decode(errors="replace"))

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "select":
            self.select = attrs.get("name")
        elif tag == "option" and self.select and (self.select not in self.values or "selected" in attrs):
            self.values[self.select] = attrs.get("value") or ""
        elif tag in ("input", "textarea") and attrs.get("name", "csrf")[:4] != "csrf":
            self.values.setdefault(attrs["name"], attrs.get("value") or "")


def visits(names, method):
    """Each row that somebody may use: its path, its data, and who that is."""
    for row in ROWS:
        allowed = MEMBERS if row.allowed is READERS else row.allowed
        if allowed and (row.method == "GET") == (method == "GET"):
            data = {
                key: names.get(str(value)[1:-1], value.format(**names) if type(value) is str else value)
                for key, value in row.data.items()
            }
            yield row, row.path.format(**names), data, "steward" if "steward" in allowed else min(allowed)


def odd_values(lot):
    return lot.sample(WORST, 2) if EFFORT == 1 else WORST + lot.sample(ODD, min(EFFORT, len(ODD)))


def test_odd_values_in_forms():
    (names, clients, _), crashes, lot = scene(public=True), Crashes(), random.Random(1)
    posts = [visit[1:] for visit in visits(names, "POST") if not visit[1].startswith("/api/")]
    posts += [(f"/accounts/{page}/", {}, "anonymous") for page in ("login", "signup")]
    for system in RACING_SYSTEMS:
        posts.append((f"/c/{names['club']}/cards/{names['card']}/add/{system}/", {}, "steward"))
    for path, data, visitor in posts:
        data = Fields(crashes.send(clients[visitor], "GET", path, odd=False).content).values | data
        for name in lot.sample(list(data), min(len(data), 4 * EFFORT)):
            for value in odd_values(lot):
                crashes.send(clients[visitor], "POST", path, urlencode(data | {name: value}))
    crashes.check(accepted=0.2)


def test_odd_values_in_addresses():
    (names, clients, bearers), crashes, lot = scene(public=True), Crashes(), random.Random(1)
    for row, path, data, visitor in (*visits(names, "GET"), *visits(names, "POST")):
        path, _, query = path.partition("?")
        body = json.dumps(data) if path.startswith("/api/") else urlencode(data)
        paths = [
            f"{path[: part.start()]}{number}{path[part.end() :]}"
            for part in re.finditer(r"(?<=/)\d+(?=/|$)", path)
            for number in (0, 2**31, 10**30, "9" * 5000)[2 if EFFORT == 1 else 0 :]
        ]
        if "{club}" in row.path:
            paths.append(path.replace(names["club"], "a%00b"))
        for value in odd_values(lot) if row.method == "GET" else ():
            # All at once, and then singly, since one value that is refused may hide the others.
            keys = [*QUERY, *dict(parse_qsl(query))]
            paths.append(f"{path}?{urlencode(dict.fromkeys(keys, value))}")
            if "ranking" in path or query:
                paths += [f"{path}?{urlencode({key: value})}" for key in keys]
        for odd in paths:
            crashes.send(clients[visitor], row.method, odd, body, bearers.get(visitor))
    crashes.check(accepted=0.3)


def places(value):
    """Every container and key in a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 4)):
            yield value, key
            yield from places(value[key])


def alike(value):
    """Odd values of the same type, which get past the first check and so reach the code behind it."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1, 1]
    if isinstance(value, str):
        return [f" {value} ", "🐎ß" * 9, "<b>'=1\"", "ﷺ"]
    if isinstance(value, list):
        return [value[::-1], value[:-1], value + value[:1]]
    return [dict(list(value.items())[:-1])] if value else [None]


def test_odd_values_in_api_bodies():
    (names, clients, bearers), crashes, lot = scene(public=True), Crashes(), random.Random(1)
    for row, path, data, visitor in visits(names, "POST"):
        for holder, key in list(places(data := copy.deepcopy(data))) if path.startswith("/api/") else ():
            usual = holder[key]
            for holder[key] in alike(usual) + lot.sample(ODD_JSON, min(5 * EFFORT, len(ODD_JSON))):
                crashes.send(clients[visitor], row.method, path, json.dumps(data), bearers.get(visitor))
            holder[key] = usual
    crashes.check(accepted=0.15)


def test_the_api_against_its_schema():
    (names, clients, bearers), crashes = scene(public=True), Crashes()
    schema = schemathesis.openapi.from_dict(json.loads(json.dumps(api.get_openapi_schema())))
    known = [*visits(names, "GET"), *visits(names, "POST")]
    unreached = []
    for operation in (found.ok() for found in schema.get_all_operations()):
        method, shape = operation.method.upper(), re.sub(r"\{\w+\}", "[^/]+", operation.path)
        # The table knows real ids for this call, and whose token may make it.
        real = [visit[1:] for visit in known if visit[0].method == method and re.fullmatch(shape, visit[1])]
        assert real, operation.label
        statuses = set()
        _explore(operation, real[0], clients, bearers, crashes, statuses)
        if statuses <= {401, 403, 404}:
            unreached.append(operation.label)
    crashes.check(accepted=0.25)
    assert not unreached


def _explore(operation, real, clients, bearers, crashes, statuses):
    path, data, visitor = real
    cases = operation.as_strategy()
    if operation.body or operation.query:
        cases |= operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)

    @settings(
        max_examples=4 * EFFORT if operation.body or operation.query else 1,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases)
    def send(case):
        body = case.body if isinstance(case.body, dict | list | str | int | float) else None
        if isinstance(body, dict):
            body = body | {key: data[key] for key in ("version", "stable", "prompt") if key in data}
        query = urlencode(case.query or {}, doseq=True, quote_via=quote, errors="replace")
        text = json.dumps(body, default=str)
        response = crashes.send(
            clients[visitor], operation.method.upper(), f"{path}?{query}", text, bearers.get(visitor)
        )
        statuses.add(response.status_code)

    send()


def test_a_damaged_record_is_played_or_refused():
    games = [Hosted(quick.start_sample(system=system)) for system in RACING_SYSTEMS.values()]
    games = [hosted.pull_up(2).advance().advance().do(play.abandon) for hosted in games]
    games.append(quick_ride().advance(*KNOCK_OUT))
    records = [json.loads(json.dumps(record_of(game=hosted.game, actor=hosted.actor))) for hosted in games]
    records += [{key: value for key, value in record.items() if "seal" not in key} for record in records]
    values = st.sampled_from([*ODD_JSON, *systems.rulebook(), "abandon", "pull-up", "dismount"])
    inputs = Acceptance()

    @settings(max_examples=900 * EFFORT)
    @given(st.integers(0, len(records) - 1), st.booleans(), st.data())
    def damage(which, wild, data):
        record = copy.deepcopy(records[which])
        for _ in range(data.draw(st.integers(1, 3 if wild else 1))):
            spots = list(places(record))
            holder, key = spots[data.draw(st.integers(0, len(spots) - 1))]
            if not wild:
                holder[key] = copy.deepcopy(data.draw(st.sampled_from(alike(holder[key]))))
            elif data.draw(st.integers(0, 5)):
                holder[key] = copy.deepcopy(data.draw(values | st.integers(-5, 120) | st.text(max_size=5)))
            else:
                del holder[key]
        with inputs.unless_refused():
            json.dumps(replay(record, systems.rulebook()).summary())

    damage()
    inputs.assert_at_least(0.1)
