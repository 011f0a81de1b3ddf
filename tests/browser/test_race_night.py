import re

from playwright.sync_api import expect

from tests.browser.steps import add_race, fill, found_club, more_controls, sign_up
from tests.support.games import named

RIDER = {"str": 10, "int": 10, "agi": 10}


def test_a_three_race_card_runs_itself_through_a_restart_while_the_overlay_follows(visitor, server, look):
    host = visitor("/accounts/signup/")
    sign_up(host, "clockwatcher")
    found_club(host, "Clockwork Downs", ["Flat and jumps"])
    host.get_by_role("link", name="Schedule a race night").click()
    fill(host, {"Start time": "2020-01-01T20:00", "Seconds to a round": 1, "Seconds between races": 2})
    host.get_by_role("button", name="Save the race night").click()
    card = host.url
    races = {"The Opener": "Race Day", "The Middle Mile": "Flat and jumps", "The Closer": "Race Day"}
    for name, system in races.items():
        add_race(host, name, system=system)
        host.get_by_role("link", name=name).click()
        host.get_by_role("button", name="Fill with 2 rivals").click()
        host.goto(card)
    follow = host.get_by_label("The race night's link").input_value()
    overlay = visitor(f"{follow}overlay/")
    expect(overlay.locator("h1")).to_have_text("Race night")
    assert (
        overlay.evaluate("getComputedStyle(document.documentElement).backgroundColor") == "rgba(0, 0, 0, 0)"
    )

    host.get_by_role("button", name="Let it run itself").click()
    games = []
    for name in races:
        expect(overlay.locator("h1")).to_have_text(name, timeout=30_000)
        games.append(overlay.locator("#game").get_attribute("data-url").split("/")[2])
        if name == "The Middle Mile":
            expect(overlay.locator("#status")).to_have_attribute("data-round", re.compile("[1-4]"))
            server.stop(kill=True)
            server.start()
    expect(overlay.locator("#status")).to_have_text("finished")
    look(overlay, "overlay")
    records = [server.http.get(f"/api/v1/races/{game}/record").json() for game in games]
    assert [len(record["dice"]) for record in records] == [12, 20, 12]


def test_odds_come_before_the_start_and_after_each_round_with_a_chart(visitor, server, look):
    race = server.race(system="flat", entries=named(10, **RIDER))
    page = visitor(f"{race['url']}enter/?key={race['host_token']}")
    chances = page.locator(".standings tbody td:nth-child(6):not(.stale)")
    for number in range(3):
        expect(page.locator("#status")).to_have_attribute("data-round", str(number))
        expect(chances).to_have_text([re.compile(r"≈\d+%")] * 10)
        server.act(race)
    page.get_by_text("How the odds have swung").click()
    expect(page.locator("#swings")).to_contain_text("good to about 2 points")
    more_controls(page).get_by_label("A line of your own").fill("<i>What</i> a race!")
    page.get_by_role("button", name="Say").click()
    expect(page.locator("#announcer")).to_have_text("<i>What</i> a race!")
    expect(page.get_by_label("A line of your own")).to_have_value("")
    look(page, "odds")
    screen = visitor(f"{race['url']}screen/")
    expect(screen.locator(".join .qr")).to_be_visible()
    look(screen, "screen")
    look(visitor(f"{race['url']}overlay/"), "overlay-ten")


def test_a_finished_race_replays_with_the_same_call_spoken_on_request(visitor, server, look):
    race = server.race()
    states = [server.act(race).json() for _ in range(6)]
    page = visitor(race["url"], phone=True)
    page.add_init_script("speechSynthesis.speak = (words) => (window.spoken ??= []).push(words.text)")
    page.get_by_role("link", name="Replay").click()
    page.wait_for_load_state()
    expect(page.locator("#status")).to_have_text("at the gate")
    page.get_by_role("button", name="Play").click()
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#call .line")).to_have_text(states[0]["line"])
    assert page.evaluate("window.spoken") is None
    page.get_by_label("Speak the call").check()
    page.get_by_role("button", name="Step forward").click()
    assert page.evaluate("window.spoken") == [states[0]["line"], states[1]["line"]]
    look(page, "replay-phone")
    page.get_by_role("slider").fill("6")
    expect(page.get_by_text("Winner’s circle")).to_be_visible()
    page.get_by_role("button", name="Step back").click()
    expect(page.locator("#call .line")).to_have_text(states[4]["line"])
