"""Every page on a phone, in both themes, with full fields and the longest names. A new page needs a line here."""

import json
import os
import re
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.server import Server, scratch_database

SYSTEMS = ("race-day", "flat", "hazard")
RULES = ("racing", *SYSTEMS, "horseplay", "busting")


def under(start, *ends):
    return [start + end for end in ends]


# Who visits, and where. The names in braces come from tests.support.crowded.
# fmt: off
TOURS = {
    "site": (None, [
        "/", "/lobby/", "/quick/", "/ride/", "/horseplay/", "/join/?key={invitation}", "/join/?key=spent",
        "/rules/", *(f"/rules/{page}/" for page in RULES),
        *under("/accounts/", "login/", "signup/", "inactive/", "password/reset/"),
        *under("/accounts/3rdparty/login/", "cancelled/", "error/"),
        *under("/c/sample-downs/", "", "rankings/"),
    ]),
    "account": ("steward", [
        "/home/", "/clubs/new/", "/tokens/",
        *under("/accounts/", "delete/", "logout/", "password/set/", "reauthenticate/", "3rdparty/"),
    ]),
    "club": ("steward", [
        "{new_club}/",
        *under("{club}/", "", "settings/", "delete/", "seasons/new/", "discord/", "members/", "directory/?kind=horse"),
        *under("{club}/rankings/", "", "?kind=stable"),
        *under("{club}/imports/", "", "{preview}/", "{imported}/", "{undone}/"),
        *under("{club}/corral/", "", "new/"), "{club}/rides/{fall}/void/",
    ]),
    "stables": ("steward", [
        *under("{club}/stables/", "new/", "{stable}/", "{solid_stable}/", "{solid_stable}/edit/"),
        *under("{club}/stables/{solid_stable}/", "horses/new/", "riders/new/"),
        *under("{club}/horses/", "{horse}/", "{asking}/", "{bronc}/", "{bronc}/mount/"),
        *under("{club}/horses/{solid_horse}/", "", "edit/", "offer/", "horseplay/", "injure/"),
        *under("{club}/horses/{old}/", "", "results/new/", "results/{old_result}/", "earlier/"),
        *under("{club}/horses/{old}/merge/", "", "?twin={twin}"),
        *under("{club}/riders/{rider}/", "", "edit/"),
    ]),
    "cards": ("steward", [
        *under("{club}/cards/", "", "new/", "{over_card}/", "{next_card}/", "{next_card}/edit/"),
        *(f"{{club}}/cards/{{next_card}}/add/{system}/" for system in SYSTEMS),
        *under("{club}/races/", "{next_flat}/", "{next_flat}/edit/", "{short}/", "{void}/"),
        *under("{club}/races/{over_race-day}/", "", "void/"),
        *under("/follow/{next_key}/", "", "overlay/", "screen/"),
    ]),
    "championships": ("steward", [
        *under("{club}/championships/", "", "new/", "{series}/", "{series}/edit/", "{series}/heats/flat/"),
        *under("{club}/", "house-rules/", "races/{over_race-day}/amend/", "races/{next_flat}/qualifying/"),
    ]),
    "owner": ("owner", ["/home/", "{club}/races/{short}/"]),
    "hosting": ("steward", [
        *(f"/watch/{{live_{system}_game}}/" for system in SYSTEMS),
        *under("/watch/{gate}/", "enter/?key={gate_host}", "field/"),
        "/watch/{ride}/enter/?key={ride_host}", "/watch/{fall}/",
    ]),
    "watching": (None, [
        *(f"/watch/{{over_{system}_game}}/{page}" for system in SYSTEMS for page in ("", "chart/")),
        *under("/watch/{over_race-day_game}/", "replay/", "screen/"),
        *under("/watch/{live_flat_game}/", "overlay/", "dice/", "enter/?key={live_flat_seat}"),
        "/watch/{void_game}/", "/watch/{gate}/enter/?key={gate_seat}", "/watch/{ride}/enter/?key={ride_seat}",
        "/watch/{fall}/replay/",
    ]),
}
# fmt: on

UNFOLD = """async () => {
  for (const part of document.querySelectorAll("details")) part.open = true;
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""
# A name with no spaces has to break somewhere. These words come from the names that have them.
SPLIT_WORDS = r"""() => {
  const split = new Set(), range = new Range(), texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    for (const word of text.data.matchAll(/(?<=^|\s)[A-Za-z]{2,14}(?=\s|$)/g)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const lines = new Set([...range.getClientRects()].map((box) => Math.round(box.top)));
      if (lines.size > 1) split.add(`${word[0]} in ${text.parentElement.localName}.${text.parentElement.className}`);
    }
  }
  return [...split];
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with scratch_database() as url, Server(tmp_path_factory.mktemp("crowded"), DATABASE_URL=url) as running:
        yield running
    running.assert_no_traceback()


@pytest.fixture(scope="module")
def scene(server):
    server.env["PYTHONPATH"] = str(Path(__file__).parents[2])
    assert server.run("demo").returncode == 0
    made = server.run("shell", "--no-imports", "-c", "from tests.support.crowded import main; main()")
    assert made.returncode == 0, made.stderr
    return json.loads(made.stdout)


@pytest.fixture
def phone(visitor, server, scene):
    def phone_of(role):
        page = visitor(phone=True)
        if role:
            cookie = {"name": "sessionid", "value": scene["sessions"][role], "url": server.url}
            page.context.add_cookies([cookie])
        return page

    return phone_of


@pytest.fixture
def faults_of(audit):
    """All that is wrong with the page as it stands, with everything on it unfolded."""

    def inspect(page, name):
        page.evaluate(UNFOLD)
        expect(page.locator(".htmx-request")).to_have_count(0)
        if folder := os.environ.get("SCREENSHOTS"):
            for theme in ("dark", "light"):
                page.emulate_media(color_scheme=theme)
                picture = f"{theme}-{re.sub(r'[^a-z0-9]+', '-', name)}.png"
                page.screenshot(path=Path(folder) / picture, full_page=True)
        faults = [f"splits {word}" for word in page.evaluate(SPLIT_WORDS)]
        if (width := page.evaluate("document.documentElement.scrollWidth")) > page.viewport_size["width"]:
            faults.append(f"is {width} px wide")
        try:
            audit(page)
        except AssertionError as found:
            faults.append(str(found))
        return [f"{name} {fault}" for fault in faults]

    return inspect


@pytest.mark.parametrize("tour", TOURS)
def test_each_page_fits_a_phone_and_passes_axe(scene, phone, faults_of, tour):
    role, paths = TOURS[tour]
    page, faults = phone(role), []
    for path in paths:
        response = page.goto(path.format_map(scene["names"]))
        if (response.status >= 403 and "spent" not in path) or "/login/?next" in page.url:
            faults.append(f"{path} gave {response.status} at {page.url}")
        faults += faults_of(page, f"{tour} {path}")
    assert not faults, "\n".join(faults)


def serve(html, route, request=None):
    route.fulfill(body=html, content_type="text/html")


def test_so_does_each_error_page(scene, phone, faults_of):
    page, faults = phone("owner"), []
    for status, path in {403: "{club}/settings/", 404: "/nowhere/"}.items():
        assert page.goto(path.format_map(scene["names"])).status == status
        faults += faults_of(page, f"error {status}")
    # The rest take a broken server or request to see, so they are served as their templates render.
    for name, html in scene["errors"].items():
        page.route(f"/errors/{name}", partial(serve, html))
        page.goto(f"/errors/{name}")
        faults += faults_of(page, f"error {name}")
    assert not faults, "\n".join(faults)


def test_so_does_what_a_page_shows_when_it_is_used(scene, phone, faults_of):
    page, names = phone("steward"), scene["names"]
    page.goto("/quick/")
    page.locator("[name=names]").fill("W" * 200)
    page.get_by_role("button", name="To the gate").click()
    expect(page.locator(".errorlist, .notice.error").first).to_be_visible()
    faults = faults_of(page, "used: a refused form")

    page.goto("/tokens/")
    page.get_by_label("Name").fill("Discord bot")
    page.get_by_role("button", name="Make a token").click()
    expect(page.get_by_label("Your new token")).to_be_visible()
    faults += faults_of(page, "used: a new token")

    page.goto("{club}/horses/{horse}/".format_map(names))
    page.get_by_label("Head to head").fill("Whistlejacket")
    expect(page.locator("#versus button").first).to_be_visible()
    faults += faults_of(page, "used: rivals")

    page.goto("/watch/{over_flat_game}/".format_map(names))
    page.locator("#r1").click()
    expect(page.get_by_role("dialog")).to_contain_text("Round 1")
    faults += faults_of(page, "used: a runner's workings")
    assert not faults, "\n".join(faults)
