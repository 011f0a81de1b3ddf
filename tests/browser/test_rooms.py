"""A whole evening in one room: a host, a big screen, and players who scan once."""

import re

from playwright.sync_api import expect

from tests.browser.steps import add_race, fill, found_club, more_controls, press_go, sign_up

NAMES = ("Ember Lane", "Łucja", "<b>Bold</b> & Co", "Salt Marsh", "Tin Lantern")


def open_room(visitor, **options):
    host = visitor("/", **options)
    host.get_by_role("button", name="Open a room for players").click()
    expect(host.locator("#invite .qr")).to_be_visible()
    return host


def join(phone, name):
    phone.get_by_label("Your name, or your horse’s").fill(name)
    phone.get_by_role("button", name="Join", exact=True).click()
    expect(phone.locator("#own-runner")).to_be_visible()


def state_of(server, room):
    game = server.http.get(f"/api/v1/rooms/{room}").json()["game"]
    return server.http.get(f"/api/v1/races/{game}").json()


def play_out(server, room, host, phones, *, until_round=None):
    """Whoever is awaited taps the one thing that their phone offers. When nobody is, the host's big button."""
    while not (state := state_of(server, room))["finished"] and state["round"] != until_round:
        entry = state["entries"][state["awaiting"][0]["post"] - 1] if state["awaiting"] else {}
        page = phones.get(entry.get("rider", entry.get("name")), host)
        panel = page.locator("#panel")
        expect(page.locator("#game")).to_have_attribute("data-url", state["url"])
        expect(panel).to_have_attribute("data-version", str(state["version"]))
        page.locator(":is(#go, .roll, .option)").first.click()
        expect(panel).not_to_have_attribute("data-version", str(state["version"]))


def test_five_phones_scan_once_and_play_three_games_through_a_restart(visitor, server, look, audit):
    host = open_room(visitor)  # The host's first action.
    link, room = host.url, host.url.split("/")[-2]
    screen = visitor(f"{link}screen/")
    look(host, "room-empty-host")
    look(screen, "room-empty-screen")
    audit(host)
    phones = {name: visitor(link, phone=True) for name in NAMES}  # Each player's first action.
    look(phones["Łucja"], "room-join-phone")
    audit(phones["Łucja"])
    phones["Łucja"].get_by_label("Dragon").check()
    phones["Łucja"].get_by_role("radio", name="Purple").check()
    for name, phone in phones.items():
        join(phone, name)  # Their second and third.
    pages = [host, screen, *phones.values()]
    for page in pages:
        expect(page.locator(".lane")).to_have_text(list(NAMES))
        page.evaluate("window.neverReloaded = true")
    expect(screen.locator(".lane.silk-purple .as-dragon")).to_have_text("Łucja")
    look(host, "room-gate-host")
    look(screen, "room-gate-screen")
    look(phones["Łucja"], "room-gate-phone")

    press_go(host)  # The host's second.
    for phone in phones.values():
        expect(phone.get_by_role("button", name="Roll d10")).to_be_in_viewport()
    play_out(server, room, host, phones, until_round=1)
    while not state_of(server, room)["finished"]:
        press_go(host)
    expect(screen.locator("#next")).to_contain_text("5 players are ready")
    look(screen, "room-between-screen")
    look(host, "room-between-host")

    host.get_by_role("button", name="Hazard race").click()
    expect(host.locator("h1")).to_have_text("Hazard race")
    for count in (6, 7):
        host.get_by_role("button", name="Add a rival").click()
        expect(host.locator(".track .lane")).to_have_count(count)
    for page in pages:
        expect(page.locator(".track .lane")).to_have_count(7)
    play_out(server, room, host, phones, until_round=1)
    server.stop(kill=True)
    server.start()
    for page in pages:
        expect(page.locator("#connection")).to_contain_text("live", timeout=30_000)
    play_out(server, room, host, phones, until_round=2)
    while not state_of(server, room)["finished"]:
        press_go(host)
        if host.locator("#go-all").count():
            with host.expect_response("**/advance/"):
                host.locator("#go-all").click()
    expect(phones["Łucja"].locator("#evening tbody tr")).to_have_count(7)
    look(phones["Łucja"], "room-score-phone")
    look(screen, "room-score-screen")
    audit(phones["Łucja"])

    host.get_by_role("link", name="Ride a bronc").click()
    fill(host, {"The horse": "Dynamite", "The rider": "Salt Marsh"})
    host.get_by_role("button", name="To the corral").click()
    for page in pages:
        expect(page.locator("h1")).to_have_text("Salt Marsh on Dynamite")
    expect(phones["Łucja"].locator("#panel")).to_have_count(0)
    look(phones["Salt Marsh"], "room-ride-phone")
    look(phones["Łucja"], "room-ride-onlooker")
    phones["Salt Marsh"].locator(":is(#go, .roll)").click()
    expect(screen.locator("#status")).not_to_have_attribute("data-status", "gate")
    play_out(server, room, host, phones)
    expect(screen.locator("#status")).to_have_text("finished")
    expect(host.locator("#evening ol li")).to_have_count(3)
    look(host, "room-end-host")
    assert all(page.evaluate("window.neverReloaded") for page in pages[1:])

    host.goto("/")
    look(host, "room-front")
    host.locator("#recent-rooms").get_by_role("link").click()
    expect(host.locator("#room-tools")).to_be_visible()


def test_the_host_renames_removes_locks_and_hides_the_code_while_others_type(visitor, server, look):
    host = open_room(visitor, phone=True)
    link, code = host.url, host.locator("#code .code").inner_text()
    screen = visitor(f"{link}screen/")
    rude, slow = visitor("/", phone=True), visitor(link, phone=True)
    look(rude, "room-front-phone")
    rude.get_by_label("Have a code?").fill(f"{code[:3]} {code[3:]}".lower())
    rude.get_by_role("button", name="Go", exact=True).click()
    slow.get_by_label("Your name, or your horse’s").fill("Half a na")
    join(rude, "Rude Word")
    expect(slow.locator(".lane")).to_have_text(["Rude Word"])
    expect(slow.get_by_label("Your name, or your horse’s")).to_have_value("Half a na")

    host.get_by_text("Players and joining (1)").click()
    host.get_by_text("Rename Rude Word").click()
    host.get_by_label("New name for Rude Word").fill("Kind Word")
    host.get_by_role("button", name="Save").click()
    expect(rude.locator("#panel")).to_contain_text("Kind Word")
    expect(screen.locator(".lane")).to_have_text(["Kind Word"])
    host.get_by_role("button", name="Hide the code").click()
    expect(screen.locator("#code")).to_have_text("Scan to watch")
    host.get_by_text("See the code").click()
    look(host, "room-tools-phone")
    slow.get_by_role("button", name="Join", exact=True).click()
    expect(slow.get_by_text("Joining needs this room’s code")).to_be_visible()
    look(slow, "room-needs-code")
    slow.get_by_label("Room code").fill(host.locator("#room-tools .code").inner_text())
    join(slow, "Half a name")

    host.get_by_role("button", name="Lock the room").click()
    host.get_by_role("button", name="Remove Kind Word").click()
    expect(screen.locator(".lane")).to_have_text(["Half a name"])
    expect(rude.locator("#own")).to_contain_text("The host has taken Kind Word out of this room.")
    expect(rude.locator("#own")).to_contain_text("locked")
    look(rude, "room-removed")
    expect(rude.locator("#panel")).to_be_hidden()
    slow.goto(link)
    expect(slow.locator("#panel")).to_contain_text("You ride")


def test_screens_opened_by_a_games_address_follow_its_room_and_so_does_one_that_polls(visitor, server):
    race = server.race()
    overlay, polling = visitor(f"{race['url']}overlay/"), visitor()
    polling.route_web_socket(re.compile("/ws/"), lambda socket: socket.close())
    polling.goto(f"{race['url']}frame/")
    for _ in range(3):
        server.act(race, "abandon")
        race |= server.act(race, "again").json()
    for page in (overlay, polling):
        expect(page.locator("#game")).to_have_attribute("data-url", race["url"])
    server.act(race)
    for page in (overlay, polling):
        expect(page.locator("#status")).to_have_attribute("data-round", "1")


def test_a_newcomer_enters_on_one_screen_and_a_member_in_two_taps(visitor, server, look, audit):
    host = visitor("/accounts/signup/")
    sign_up(host, "roomkeeper")
    club = found_club(host, "Open Door Downs", ["Hazard race"])
    host.get_by_role("link", name="Schedule a race night").click()
    host.get_by_role("button", name="Save the race night").click()
    add_race(host, "The Opener", system="Race Day")
    add_race(host, "The Bog Run", system="Hazard race")
    link = host.get_by_label("The race night's link").input_value()
    host.goto(f"{club}members/")
    host.get_by_role("button", name="Make a link").click()
    invitation = host.locator("input[readonly]").input_value()
    screen = visitor(f"{link}screen/")

    phone = visitor(invitation, phone=True)
    phone.get_by_role("link", name="Make an account").click()
    sign_up(phone, "newcomer")
    phone.get_by_label("Your horse’s name").fill("First Light")
    look(phone, "room-newcomer")
    audit(phone)
    phone.get_by_label("Race").select_option(label="The Bog Run: Hazard race")
    phone.get_by_role("button", name="Join and enter").click()
    expect(phone.get_by_text("First Light is entered in The Bog Run")).to_be_visible()

    expect(phone.locator("#connection")).to_contain_text("live")
    phone.get_by_text("Enter a horse in The Opener").click()
    look(phone, "room-entering")
    phone.get_by_role("button", name="First Light").click()
    expect(screen.locator("#next")).to_contain_text("Runners First Light")
    look(screen, "room-card-screen")
    audit(phone)

    host.goto(link)
    look(host, "room-card-host")
    host.get_by_role("link", name="The Opener").click()
    host.get_by_role("button", name="rival").click()
    host.goto(link)
    host.get_by_role("button", name="Start The Opener").click()
    expect(phone.locator("#panel")).to_contain_text("You ride")
    more_controls(host).get_by_label("Everyone rolls their own dice").check()
    expect(host.locator("#go")).to_contain_text("Begin")
    press_go(host)
    phone.get_by_role("button", name="Roll d10").click()
    expect(screen.locator("#board kbd")).to_have_count(1)


def test_a_player_who_sits_out_is_told_so_and_comes_back_as_they_were(visitor, look):
    host = open_room(visitor)
    phone = visitor(host.url, phone=True)
    phone.get_by_label("Dragon").check()
    join(phone, "Nia")
    phone.get_by_role("button", name="Sit out").click()
    expect(phone.locator("#joining")).to_contain_text("Nia, you are sitting out")
    expect(host.locator(".lane")).to_have_count(0)
    look(phone, "room-sitting-out")
    phone.get_by_role("button", name="Join", exact=True).click()
    expect(host.locator(".lane .as-dragon")).to_have_text("Nia")


def test_sitting_out_is_not_offered_while_ones_runner_is_racing(visitor):
    host = open_room(visitor)
    phones = [visitor(host.url, phone=True) for _ in range(3)]
    for phone, name in zip(phones, ("Nia", "Oak", "Yew"), strict=True):
        join(phone, name)
    sit_out = phones[0].get_by_role("button", name="Sit out")
    expect(host.locator(".lane")).to_have_count(3)
    expect(sit_out).to_be_visible()
    host.get_by_role("button", name="Turn betting on").click()
    expect(sit_out).to_be_hidden()
    press_go(host)
    expect(phones[0].locator("#status")).to_have_attribute("data-status", "running")
    expect(sit_out).to_be_hidden()
    late = visitor(host.url, phone=True)
    late.get_by_text("Join in", exact=True).click()
    join(late, "Ash")
    expect(late.get_by_role("button", name="Sit out")).to_be_visible()


def test_the_form_for_joining_folds_at_the_start_unless_someone_is_filling_it_in(visitor):
    host = open_room(visitor)
    players = [visitor(host.url, phone=True) for _ in range(2)]
    for player, name in zip(players, ("Nia", "Oak"), strict=True):
        join(player, name)
    watcher, latecomer = (visitor(host.url, phone=True) for _ in range(2))
    latecomer.get_by_label("Your name, or your horse’s").fill("Pip")
    expect(watcher.locator("#joining")).to_have_attribute("open", "")
    press_go(host)
    expect(watcher.locator("#joining")).not_to_have_attribute("open", "")
    expect(latecomer.locator("#status")).not_to_have_attribute("data-status", "gate")
    expect(latecomer.get_by_label("Your name, or your horse’s")).to_be_visible()
