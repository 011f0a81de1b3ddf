"""Each page names the modules that it needs."""

from playwright.sync_api import expect

from tests.browser.steps import fill, found_club, sign_up

NAMED = "[...document.querySelectorAll('script[src], [rel=modulepreload]')].map(tag => tag.src ?? tag.href)"
FETCHED = (
    "performance.getEntriesByType('resource').map(entry => entry.name).filter(url => url.endsWith('.js'))"
)


def scripts_at(page, path):
    page.goto(path)
    fetched = set(page.evaluate(FETCHED))
    assert fetched == set(page.evaluate(NAMED)), f"{path} waits for one script before it asks for another"
    return " ".join(fetched)


def test_a_page_asks_for_all_its_scripts_at_once_and_a_spectator_gets_none_of_the_panels(visitor, server):
    race, page = server.race(), visitor()
    assert "/panel/" not in scripts_at(page, race["url"])
    assert "/panel/" in scripts_at(page, f"{race['url']}enter/?key={race['host_token']}")
    assert "auto-refresh" in scripts_at(page, f"{race['url']}dice/")


def test_the_club_pages_with_a_script_of_their_own_load_it(visitor):
    page = visitor("/accounts/signup/", phone=True)
    sign_up(page, "scripted")
    club = found_club(page, "Scripted Downs")
    page.get_by_role("link", name="Open your stable").click()
    fill(page, {"Name": "Script Yard"})
    page.locator("[name=pattern]").select_option("star")
    expect(page.locator(".preview .pattern-star")).to_have_count(2)
    page.get_by_role("button", name="Save the stable").click()

    page.goto(f"{club}imports/")
    expect(page.locator(".tabs [aria-current]")).to_be_in_viewport()
    refusal = page.locator("[type=file]").evaluate("""box => {
        const chosen = new DataTransfer();
        chosen.items.add(new File([new Uint8Array(30e6 + 1)], "big.csv"));
        box.files = chosen.files;
        box.dispatchEvent(new Event("change", { bubbles: true }));
        return box.validationMessage;
    }""")
    assert refusal == "A file is at most 30 MB."
