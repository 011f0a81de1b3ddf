"""The club's home and an owner's, from an empty club to a horse at the gate."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.steps import add_horses, add_race, fill, found_club, open_stable, sign_up
from tests.support.clubs import picture


@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_from_an_empty_club_to_a_horse_at_the_gate(visitor, look, audit, size):
    def check(page, name):
        look(page, f"homes-{name}-{size}")
        audit(page)

    page = visitor("/accounts/signup/", phone=size == "phone", timezone_id="UTC")
    sign_up(page, f"homely-{size}")
    page.goto("/home/")
    check(page, "no-club")
    club = found_club(page, f"The Silver Spur {size.title()}")
    expect(page.locator(".clubhouse .crest")).to_have_text(f"SS{size[0].upper()}")
    check(page, "new-club")

    page.get_by_role("link", name="Add a crest").click()
    fill(page, {"Description": "We ride on Fridays.\nNewcomers are welcome."})
    upload = {"name": "crest.png", "mimeType": "image/png", "buffer": picture((300, 300)).read()}
    page.get_by_label("Crest", exact=True).set_input_files(upload)
    check(page, "crest-form")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".clubhouse img.crest")).to_have_js_property("naturalWidth", 300)

    page.get_by_role("link", name="Open your stable").click()
    add_horses(page, stable := open_stable(page, "Home Yard"), "Comet")
    page.goto(club)
    page.get_by_role("link", name="Schedule a race night").click()
    page.locator("[name=post_time]").fill(f"{datetime.now(UTC) + timedelta(minutes=100):%Y-%m-%dT%H:%M}")
    page.get_by_role("button", name="Save the race night").click()
    card = page.url
    add_race(page, "The Cup")
    page.goto("/home/")
    expect(page.get_by_text("is taking entries, and you have none yet")).to_be_visible()
    check(page, "to-do")

    page.goto(stable)
    page.get_by_role("link", name="Comet").click()
    check(page, "horse")
    page.get_by_role("button", name="Enter in The Cup").click()
    expect(page.get_by_text("Comet is entered in The Cup.")).to_be_visible()
    page.goto(club)
    timer = page.get_by_role("timer")
    expect(timer).to_have_text(re.compile(r"1 hour 3\d minutes \d+ seconds?"))
    expect(timer).not_to_have_text(timer.text_content())
    check(page, "countdown")

    page.goto("/home/")
    check(page, "entered")
    host = visitor(urlsplit(card).path, storage_state=page.context.storage_state())
    host.get_by_role("button", name="Fill 1 short race").click()
    host.get_by_role("button", name="Start The Cup").click()
    expect(page.get_by_text("Comet is at the gate")).to_be_in_viewport()
    expect(page).to_have_title(re.compile("^● Comet is at the gate"))
    check(page, "gate")
    page.get_by_role("link", name="Go to the race").click()
    expect(page).to_have_url(re.compile("/watch/|/room/"))
