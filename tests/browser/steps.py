"""Things that people do in many of the browser tests."""

from playwright.sync_api import expect


def sign_up(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill("a long password")
    page.get_by_label("Password (again)").fill("a long password")
    page.get_by_role("button", name="Sign Up").click()


def fill(page, values):
    for label, value in values.items():
        field = page.get_by_label(label, exact=True)
        if isinstance(value, bool):
            field.set_checked(value)
        elif field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(value)
        else:
            field.fill(str(value))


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


def press_go(page):
    """Press the host's big button, and wait for its answer."""
    panel = page.locator("#panel")
    version = panel.get_attribute("data-version")
    page.locator("#go").click()
    expect(panel).not_to_have_attribute("data-version", version)


def run_to_finish(page):
    expect(page.locator("#connection")).to_contain_text("live")
    while page.locator("#go").count():
        press_go(page)
    expect(page.locator("#status")).to_have_attribute("data-status", "finished")
