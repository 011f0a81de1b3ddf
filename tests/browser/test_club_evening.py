from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.steps import (
    add_horses,
    add_race,
    found_club,
    join_as,
    open_stable,
    run_to_finish,
    sign_up,
    tab_to,
)

PLACES = {"1": 2, "2": 1, "3": 1}


@pytest.mark.database
def test_a_whole_evening_from_sign_up_to_a_second_race_on_the_bonuses_of_the_first(visitor, look):
    host = visitor("/accounts/signup/", timezone_id="America/New_York")
    look(host, "sign-up")
    sign_up(host, "announcer")
    club = found_club(host, "Winter Guild")
    host.get_by_role("link", name="Members").click()
    host.get_by_role("button", name="Make a link").click()
    look(host, "members")

    owner = visitor(
        host.get_by_label("Invitation link").input_value(),
        phone=True,
        timezone_id="Asia/Tokyo",
        locale="en-GB",
    )
    join_as(owner, "wren")
    owner.get_by_role("link", name="Open your stable").click()
    owner.get_by_label("Pattern", exact=True).select_option("star")
    expect(owner.locator('.preview use[href="#silk-star"]')).to_have_count(2)
    look(owner, "silks-phone")
    stable = open_stable(owner, "Wren's Yard")
    owner.get_by_role("link", name="Add a horse").click()
    owner.get_by_label("Name", exact=True).fill("Ember Lane")
    owner.get_by_label("Opening Race Day bonus").fill("4")
    owner.get_by_text("Species, looks, breeding and notes").click()
    owner.get_by_label("Sire").fill("Old Flame")
    Image.new("RGB", (900, 600), "peru").save(picture := BytesIO(), "JPEG")
    owner.get_by_label("Picture", exact=True).set_input_files(
        {"name": "ember.jpg", "mimeType": "image/jpeg", "buffer": picture.getvalue()}
    )
    look(owner, "horse-form-phone")
    owner.get_by_role("button", name="Save", exact=True).click()
    expect(owner.locator("#bonus")).to_have_text("0")
    ember = owner.url
    add_horses(owner, stable, "Quiet Thunder", "Salt Marsh")

    host.goto(club)
    look(host, "club-new")
    host.get_by_role("button", name="Approve").click()
    host.get_by_role("link", name="Schedule a race night").click()
    host.get_by_label("Start time", exact=True).fill("2099-01-10T20:00")
    host.get_by_role("button", name="Save the race night").click()
    card = host.url
    add_race(host, "The Maiden Mile", {"Class": "equine", "Prize money": "1000"})
    add_race(host, "The Nightcap", {"Class": "equine"})
    look(host, "card")
    fan = visitor(host.get_by_label("The race night's link").input_value())

    for race in ("The Maiden Mile", "The Nightcap"):
        owner.goto(card)
        expect(owner.locator(".eyebrow time")).to_contain_text("11 Jan 2099, 10:00")
        owner.get_by_role("link", name=race).click()
        for horse in ("Ember Lane", "Quiet Thunder", "Salt Marsh"):
            owner.get_by_role("button", name=f"Enter {horse}").click()
        host.goto(owner.url)
        look(host, "race-entries")
        host.get_by_role("button", name="Fill with 2 rivals").click()
    look(owner, "race-entries-phone")

    host.goto(card)
    host.get_by_role("button", name="Start The Maiden Mile").click()
    expect(fan.locator("h1")).to_have_text("The Maiden Mile")
    opening = totals(host)
    assert opening["Ember Lane"] == 4
    owner.goto("/home/")
    expect(owner.get_by_role("heading", name="Live now")).to_be_visible()
    run_to_finish(host)
    places = column(host, 0)
    host.get_by_role("button", name="Start The Nightcap").click()
    expect(fan.locator("h1")).to_have_text("The Nightcap")
    for horse in ("Ember Lane", "Quiet Thunder", "Salt Marsh"):
        assert totals(fan)[horse] == opening[horse] + PLACES.get(places[horse], -1)
    run_to_finish(host)

    owner.goto("/home/")
    look(owner, "home-phone")
    owner.goto(ember)
    expect(owner.locator(".stats")).to_contain_text("from 2 races")
    expect(owner.locator("#performances td.bonus b")).to_have_count(2)
    assert owner.get_by_role("img", name="Ember Lane").evaluate("image => image.naturalWidth") == 720
    owner.get_by_label("Head to head").fill("salt")
    owner.get_by_role("button", name="Salt Marsh").click()
    expect(owner.locator("#versus")).to_contain_text("in 2 meetings")
    look(owner, "horse-phone")
    host.goto(stable)
    look(host, "stable")
    host.get_by_role("link", name="Salt Marsh").first.click()
    look(host, "horse")

    host.get_by_role("link", name="Rankings").click()
    host.wait_for_url("**/rankings/")  # Until its scripts have loaded, a link is only a link.
    host.evaluate("window.neverReloaded = true")
    host.get_by_role("link", name="Earned").click()
    expect(host.locator("[aria-sort]")).to_contain_text("Earned")
    look(host, "rankings")
    host.get_by_label("Name").fill("ember lane")
    expect(host.locator(".ranking tbody tr")).to_have_count(1)
    expect(host.locator("[aria-sort]")).to_contain_text("Earned")
    assert host.evaluate("window.neverReloaded")


def test_entries_reach_the_hosts_open_card_but_never_move_the_keyboard(visitor, look):
    host = visitor("/accounts/signup/")
    sign_up(host, "clerk")
    club = found_club(host, "Spring Guild")
    host.goto(f"{club}settings/")
    host.get_by_label("A host approves every entry").check()
    look(host, "settings-approving")
    host.get_by_role("button", name="Save", exact=True).click()
    host.goto(f"{club}cards/new/")
    host.get_by_role("button", name="Save the race night").click()
    add_race(host, "The Opener")
    card = host.url
    host.goto(f"{club}members/")
    host.get_by_role("button", name="Make a link").click()
    owner = visitor(host.get_by_label("Invitation link").input_value(), phone=True)
    join_as(owner, "finch")
    owner.get_by_role("link", name="Open your stable").click()
    add_horses(owner, open_stable(owner, "Finch's Yard"), "Ash", "Elm")
    owner.goto(card)
    owner.get_by_role("link", name="The Opener").click()

    host.goto(card)
    host.get_by_label("The race night's link").click()
    owner.get_by_role("button", name="Enter Ash").click()
    expect(host.get_by_role("button", name="Accept 1 entry")).to_be_visible()
    look(host, "card-redrawn")

    tab_to(host, close := host.get_by_role("button", name="Close entries"))
    owner.get_by_role("button", name="Enter Elm").click()
    expect(host.get_by_role("button", name="Accept 2 entries")).to_be_visible()
    expect(close).to_be_focused()
    host.get_by_role("button", name="Accept 2 entries").click()
    expect(host.locator(".programme")).to_contain_text("2 runners")


def column(page, number):
    cell = "row => [row.querySelector('button').lastChild.data.trim(), row.cells[at].firstChild.data]"
    return dict(page.locator(".standings tbody tr").evaluate_all(f"(rows, at) => rows.map({cell})", number))


def totals(page):
    return {name: int(total.replace("−", "-")) for name, total in column(page, 3).items()}
