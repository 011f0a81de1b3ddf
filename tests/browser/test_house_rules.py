"""Setting house rules, and the shortest and longest races that they allow."""

import pytest
from playwright.sync_api import expect

from races.rules.race_day import usual_calls
from tests.browser.steps import add_race, fill, found_club, press_go, run_to_finish, sign_up, tap_face
from tests.browser.test_everyone_rolls import let_everyone_roll
from tests.browser.test_taps import seated

SIZES = pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])


@SIZES
def test_a_host_sets_keeps_and_plays_by_house_rules(visitor, look, audit, phone):
    page = visitor("/", phone=phone)
    page.get_by_label("The runners").fill("Ember Lane\nSalt Marsh")
    page.get_by_role("button", name="To the gate").click()
    page.get_by_role("link", name="House rules").click()
    fill(page, {"Sides on the die": 20, "Number of calls": 20})
    expect(page.get_by_label("Name of call 20")).to_have_attribute("placeholder", "at the wire")
    look(page, f"house-fold-20-{phone}")
    fill(
        page,
        {"Number of calls": 3, "Name of call 2": "Devil’s Elbow", "Name for this set of rules": "Sprint"},
    )
    expect(page.get_by_label("Name of call 4")).to_be_hidden()
    page.get_by_role("button", name="Keep these rules").click()
    expect(page.get_by_label("Saved sets of rules")).to_contain_text("Sprint")
    page.get_by_role("button", name="Back to the standard game").click()
    expect(page.get_by_label("Sides on the die")).to_have_value("10")
    page.get_by_role("button", name="Use", exact=True).click()
    expect(page.get_by_label("Name of call 2", exact=True)).to_have_value("Devil’s Elbow")
    look(page, f"house-fold-{phone}")
    audit(page)
    page.get_by_role("button", name="Save and go to the gate").click()
    expect(page.locator(".differences")).to_contain_text("a d20 instead of a d10; 3 calls instead of 6")
    press_go(page)
    expect(page.locator("#go")).to_have_text("Roll Devil’s Elbow")
    look(page, f"house-race-{phone}")


@SIZES
def test_a_stewards_rules_are_where_a_new_race_starts(visitor, look, audit, phone):
    page = visitor("/accounts/signup/", phone=phone)
    sign_up(page, f"ruler{phone}")
    club = found_club(page, f"Rulers {phone}", ["Flat and jumps"])
    page.goto(f"{club}house-rules/")
    fill(page, {"Sides on the die": 6, "A win": 3, "Shares of a prize": "70, 40"})
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("add up to 110%")).to_be_visible()
    look(page, f"house-club-{phone}")
    audit(page)
    fill(page, {"Shares of a prize": "70, 30"})
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The house rules are saved.")).to_be_visible()
    page.goto(f"{club}cards/new/")
    page.locator("main button.primary").click()
    card = page.url
    page.get_by_role("link", name="Add a race: Race Day").click()
    page.get_by_role("button", name="Back to the standard game").click()
    expect(page.get_by_label("Sides on the die")).to_have_value("10")
    page.get_by_role("button", name="Back to the club’s rules").click()
    expect(page.get_by_label("Sides on the die")).to_have_value("6")
    look(page, f"house-club-form-{phone}")
    page.goto(card)
    add_race(page, "The Plate", {"Prize money": 100}, "Race Day")
    page.get_by_role("link", name="The Plate").first.click()
    expect(page.locator(".differences")).to_contain_text("a d6 instead of a d10; bonus changes of +3")
    look(page, f"house-club-race-{phone}")


@pytest.mark.parametrize(("faces", "calls", "runners"), [(2, 1, 5), (100, 20, 20)])
def test_the_shortest_and_longest_races_fit_every_screen(visitor, server, look, faces, calls, runners):
    names = usual_calls(calls)
    names[calls // 2] = "the long and winding road past the old mill and over the troll’s bridge"
    race = server.race(
        [f"Runner {post}" for post in range(runners)], options={"faces": faces, "calls": names}
    )
    for _ in range(calls // 2):
        server.act(race)
    host, phone, screen = (
        seated(visitor, race),
        seated(visitor, race, phone=True),
        visitor(f"{race['url']}screen/"),
    )
    look(phone, f"house-d{faces}-phone-before")
    press_go(host)
    for name, page in {"desktop": host, "phone": phone, "screen": screen}.items():
        look(page, f"house-d{faces}-{name}")
    run_to_finish(host)
    for name, page in {"desktop": host, "phone": phone}.items():
        page.goto(f"{race['url']}chart/")
        expect(page.get_by_role("columnheader", name="troll’s bridge")).to_have_count(1)
        look(page, f"house-d{faces}-chart-{name}")


@pytest.mark.parametrize("faces", [2, 20, 100])
def test_a_player_enters_the_races_own_die_on_a_phone(visitor, server, look, faces):
    race = server.race(options={"faces": faces}, dice="typed")
    host, phone = seated(visitor, race), seated(visitor, race, 1, phone=True)
    let_everyone_roll(host)
    expect(phone.get_by_text(f"Throw a d{faces}")).to_be_visible()
    look(phone, f"house-throw-d{faces}")
    if faces <= 20:
        expect(phone.locator(".faces button")).to_have_count(faces)
        tap_face(phone, faces)
    else:
        phone.get_by_label("Throw a d100").fill("00")
        phone.get_by_role("button", name="Enter").click()
    expect(phone.locator(".riding kbd")).to_have_text(str(faces))
