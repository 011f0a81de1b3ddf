"""Three phones bet through a card."""

import re

from playwright.sync_api import expect

from tests.browser.steps import add_race, fill, found_club, press_go, sign_up
from tests.browser.test_scene import Screen
from tests.support.games import named


def back(phone, button, stake, name=None):
    phone.locator(button).click()
    if name:
        phone.get_by_label("Bet as").fill(name)
    offer = phone.locator(".stakes").get_by_role("button", name=re.compile(f"^{stake} "))
    returns = offer.locator("small").inner_text().split()[-1]
    offer.click()
    expect(phone.locator("#slip li").last).to_contain_text(f"Returns {returns} if it does")


def test_three_phones_bet_through_a_two_race_card(visitor, server, look, audit):
    host = visitor("/accounts/signup/")
    sign_up(host, "bookie")
    club = found_club(host, "Long Odds Downs", ["Flat and jumps"])
    host.goto(f"{club}settings/")
    fill(host, {"Name of the play money": "gold"})
    host.get_by_role("button", name="Save", exact=True).click()
    host.get_by_role("link", name="Schedule a race night").click()
    host.get_by_role("button", name="Save the race night").click()
    card = host.url
    for name, system in {"The Opener": "Race Day", "The Mile": "Flat and jumps"}.items():
        add_race(host, name, system=system)
        host.get_by_role("link", name=name).click()
        for _ in range(3):
            host.get_by_role("button", name="rival").click()
        host.goto(card)
    host.click("#more summary")
    host.get_by_role("button", name="Turn betting on").click()
    link = host.get_by_label("The race night's link").input_value()
    screen = visitor(f"{link}screen/")
    phones = {name: visitor(link, phone=True) for name in ("Wren", "<b>Jay", "Robin")}
    wren, jay, robin = phones.values()

    host.get_by_role("button", name="Start The Opener").click()
    for post in range(1, 5):
        back(wren, f"#win-{post}", 50, "Wren" if post == 1 else None)
    back(jay, "#place-2", 250, "<b>Jay")
    robin.locator("#show-3").click()
    robin.get_by_label("Bet as").fill("wren")
    robin.get_by_label("Another stake").fill("400")
    look(robin, "bets-slip")
    audit(robin)
    robin.keyboard.press("Enter")
    expect(robin.locator("#toast")).to_contain_text("already called")
    robin.get_by_label("Bet as").fill("Robin")
    robin.keyboard.press("Enter")
    expect(screen.locator("[data-total]")).to_have_text("850 staked by 3 people")
    look(screen, "bets-screen")
    look(host, "bets-host")
    look(wren, "bets-phone")
    robin.get_by_role("button", name="Take back").click()
    expect(robin.locator("#balance")).to_have_text("1,000")

    while host.locator("#go").count():
        press_go(host)
        expect(jay.get_by_role("button", name="Take back")).to_have_count(0)
    expect(wren.locator("#slip .result")).to_contain_text(re.compile("You (won|lost) .* gold"))
    expect(screen.locator("#bets")).to_contain_text("<b>Jay")
    look(screen, "bets-screen-settled")
    look(wren, "bets-phone-settled")
    audit(wren)

    host.get_by_role("button", name="Start The Mile").click()
    for phone in phones.values():
        expect(phone.locator("#bets")).to_contain_text("simulated races")
        back(phone, "#place-1", 100)
    while host.locator("#go").count():
        press_go(host)
    balances = server.http.get(f"/api/v1/rooms/{link.split('/')[-2]}").json()["players"]
    for player in balances:
        expect(phones[player["name"]].locator("#slip .result")).to_be_visible()
        expect(phones[player["name"]].locator("#balance")).to_have_text(f"{player['balance']:,}")
    wren.get_by_role("link", name="Your ledger").click()
    expect(wren.locator(".list li")).to_have_count(11)
    look(wren, "bets-ledger")


def test_a_bet_is_marked_in_the_race_and_its_result_waits_for_the_line(visitor, server):
    screen = Screen(visitor, server, server.race(dice="typed", betting=True), phone=True)
    page = screen.page
    page.clock.resume()
    back(page, "#win-2", 100, "Wren")
    for _ in range(5):
        screen.act(dice=[1, 2, 1])
    expect(page.get_by_role("button", name="Take back")).to_have_count(0)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    assert screen.after(50)["own"] == [2]
    screen.act(dice=[1, 2, 1])
    page.wait_for_timeout(1500)  # Time for the room's own news to arrive.
    screen.after(2000)
    assert not re.search("won|best bets|Leaderboard", page.locator("body").inner_text())
    page.clock.resume()
    expect(page.locator("#slip .result")).to_contain_text("You won")


def test_a_rider_is_offered_only_their_own_runner_and_the_host_none(visitor, server, look):
    race = server.race(system="flat", entries=named(2, str=10, int=10, agi=10), betting=True)
    host, rider = (
        visitor(f"{race['url']}enter/?key={race['host_token']}"),
        visitor(f"{race['url']}enter/?key={race['rider_tokens'][1]}", phone=True),
    )
    expect(rider.locator("#win-1")).to_be_disabled()
    expect(rider.locator("#win-2")).to_be_enabled()
    expect(host.locator("#bets button:enabled")).to_have_count(0)
    look(rider, "bets-rider")
    press_go(host)
    while host.locator("#go").count():
        press_go(host)
    host.click("#next-race-day")
    host.get_by_role("button", name="Open betting on this race").click()
    expect(host.locator("#bets")).to_contain_text("The prices are exact")
    expect(host.locator("#open-betting")).to_have_count(0)


def test_a_bet_shows_in_the_bettors_other_tab(visitor, server):
    first = visitor(server.race(dice="typed", betting=True)["url"], phone=True)
    second = first.context.new_page()
    second.goto(first.url)
    back(second, "#win-2", 100, "Wren")
    expect(first.locator("#balance")).to_have_text("900")
    first.get_by_role("button", name="Take back").click()
    expect(second.locator("#balance")).to_have_text("1,000")
