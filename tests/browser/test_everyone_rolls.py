"""A big screen, a host, and players who each roll on their own phone."""

from playwright.sync_api import expect

from tests.browser.steps import more_controls, panel_changing, press_go
from tests.browser.test_taps import seated

HORSE = {"body": 12, "agility": 14, "control": 12, "rider_control": 20, "threat": 3}


def let_everyone_roll(host):
    with panel_changing(host):
        more_controls(host).get_by_label("Everyone rolls their own dice").check()


def roll(phone):
    with panel_changing(phone):
        phone.locator(".roll").click()


def test_race_day_players_roll_and_the_host_rolls_for_a_sleeper(visitor, server, look, audit):
    race = server.race()
    host, screen = seated(visitor, race), visitor(f"{race['url']}screen/")
    ember, thunder = (seated(visitor, race, post, phone=True) for post in (1, 2))
    let_everyone_roll(host)
    host.get_by_text("Links for riders").click()
    expect(host.get_by_label("Rider's link")).to_have_count(3)
    expect(ember.locator("#panel")).to_contain_text("You are at the gate.")

    press_go(host)
    expect(thunder.get_by_role("button", name="Roll d10")).to_be_in_viewport()
    look(thunder, "everyone-phone-roll")
    audit(thunder)
    roll(ember)
    face = ember.locator(".riding kbd").inner_text()
    expect(screen.locator("#board kbd")).to_have_text([face])
    expect(screen.locator(".awaiting")).to_have_text("Waiting for Quiet Thunder, Salt Marsh")
    look(screen, "everyone-screen")
    roll(thunder)
    expect(host.locator("#go")).to_have_text("Roll for Salt Marsh")
    look(host, "everyone-host")
    press_go(host)
    expect(ember.locator("#panel")).to_contain_text(f"{face} (d10) = {face}")
    expect(ember.locator(".situation")).to_contain_text("of 3")
    expect(ember.locator("#share")).to_be_hidden()
    look(ember, "everyone-phone-outcome")


def test_a_hazard_race_is_played_from_the_phones_turn_by_turn(visitor, server, look):
    entries = [{"name": name, **HORSE} for name in ("Ember Lane", "Salt Marsh")]
    race = server.race(system="hazard", entries=entries, options={"checkpoints": 50})
    host = seated(visitor, race, phone=True)
    phones = {post: seated(visitor, race, post, phone=True) for post in (1, 2)}
    let_everyone_roll(host)
    while (state := server.http.get(f"/api/v1/races/{race['id']}").json())["round"] < 2:
        page = phones[state["awaiting"][0]["post"]] if state["awaiting"] else host
        expect(page.locator("#panel")).to_have_attribute("data-version", str(state["version"]))
        if page is host:
            press_go(host)
        else:
            look(page, f"everyone-hazard-{state['awaiting'][0]['purpose']}")
            with panel_changing(page):
                page.locator(".ask button").first.click()
    look(host, "everyone-host-phone")
    for post, phone in phones.items():
        expect(phone.locator(".situation")).to_contain_text(
            ["You are 1st", "You are 2nd"][state["positions"][post - 1] - 1]
        )
