"""Things that people do in many of the browser tests."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect


def sign_up(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill("a long password")
    page.get_by_label("Password (again)").fill("a long password")
    page.get_by_role("button", name="Sign Up").click()


def join_as(page, username):
    """From an invitation's page, with a new account."""
    page.get_by_role("link", name="Make an account").click()
    sign_up(page, username)
    page.get_by_role("button", name="Join the club").click()


def fill(page, values):
    for label, value in values.items():
        field = page.get_by_label(label, exact=True)
        if isinstance(value, bool):
            field.set_checked(value)
        elif field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(value)
        else:
            field.fill(str(value))


def more_controls(host):
    """The host's page, with the rest of the panel unfolded."""
    host.locator("#more-controls").evaluate("fold => fold.open || fold.querySelector('summary').click()")
    return host


def found_club(page, name, systems=()):
    page.goto("/clubs/new/")
    fill(page, {"Name": name} | dict.fromkeys(systems, True))
    page.get_by_role("button", name="Start the club").click()
    return page.url


def open_stable(page, name):
    fill(page, {"Name": name})
    page.get_by_role("button", name="Save the stable").click()
    return page.url


def add_horses(page, stable, *names):
    page.goto(stable)
    page.get_by_role("link", name="Add a horse").click()
    for name in names:
        fill(page, {"Name": name})
        page.get_by_role("button", name="Save and add another").click()
        expect(page.get_by_text(f"{name} is in the stable")).to_be_visible()


def add_race(page, name, values=None, system=""):
    page.get_by_role("link", name=f"Add a race{system and ': '}{system}").click()
    fill(page, {"Name": name} | (values or {}))
    page.get_by_role("button", name="Save", exact=True).click()


@contextmanager
def panel_changing(page):
    panel = page.locator("#panel")
    version = panel.get_attribute("data-version")
    yield
    expect(panel).not_to_have_attribute("data-version", version)


def press_go(page):
    """Press the host's big button, and wait for its answer."""
    with panel_changing(page):
        page.locator("#go").click()


def press_key(page, key):
    """A key on the big button, once the last press has had its moment."""
    expect(page.locator("#go")).to_be_enabled()
    page.keyboard.press(key)


def tap_face(phone, face):
    """Tap what a rider's die shows, and wait for the answer."""
    with panel_changing(phone):
        phone.locator(".faces").get_by_role("button", name=str(face), exact=True).click()


def game_on(page):
    return page.locator("#game").get_attribute("data-url").split("/")[2]


def settle(*pages):
    """Wait until every panel has caught up with the game."""
    for page in pages:  # A press that is still on its way would move the game on.
        expect(page.locator("#panel .htmx-request:is(form, button)")).to_have_count(0)
    state = pages[0].request.get(f"/api/v1/races/{game_on(pages[0])}").json()
    for page in pages:
        expect(page.locator("#panel")).to_have_attribute("data-version", str(state["version"]))


def tab_to(page, target):
    """Returns how many presses it took."""
    for presses in range(60):
        if target.evaluate("target => target === document.activeElement"):
            return presses
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def run_to_finish(page):
    expect(page.locator("#connection")).to_contain_text("live")
    while page.locator("#go").count():
        press_go(page)
    expect(page.locator("#status")).to_have_attribute("data-status", "finished")
