"""Each page names the modules that it needs."""

from playwright.sync_api import expect

from tests.browser.steps import fill, found_club, sign_up

FETCHED = """performance.getEntriesByType("resource")
  .map(({ name }) => new URL(name).pathname).filter((path) => path.endsWith(".js"))"""


def test_a_page_fetches_one_script_and_a_spectator_runs_none_of_the_panels(visitor, server):
    race, page = server.race(), visitor()
    for path, hosting in ((race["url"], False), (f"{race['url']}enter/?key={race['host_token']}", True)):
        page.goto(path)
        assert page.evaluate(FETCHED) == ["/static/joined/site.js"]
        assert page.evaluate("'exports' in modules.get('panel/panel')") is hosting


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
