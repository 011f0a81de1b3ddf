import re

from playwright.sync_api import expect

from tests.browser.steps import press_key

NAMES = ["Ember Lane", "Quiet Thunder", "Salt Marsh", "<b>Tin</b> & 'Lantern'", "飛馬", "Paper Crown"]
CALLS = ["out of the gate", "first turn", "straightaway", "final turn", "homestretch", "finished"]


def start(visitor, names=NAMES, *, typed=False, **options):
    host = visitor("/", **options)
    host.get_by_label("The runners").fill("\n".join(names))
    if typed:
        host.get_by_label("I will type the dice").check()
        host.get_by_text("Name the race, or set the lanes").click()
        host.get_by_label("Give out the lanes").check()
    host.get_by_role("button", name="To the gate").click()
    expect(host.locator("#connection")).to_contain_text("live")
    return host


def standings(page):
    return page.locator(".standings tbody tr").evaluate_all(
        "rows => rows.map(row => row.dataset.lane + row.cells[3].textContent + row.cells[1].textContent)"
    )


def all_show(pages, words):
    for page in pages:
        expect(page.locator("#status")).to_contain_text(words)
    assert all(standings(page) == standings(pages[0]) for page in pages)


def test_a_host_and_two_spectators_see_the_same_race(visitor, look):
    look(visitor("/"), "front")
    look(visitor("/", phone=True, color_scheme="dark"), "front-phone")
    host = start(visitor)
    expect(host.get_by_text("This link works only on this computer")).to_be_visible()
    look(host, "gate")
    pages = [host, visitor(host.url), visitor(host.url, phone=True, color_scheme="dark")]
    expect(pages[1].locator("#panel")).to_have_count(0)
    for number, call in enumerate(CALLS, 1):
        expect(host.locator("#panel")).to_have_attribute("data-version", str(number))
        press_key(host, "Space")
        all_show(pages, call)
        if number == 4:
            look(host, "final-turn")
            look(pages[2], "final-turn-phone")
    expect(pages[2].get_by_text("Winner’s circle")).to_be_visible()
    expect(pages[1].locator("#announcer")).to_have_text(host.locator("#call .line").inner_text())
    for name in NAMES:
        expect(pages[1].locator(".standings")).to_contain_text(name)
    expect(pages[1].locator("#podium li")).to_have_count(3)
    look(pages[1], "finish")

    pages[2].locator("#r1").click()
    expect(pages[2].locator("#workings")).to_contain_text(re.compile(r"bonus 0 \+ \d+ \(d10\) = \d+"))
    pages[1].get_by_role("link", name="Check the dice").click()
    expect(pages[1].get_by_text("all 36 dice follow from it")).to_be_visible()

    host.get_by_role("button", name="Run again").click()
    expect(host.locator("#go")).to_have_text("Roll the break from the gate")
    expect(pages[2].locator("#status")).to_have_text("at the gate")


def test_undo_rolls_every_screen_back_and_a_late_joiner_is_up_to_date(visitor):
    host = start(visitor)
    early = visitor(host.url)
    host.get_by_role("button", name="Roll the break").click()
    all_show([host, early], "out of the gate")
    at_the_gate = standings(host)
    host.get_by_role("button", name="Roll the first turn").click()
    pages = [host, early, visitor(host.url, phone=True)]
    all_show(pages, "first turn")
    host.get_by_role("button", name="Undo").click()
    all_show(pages, "out of the gate")
    assert standings(early) == at_the_gate
    expect(early.locator(".footnote")).to_contain_text("1 undo")


def test_a_spectator_sits_through_a_server_restart(visitor, server):
    race = server.race()
    page = visitor(race["url"])
    expect(page.locator("#connection")).to_contain_text("live")
    page.evaluate("window.neverReloaded = true")
    server.stop()
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    server.start()
    server.act(race)
    expect(page.locator("#status")).to_contain_text("out of the gate")
    expect(page.locator("#connection")).to_contain_text("live")
    assert page.evaluate("window.neverReloaded")


def test_without_a_socket_the_page_polls(visitor, server):
    race = server.race()
    page = visitor()
    page.route_web_socket(re.compile("/ws/"), lambda socket: socket.close(code=1011))
    page.goto(race["url"])
    server.act(race)
    expect(page.locator("#status")).to_contain_text("out of the gate")
    expect(page.locator("#connection")).to_contain_text("updating")


def test_typed_dice_show_how_they_were_read_and_a_slip_is_kept_for_mending(visitor, look):
    host = start(visitor, typed=True, phone=True)
    box = host.locator("textarea.dice")
    box.fill("2 4 6 2 3 11")
    box.press("Enter")
    expect(host.get_by_role("alert").first).to_contain_text("A d10 cannot show 11")
    expect(box).to_have_value("2 4 6 2 3 11 ")
    box.fill("Host rolled 6 10-sided dice: 2 4 6 2 3 0")
    expect(host.locator("#reading kbd")).to_have_text(["2", "4", "6", "2", "3", "10"])
    look(host, "typed-phone")
    box.press("Enter")
    expect(host.locator(".standings tbody tr").first).to_contain_text("Paper Crown")
    expect(box).to_have_value("")
    expect(box).to_be_focused()


def test_the_field_changes_at_the_gate_and_a_co_host_takes_over(visitor, look):
    host = start(visitor, [f"The Remarkably Long-Named Runner Number {number}" for number in range(1, 21)])
    fan = visitor(host.url, phone=True)
    host.get_by_text("Remove or add a runner").click()
    host.get_by_label("Runner", exact=True).select_option(index=1)
    host.get_by_role("button", name="Remove", exact=True).click()
    expect(fan.locator(".lane")).to_have_count(19)
    host.get_by_label("Name of a new runner").fill("Latecomer -3")
    host.get_by_role("button", name="Add", exact=True).click()
    expect(fan.locator(".lane").nth(19)).to_contain_text("Latecomer")

    host.get_by_role("link", name="Lanes, stats and race settings").click()
    host.get_by_label("Name of the race").fill("The Winter Stakes")
    host.get_by_label("Class").select_option("stakes")
    host.get_by_role("button", name="Save and go").click()
    expect(host.get_by_text("Stakes races take exactly 10 runners, and this one has 20")).to_be_visible()
    look(host, "field")
    host.get_by_label("Class").select_option("open")
    host.get_by_role("button", name="Save and go").click()
    expect(fan.locator("h1")).to_have_text("The Winter Stakes")

    host.get_by_text("Hand over to a co-host").click()
    co_host = visitor(host.get_by_label("Co-host's link").input_value())
    assert co_host.url == host.url
    co_host.get_by_role("button", name="Roll the break").click()
    host.get_by_text("Take a runner out of the race").click()
    host.get_by_label("Runner", exact=True).select_option("20")
    host.get_by_role("button", name="Take out").click()
    expect(fan.locator(".standings tbody tr").last).to_contain_text("Latecomer taken out")
    co_host.get_by_role("button", name="Roll the first turn").wait_for()
    look(fan, "twenty-phone")
    look(host, "twenty")
    host.get_by_role("button", name="Abandon").click()
    expect(fan.locator("#status")).to_have_text("abandoned")
