"""Race night for those who use a keyboard or a screen reader, and the pages that go on a stream."""

from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.steps import add_race, found_club, press_go, press_key, sign_up, tab_to
from tests.support.games import named

GAMES = {
    "race-day": {},
    "flat": {"str": 10, "int": 10, "agi": 10, "crop": True},
    "hazard": {"body": 12, "agility": 12, "control": 12, "rider_control": 14, "threat": 2},
}
FULL_HD = {"width": 1920, "height": 1080}


def new_game(server, system, runners=4):
    if system == "ride":
        # Too strong to be broken, so that the ride ends with a remount on offer.
        body = {"name": "Dynamite", "rider": "Slim", "riding": 12, "strength": 25}
        return server.http.post("/api/v1/rides", json=body).raise_for_status().json()
    options = {"aids": True, "jumps": [None, 5]} if system == "flat" else {}
    return server.race(system=system, entries=named(runners, **GAMES[system]), options=options)


def finish(server, game):
    while server.act(game).status_code == 200:
        pass


def focused(page):
    return page.evaluate("document.activeElement.id")


@pytest.mark.parametrize("system", [*GAMES, "ride"])
def test_axe_finds_nothing_serious_on_a_games_pages(visitor, server, audit, system):
    game = new_game(server, system)
    host = visitor(f"{game['url']}enter/?key={game['host_token']}")
    expect(host.locator("#connection")).to_contain_text("live")
    press_go(host)
    audit(host)
    fan = visitor(reduced_motion="reduce")
    for path in ("", "overlay/", "screen/"):
        fan.goto(game["url"] + path)
        audit(fan)
    finish(server, game)
    expect(host.locator("#again")).to_be_visible()
    if system != "ride":
        host.get_by_text("How the odds have swung").click()
        expect(host.locator("#swings svg")).to_be_visible()
    audit(host)
    for path in ("replay/",) if system == "ride" else ("replay/", "chart/"):
        fan.goto(game["url"] + path)
        audit(fan)


def test_axe_finds_nothing_serious_on_a_cards_pages(visitor, audit):
    host = visitor("/accounts/signup/")
    sign_up(host, "auditor")
    found_club(host, "Open Downs")
    host.get_by_role("link", name="Schedule a race night").click()
    host.get_by_role("button", name="Save the race night").click()
    add_race(host, "The Opener")
    audit(host)
    follow = host.get_by_label("The race night's link").input_value()
    for address in (follow, f"{follow}overlay/", f"{follow}screen/", "/lobby/"):
        host.goto(address)
        audit(host)


def test_a_race_is_hosted_by_keyboard_alone_and_the_focus_stays_put(visitor, server):
    page = visitor("/")
    keys = page.keyboard
    tab_to(page, page.locator("[name=names]"))
    keys.type("Ash, Elm, Oak")
    tab_to(page, page.get_by_role("button", name="To the gate"))
    keys.press("Enter")
    expect(page.locator("#connection")).to_contain_text("live")

    def after(number):
        expect(page.locator("#status")).to_have_attribute("data-round", str(number))
        version = page.locator("#status").get_attribute("data-version")
        expect(page.locator("#panel")).to_have_attribute("data-version", version)

    press_key(page, "Space")
    after(1)
    tab_to(page, page.locator("#go"))
    for number in range(2, 6):
        press_key(page, "Enter" if number % 2 else "Space")
        after(number)
        assert focused(page) == "go"
    tab_to(page, page.locator("#more-controls summary"))
    page.keyboard.press("Enter")
    tab_to(page, page.locator("#aside"))
    keys.type("What a race")
    keys.press("Enter")
    expect(page.locator("#announcer")).to_have_text("What a race")
    after(5)
    assert focused(page) == "aside"
    tab_to(page, page.locator("#go"))
    press_key(page, "Space")
    expect(page.locator("#status")).to_have_text("finished")
    expect(page.locator("#panel")).to_be_focused()
    assert tab_to(page, page.locator("#again")) == 1


def test_a_round_played_elsewhere_leaves_the_focus_where_it_was(visitor, server):
    race = server.race()
    page = visitor(f"{race['url']}enter/?key={race['host_token']}")
    expect(page.locator("#connection")).to_contain_text("live")

    def play_elsewhere():
        expect(page.locator("#panel")).to_have_attribute(
            "data-version", str(server.act(race).json()["version"])
        )

    play_elsewhere()
    stops = page.locator("#game :is(a, button, summary, input, select)").filter(visible=True)
    for at in range(stops.count()):
        words = stops.nth(at).evaluate("stop => stop.outerHTML")
        stops.nth(at).evaluate("stop => { stop.focus(); window.held = stop }")
        version = server.http.post(
            f"/api/v1/races/{race['id']}/say",
            json={"text": f"Line {at}"},
            headers={"Authorization": f"Bearer {race['host_token']}"},
        ).json()["version"]
        expect(page.locator("#panel")).to_have_attribute("data-version", str(version))
        assert page.evaluate("held === document.activeElement || held.isEqualNode(document.activeElement)"), (
            words
        )

    page.get_by_text("Take a runner out of the race").click()
    page.get_by_label("Runner", exact=True).select_option("3")
    page.locator("#r2").press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    play_elsewhere()
    page.keyboard.press("Escape")
    expect(page.locator("#r2")).to_be_focused()
    expect(page.get_by_label("Runner", exact=True)).to_have_value("3")


@pytest.mark.parametrize(
    ("system", "runners"), [("race-day", 2), ("flat", 10), ("hazard", 20), ("race-day", 20), ("ride", 1)]
)
def test_the_stream_pages_fit_one_screen_and_the_overlay_is_transparent(
    visitor, server, look, system, runners
):
    game = new_game(server, system, runners)
    page = visitor(reduced_motion="reduce", color_scheme="dark")
    page.set_viewport_size(FULL_HD)
    server.act(game)
    server.act(game)
    for when in ("running", "finished"):
        for mode in ("screen", "overlay"):
            page.goto(f"{game['url']}{mode}/")
            look(page, f"{mode}-{system}-{runners}-{when}")
            assert page.evaluate("document.documentElement.scrollHeight <= innerHeight"), (mode, when)
        alpha = Image.open(BytesIO(page.screenshot(omit_background=True))).convert("RGBA").getchannel("A")
        assert alpha.getpixel((1200, 200)) == 0
        assert alpha.histogram()[0] > 0.3 * alpha.width * alpha.height
        finish(server, game)
