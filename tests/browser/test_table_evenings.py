"""Two evenings from end to end: a referee with real dice and four phones, and a spectator who has it hard."""

import re

from playwright.sync_api import expect

from tests.browser.steps import fill, panel_changing, settle, tab_to, tap_face

NAMES = ["Bracken", "Cinder", "Dune", "Ember"]
FIELD = [f"Runner {post}" for post in range(1, 21)]


def call_out(referee, dice):
    """The referee types at whatever has the focus, and never reaches for the mouse."""
    settle(referee)
    with panel_changing(referee):
        referee.keyboard.type(f"{dice}\n")


def riders_links(referee, count):
    referee.get_by_text("Links for riders").click()
    links = referee.get_by_label("Rider's link").filter(visible=True)
    expect(links).to_have_count(count)
    return [link.input_value() for link in links.all()]


def test_a_referee_with_real_dice_runs_a_hazard_race_and_a_bronc_for_four_phones(visitor, look):
    referee = visitor("/")
    fill(referee, {"The runners": "\n".join(NAMES), "Hazard race": True, "I will type the dice": True})
    referee.get_by_role("button", name="To the gate").click()
    referee.get_by_role("button", name="Save and go").click()
    phones = [visitor(link, phone=True) for link in riders_links(referee, 4)]
    look(referee, "table-gate")
    look(phones[0], "table-phone-start")
    for phone, face in zip(phones, (9, 8, 7, 6), strict=True):
        settle(phone)
        tap_face(phone, face)

    call_out(referee, 5)
    expect(referee.get_by_label("Rider's link")).to_have_count(0)
    expect(referee.get_by_label(re.compile(r"Throw a d6 \(turn\) for"))).to_be_focused()
    look(phones[1], "table-phone-turn")
    call_out(referee, 6)
    # A die typed too soon must not take the rider's choice away.
    expect(referee.locator("#panel")).to_be_focused()
    referee.keyboard.type("12\n")
    phones[1].get_by_role("button", name="Go for").click()
    expect(referee.get_by_label("Throw a d20 (save)")).to_be_focused()
    look(referee, "table-save")
    call_out(referee, "12 3 3")
    call_out(referee, "3 3")
    winner = phones[1].locator("#r2").inner_text().split()[-1]
    for page in (referee, *phones):
        expect(page.locator(".circle h2")).to_have_text(winner)
    look(phones[1], "table-phone-winner")

    referee.get_by_role("link", name="Ride a bronc").click()
    expect(referee.get_by_label("The horse", exact=True)).to_be_focused()
    slim = phones[0].locator("#r1").inner_text().split()[-1]
    fill(referee, {"The horse": "Dynamite", "The horse’s Strength": 12, "The rider": slim})
    referee.get_by_role("button", name="To the corral").click()
    rider, *crowd = phones
    for phone in phones:
        expect(phone.locator("#status")).to_have_text("in the chute")
    look(referee, "table-chute")
    call_out(referee, 12)
    settle(rider)
    tap_face(rider, 2)
    expect(crowd[0].locator("#call")).to_contain_text(f"{slim} is coming loose")
    look(rider, "table-phone-check")
    tap_face(rider, 19)
    expect(crowd[0].locator("#call")).to_contain_text(f"{slim} is off! Now for the wound")
    call_out(referee, "3 4")
    expect(crowd[0].locator("#call")).to_contain_text("A serious wound to the right leg")

    rider.get_by_role("button", name="Remount").click()
    for page in (referee, *phones):
        expect(page.locator("#status")).to_have_text("in the chute")
    referee.wait_for_load_state()
    call_out(referee, 20)
    call_out(referee, 20)
    for page in phones:
        expect(page.locator("#call")).to_contain_text(f"{slim} has broken Dynamite")


class Line:
    """A page's connection to the server, which a test can spoil."""

    def __init__(self, page):
        self.sockets, self.held = [], []
        self.deaf, self.refusing, self.holding = [], False, False
        page.route_web_socket(re.compile("/ws/"), self.connect)
        page.route("**/board/*", lambda route: self.held.append(route) if self.holding else route.fallback())

    def connect(self, socket):
        if self.refusing:
            socket.close(code=1011)
            return
        self.sockets.append(socket)
        socket.connect_to_server().on_message(lambda frame: socket in self.deaf or socket.send(frame))

    def go_silent(self):
        self.deaf.append(self.sockets[-1])


def test_a_spectator_follows_a_race_on_a_failing_connection(visitor, server, look):
    race = server.race(FIELD)
    page = visitor(phone=True)
    line, sign, status = Line(page), page.locator("#connection"), page.locator("#status")
    page.clock.install()
    page.goto(race["url"])
    expect(sign).to_have_text("● live")
    page.evaluate("window.neverReloaded = true")

    # A proxy restarts, and closes the socket politely.
    line.sockets[-1].close(code=1001)
    server.act(race)
    expect(status).to_contain_text("out of the gate")
    expect(sign).to_have_text("● live")

    # A tunnel, which the socket does not outlive, while the spectator is far down the standings.
    page.locator(".footnote").scroll_into_view_if_needed()
    line.go_silent()
    page.context.set_offline(True)
    expect(sign).to_contain_text("Connection lost")
    expect(sign).to_be_in_viewport()
    look(page, "spectator-offline")
    server.act(race)
    page.locator("#r20").click()
    expect(page.get_by_role("dialog")).to_contain_text("needs a connection")
    page.get_by_role("button", name="Close").click()
    page.context.set_offline(False)
    expect(status).to_contain_text("first turn")
    expect(sign).to_have_text("● live")

    # The socket dies, and nothing says so.
    line.go_silent()
    server.act(race)
    page.clock.fast_forward("01:00")
    expect(status).to_contain_text("straightaway")
    expect(sign).to_have_text("● live")

    # No socket can be had, and an answer takes many seconds.
    line.refusing = line.holding = True
    with page.expect_request("**/board/*"):
        line.sockets[-1].close(code=1011)
    page.clock.fast_forward("00:08")
    expect(sign).to_contain_text("The connection is slow")
    server.act(race)
    server.act(race)
    line.holding = False
    line.held.pop().fallback()
    expect(status).to_contain_text("homestretch")
    expect(sign).to_contain_text("updating")
    look(page, "spectator-polling")

    line.refusing = False
    server.act(race)
    page.clock.fast_forward("00:12")
    expect(page.get_by_text("Winner’s circle")).to_be_visible()
    expect(sign).to_have_text("● live")
    assert page.evaluate("window.neverReloaded")


def test_a_spectator_follows_a_race_by_keyboard_with_reduced_motion(visitor, server, look):
    race = server.race(FIELD)
    page = visitor(race["url"])
    keys, favourite = page.keyboard, page.locator("#r2")
    expect(page.locator("#connection")).to_have_text("● live")
    keys.press("Tab")
    look(page, "keyboard-skip")
    keys.press("Enter")
    tab_to(page, page.get_by_role("link", name="Skip the standings"))
    keys.press("Enter")
    assert tab_to(page, page.get_by_text("Share this room")) == 2
    tab_to(page, favourite)

    for number in range(1, 7):
        server.act(race)
        expect(page.locator("#status")).to_have_attribute("data-round", str(number))
        expect(page.locator("#announcer")).to_have_text(page.locator("#call .line").inner_text())
        expect(favourite).to_be_focused()
        assert page.evaluate("document.getAnimations().length") == 0
    keys.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Homestretch")
    look(page, "keyboard-arithmetic")
    keys.press("Escape")
    expect(favourite).to_be_focused()

    tab_to(page, page.get_by_role("link", name="Replay"))
    keys.press("Enter")
    page.wait_for_url("**/replay/")
    keys.press("Space")
    expect(page.locator("#go")).to_have_text("Pause")
