"""Impatient fingers, slow and broken connections, and other people changing the same thing."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    add_horses,
    add_race,
    fill,
    found_club,
    more_controls,
    open_stable,
    press_go,
    settle,
    sign_up,
)

NAMES = ["Isolde", "Tam", "Wren"]
RIDER = {"str": 10, "int": 10, "agi": 10}
HORSE = {"body": 12, "agility": 12, "control": 12, "rider_control": 14, "threat": 3}


def field_of(figures):
    return [{"name": name, **figures} for name in NAMES]


def seated(visitor, race, post=None, **options):
    """The host's page, or a rider's."""
    page = visitor(
        f"{race['url']}enter/?key={race['rider_tokens'][post - 1] if post else race['host_token']}", **options
    )
    expect(page.locator("#connection")).to_contain_text("live")
    return page


def dice_of(server, race):
    token = {"Authorization": f"Bearer {race['host_token']}"}
    return server.http.get(f"/api/v1/races/{race['id']}/record", headers=token).json()["dice"]


# A busy machine delivers the second tap late, so the page's clock waits for it.
HOLD_THE_CLOCK = """(gap) => {
  const now = Date.now;
  let taps = 0;
  addEventListener("pointerdown", () => {
    const second = now() + gap;
    Date.now = () => Math.min(now(), second);
  }, { capture: true, once: true });
  addEventListener("pointerup", () => ++taps === 2 && setTimeout(() => (Date.now = now)), true);
}"""


def double_tap(page, button, *, latency, gap):
    """Two taps on one spot, whatever is there by the second."""
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    conditions = {"offline": False, "latency": latency, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", conditions)
    expect(button).to_be_enabled()
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.evaluate(HOLD_THE_CLOCK, gap)
    for pause in (gap, 2 * latency + 800):
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(pause)
    expect(page.locator(".htmx-request:is(form, button)")).to_have_count(0)


TAPS = pytest.mark.parametrize(("latency", "gap"), [(0, 120), (0, 350), (400, 120), (400, 400)])


@TAPS
def test_a_double_tap_on_roll_plays_one_round(visitor, server, latency, gap):
    host = seated(visitor, race := server.race(), phone=True)
    double_tap(host, host.locator("#go"), latency=latency, gap=gap)
    assert len(dice_of(server, race)) == 3
    press_go(host)
    assert len(dice_of(server, race)) == 6


@TAPS
def test_a_double_tap_on_a_face_enters_one_die(visitor, server, latency, gap):
    body = {"name": "Dynamite", "rider": "Slim", "riding": 12, "strength": 13, "dice": "typed"}
    rider = seated(visitor, ride := server.http.post("/api/v1/rides", json=body).json(), 1, phone=True)
    double_tap(rider, rider.get_by_role("button", name="15", exact=True), latency=latency, gap=gap)
    assert dice_of(server, ride) == [15]


def test_a_double_tap_on_save_makes_one_with_or_without_the_script(visitor):
    page = visitor("/accounts/signup/")
    sign_up(page, "hasty")
    club = found_club(page, "Hasty Downs")
    bare = visitor(java_script_enabled=False, storage_state=page.context.storage_state())
    for host, gap in ((page, 120), (page, 400), (bare, 120)):
        host.goto(f"{club}cards/new/")
        double_tap(host, host.get_by_role("button", name="Save the race night"), latency=400, gap=gap)
        expect(host.get_by_role("heading", level=1)).to_contain_text("Race night")
    page.goto(f"{club}cards/")
    expect(page.get_by_role("link", name="Race night", exact=True)).to_have_count(3)


def test_going_back_and_pressing_again_is_a_new_intent(visitor):
    page, races = visitor("/"), set()
    for _ in range(2):
        page.get_by_role("button", name="Try a sample race").click()
        page.wait_for_url(re.compile("/watch/"))
        races.add(page.url)
        page.go_back()
    assert len(races) == 2


def test_the_space_bar_presses_only_the_big_button_and_only_once(visitor, server):
    host = seated(visitor, race := server.race())
    for _ in range(5):
        server.act(race)
    settle(host)
    host.get_by_role("button", name="Undo").click()
    expect(host.locator("#go")).to_have_text("Roll the homestretch")
    for _ in range(3):  # Held down, so that it repeats.
        host.wait_for_timeout(700)
        host.keyboard.down("Space")
    host.keyboard.up("Space")
    expect(host.locator("#go")).to_have_text("Roll to the wire")
    host.locator("#go").click()
    expect(host.locator("#again")).to_be_enabled()
    host.keyboard.press("Space")
    host.wait_for_timeout(500)
    assert host.url.endswith(race["url"])
    expect(host.locator("#status")).to_have_text("finished")


def test_dice_typed_for_one_rider_never_go_to_the_next(visitor, server, look):
    race = server.race(system="flat", entries=field_of(RIDER), dice="typed")
    host, tam = seated(visitor, race), seated(visitor, race, 2, phone=True)
    host.locator("#dice").fill("4 6 7 4")
    tam.locator("[name=throw]").fill("1 1")
    tam.keyboard.press("Enter")
    expect(host.locator("#reading")).to_contain_text("a player has just thrown")
    host.locator("#dice").press("Enter")
    expect(host.get_by_role("alert").first).to_contain_text("Your text was: 4 6 7 4")
    look(host, "dice-not-entered")
    expect(host.locator("#dice")).to_have_value("")
    host.locator("#dice").fill("4 6 9 9")
    host.keyboard.press("Enter")
    expect(host.locator("#status")).to_contain_text("round 1")
    assert dice_of(server, race) == [4, 6, 1, 1, 9, 9]


def test_dice_typed_ahead_of_a_slow_answer_follow_it_and_never_join(visitor, server):
    race = server.race(system="flat", entries=field_of(RIDER), dice="typed")
    host, held = seated(visitor, race), []
    host.route("**/advance/", lambda route: held.append(route), times=1)
    host.locator("#dice").focus()
    host.keyboard.type("1\n0\n")
    expect(host.locator("#dice")).to_have_value("1 0 ")
    held[0].continue_()
    expect(host.locator("#dice")).to_have_value("")
    host.keyboard.type("2 3 4 5\n")
    expect(host.locator("#status")).to_contain_text("round 1")
    assert dice_of(server, race) == [1, 10, 2, 3, 4, 5]


@pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])
def test_a_host_pastes_from_chat_says_who_is_who_and_corrects_a_die(visitor, server, look, audit, phone):
    host = seated(visitor, race := server.race(NAMES, dice="typed"), phone=phone)
    expect(host.get_by_label("Out of the gate: 3 dice")).to_be_visible()
    host.locator("#dice").fill("Ash rolls 7 (1-10)\nBryn rolls 2 (1-10)")
    host.get_by_label("Ash rolls for").select_option("3")
    host.get_by_label("Bryn rolls for").select_option("1")
    expect(host.locator("#reading kbd")).to_have_text(["2", "7"])
    look(host, f"strangers-{phone}")
    audit(host)
    press_go(host)
    expect(host.locator("#reading")).to_have_text("")
    expect(host.locator("#call")).to_contain_text("Waiting for Tam")
    for text in ("Tam: 5", "Bryn rolls 1 (1-10)\nAsh rolls 3 (1-10)\nTam rolls 2 (1-10)", "4 4 4"):
        host.locator("#dice").fill(text)
        press_go(host)

    host.get_by_text("Earlier dice").click()
    host.get_by_role("button", name="Correct the 5 of Tam, out of the gate").click()
    look(host, f"correcting-{phone}")
    audit(host)
    host.keyboard.type("10\n")
    expect(host.locator("#panel .notice")).to_contain_text("corrected from 5 to 10")
    expect(host.locator(".standings tbody tr").first).to_contain_text("Tam")
    look(host, f"corrected-{phone}")
    host.locator(".standings kbd").first.click()
    host.get_by_role("dialog").get_by_role("button", name="Correct the 4 of Tam").click()
    host.keyboard.type("9\n")
    expect(host.locator(".footnote").last).to_contain_text("2 corrections")
    assert dice_of(server, race) == [2, 10, 7, 1, 2, 3, 4, 9, 4]


def test_a_thrown_horse_is_nobodys_favourite_and_dropped_dice_are_shown(visitor, server, look):
    race = server.race(system="hazard", entries=field_of(HORSE), options={"checkpoints": 9}, dice="typed")
    host = seated(visitor, race, phone=True)
    server.act(race, dice=[12, 11, 10])
    leader = host.locator(".standings tr", has_text="Isolde")
    expect(leader).to_contain_text("%")
    server.act(race, dice=[4, 2, 20, 3])
    expect(leader).to_contain_text("thrown")
    expect(leader).not_to_contain_text("%")
    expect(host.locator("#board")).to_contain_text("as it stood when this round began")
    host.get_by_role("button", name="Correct the 4 of Isolde").click()
    host.keyboard.type("3\n")
    expect(host.locator(".dropped")).to_have_text("Round 2: Isolde 2 20, Tam 3")
    more_controls(host).get_by_label("Time to answer").select_option("30")
    expect(host.locator("#panel")).to_contain_text("If a rider does not throw")
    look(host, "dropped-phone")


def test_a_lost_answer_is_owned_up_to_and_pressing_again_plays_nothing_twice(visitor, server):
    race = server.race()
    host = visitor()
    host.route_web_socket(re.compile("/ws/"), lambda socket: None)
    host.route(re.compile("/board/"), lambda route: route.abort())
    host.goto(f"{race['url']}enter/?key={race['host_token']}")
    host.route("**/advance/", lambda route: (route.fetch(), route.abort()), times=1)
    host.locator("#go").click()
    expect(host.locator("#toast")).to_contain_text("may or may not have been done")
    press_go(host)
    assert len(dice_of(server, race)) == 3

    host = seated(visitor, race)
    host.route("**/advance/", lambda route: (route.fetch(), route.abort()), times=1)
    host.locator("#go").click()
    expect(host.locator("#toast")).to_contain_text("has moved on since you pressed")
    expect(host.locator("#go")).to_have_text("Roll the straightaway")


def test_a_silent_socket_loses_live_and_a_hung_request_frees_the_controls(visitor, server):
    race, silent = server.race(), []

    def relay(socket):
        socket.connect_to_server().on_message(lambda message: silent or socket.send(message))

    host, healthy = visitor(), seated(visitor, server.race())
    healthy.evaluate(
        "new MutationObserver(() => window.flickered = true).observe(connection, {attributes: true})"
    )
    host.route_web_socket(re.compile("/ws/"), relay)
    host.goto(f"{race['url']}enter/?key={race['host_token']}")
    expect(host.locator("#connection")).to_contain_text("live")
    host.route("**/advance/", lambda route: None, times=1)
    host.locator("#go").click()
    silent.append(True)
    expect(host.locator("#connection")).not_to_contain_text("live")
    expect(host.locator("#toast")).to_contain_text("No answer")
    press_go(host)
    assert not healthy.evaluate("window.flickered")


def test_what_cannot_be_taken_back_asks_first(browser, server):
    page, asked = browser.new_context(base_url=server.url).new_page(), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))

    def declined(button, question):
        with page.expect_event("dialog"):
            button.click()
        assert question in asked[-1]

    race = server.race(NAMES[:2], system="flat", entries=field_of(RIDER)[:2])
    page.goto(f"{race['url']}enter/?key={race['host_token']}")
    page.get_by_text("Remove or add a runner").click()
    page.get_by_label("Runner", exact=True).select_option("1")
    declined(page.get_by_role("button", name="Remove", exact=True), "Its stats are not kept")

    page.goto(f"{race['url']}field/")
    page.get_by_label("Name for this course").fill("Aintree")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Saved courses")).to_have_text("Aintree")
    declined(page.get_by_role("button", name="Forget"), "Forget this course")
    page.get_by_label("Round 1").select_option("5")
    page.get_by_label("Name for this course").fill("Aintree")
    declined(page.get_by_role("button", name="Keep for later"), "Replace it")

    server.act(race, "events", kind="pull-up", post=1)
    page.goto(race["url"])
    page.get_by_text("Take a runner out of the race").click()
    page.get_by_label("Runner", exact=True).select_option("2")
    declined(page.get_by_role("button", name="Take out"), "end the race, for good")
    assert server.http.get(f"/api/v1/races/{race['id']}").json()["status"] == "running"
    page.context.close()


def test_pages_keep_up_without_disturbing_what_is_being_typed(visitor, server):
    host = visitor("/accounts/signup/")
    sign_up(host, "watchful")
    club = found_club(host, "Watchful Downs")
    host.get_by_role("link", name="Open your stable").click()
    add_horses(host, open_stable(host, "Watch Yard"), "Ash", "Elm", "Oak")
    host.goto(f"{club}cards/new/")
    host.get_by_role("button", name="Save the race night").click()
    add_race(host, "The Opener")
    card, same = host.url, {"storage_state": host.context.storage_state()}
    waiting = visitor(host.get_by_label("The race night's link").input_value())
    host.get_by_role("link", name="The Opener").click()
    host.get_by_role("button", name="Enter Ash").click()
    entry, home = visitor(host.url, **same), visitor("/home/", **same)
    entry.get_by_text("Set lanes by hand").click()
    fill(entry, {"Lane of Ash": 2})

    host.get_by_role("button", name="Enter Elm").click()
    expect(entry.locator("#field .list")).to_contain_text("Elm")
    expect(home.get_by_role("link", name="Elm")).to_be_visible()
    expect(entry.get_by_label("Lane of Ash")).to_be_focused()
    expect(entry.get_by_label("Lane of Ash")).to_have_value("2")
    entry.locator("li", has_text="Elm").get_by_role("button", name="Remove", exact=True).click()
    expect(host.locator("#field li", has_text="Elm")).to_contain_text("removed")

    directory = visitor(f"{club}directory/?kind=horse", **same)
    directory.get_by_role("searchbox").fill("a")
    expect(directory.locator("#results")).not_to_contain_text("Elm")
    home.get_by_role("link", name="Watch Yard").click()
    add_horses(home, home.url, "Alder")
    expect(directory.locator("#results")).to_contain_text("Alder", timeout=15000)
    expect(directory.locator("#results")).not_to_contain_text("Elm")

    directory.context.set_offline(True)
    expect(directory.get_by_text("Connection lost")).to_be_visible()
    directory.context.set_offline(False)
    waiting = visitor(card, **same)
    host.goto(card)
    add_race(host, "The Closer")
    expect(waiting.get_by_role("link", name="The Closer")).to_be_visible()
    host.click("#more summary")
    host.get_by_role("button", name="Delete").click()
    expect(waiting.get_by_text("The Opener")).to_have_count(0)


def test_a_typed_d20_in_horseplay_is_used_once(visitor):
    page = visitor("/horseplay/", phone=True)
    fill(page, {"Score": 10, "Your own d20": 17})
    expect(page.locator("#chance")).to_contain_text("50%")
    page.get_by_role("button", name="Roll the save").click()
    expect(page.get_by_role("status")).to_contain_text("17")
    expect(page.get_by_label("Your own d20")).to_have_value("")
    expect(page.get_by_label("Score")).to_have_value("10")
