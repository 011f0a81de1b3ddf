from playwright.sync_api import expect

from tests.browser.steps import fill, press_go, settle, tap_face

NAMES = ["Ember Lane", "Quiet Thunder", "Salt Marsh"]


def to_the_grid(visitor, system, *, typed=False, **options):
    host = visitor("/", **options)
    fill(
        host,
        {"The runners": "\n".join(NAMES), system: True, "I will type the dice": True}
        if typed
        else {"The runners": "\n".join(NAMES), system: True},
    )
    host.get_by_text("Name the race, or set the lanes").click()
    host.get_by_label("Give out the lanes").check()
    host.get_by_role("button", name="To the gate").click()
    return host


def row(host, number):
    return host.get_by_role("group", name=f"Row {number}", exact=True)


def seat_riders(visitor, host):
    host.get_by_role("button", name="Save and go").click()
    host.get_by_text("Links for riders").click()
    links = host.get_by_label("Rider's link")
    expect(links).to_have_count(3)
    riders = [visitor(link.input_value(), phone=True) for link in links.all()]
    host.get_by_text("Links for riders").click()
    return riders


def test_a_host_and_three_phones_finish_a_jumps_race(visitor, look):
    host = to_the_grid(visitor, "Flat and jumps")
    for number in (1, 2, 3):
        fill(
            row(host, number),
            {
                "Crop": True,
                "Spurs": number < 3,
                "Horsemanship": 9 if number < 3 else 0,
                "INT": 10 if number < 3 else 4,
                "AGI": 6,
            },
        )
    fill(host, {"Crop and spurs may be used": True, "Rounds": 3})
    host.get_by_label("Rounds").blur()
    expect(host.locator(".jumps select")).to_have_count(3)
    host.get_by_label("Round 2").select_option("100")
    expect(host.locator("#advice")).to_contain_text("Nobody can clear the jump of 100 in round 2")
    host.get_by_label("Round 2").select_option("10")
    expect(host.locator("#advice tbody td")).to_have_text(["100%", "100%", "0%"])
    host.get_by_label("Name for this course").fill("Hedge Lane")
    host.get_by_role("button", name="Keep for later").click()
    expect(host.get_by_label("Saved courses")).to_contain_text("Hedge Lane")
    host.get_by_label("Round 2").select_option("")
    host.get_by_role("button", name="Use", exact=True).click()
    expect(host.get_by_label("Round 2")).to_have_value("10")
    look(host, "designer")
    riders = seat_riders(visitor, host)

    riders[0].get_by_role("button", name="Crop and spurs").click()
    expect(riders[0].locator('.option[aria-pressed="true"]')).to_contain_text("Crop and spurs")
    settle(host, *riders)
    for page in (host, *riders[1:]):
        expect(page.locator(".awaiting")).to_have_text("Waiting for Quiet Thunder, Salt Marsh")
        expect(page.locator('.option[aria-pressed="true"]')).to_have_count(0)
    expect(riders[2].locator(".option")).to_have_count(2)
    look(riders[0], "rider-aids-phone")
    press_go(host)
    settle(host, *riders)

    # All three answer in the same instant.
    for rider in riders:
        rider.evaluate(
            "at => setTimeout(() => document.querySelectorAll('.option')[1].click(), at - Date.now())",
            host.evaluate("Math.ceil(Date.now() / 1000) * 1000 + 500"),
        )
    expect(host.locator(".awaiting")).to_have_count(0)
    press_go(host)
    expect(riders[2].locator('[data-lane^="3|"][data-lane*="fallen"]')).to_be_visible()
    expect(riders[2].locator(".standings tbody tr").last).to_contain_text("Salt Marsh fell")
    look(host, "jumps")
    press_go(host)
    expect(riders[1].get_by_text("Winner’s circle")).to_be_visible()
    riders[0].locator("#r1").click()
    expect(riders[0].locator("#workings")).to_contain_text("+ horsemanship 9 − tiring 3 =")


def test_a_host_and_three_phones_finish_a_hazard_race_with_their_own_dice(visitor, look):
    host = to_the_grid(visitor, "Hazard race", typed=True, phone=True)
    fill(row(host, 1), {"Threat": 12})
    row(host, 1).get_by_label("Threat").blur()
    expect(host.locator("#advice")).to_contain_text("Threat of 12 makes saves impossible")
    look(host, "hazard-grid-phone")
    fill(row(host, 1), {"Threat": 3})
    fill(host, {"Checkpoints": 2})
    riders = seat_riders(visitor, host)

    def throw(post, face):
        settle(host, *riders)
        tap_face(riders[post - 1], face)

    expect(riders[2].locator(".faces button")).to_have_count(20)
    for post, face in [(3, 5), (1, 12), (2, 9), (1, 2)]:
        throw(post, face)
    expect(riders[0].get_by_role("button", name="Push")).to_contain_text("55% chance of an injury")
    expect(host.locator(".awaiting")).to_have_text("Waiting for Ember Lane")
    look(riders[0], "rider-fatigue-phone")
    riders[0].get_by_role("button", name="Push").click()
    for post, face in [(1, 20), (1, 3), (2, 3), (3, 6)]:
        throw(post, face)
    riders[2].get_by_role("button", name="Go for Ember Lane").click()
    throw(3, 10)
    expect(host.locator(".turns")).to_contain_text("Rider’s control save: needed 6 to 14, rolled 10")
    look(visitor(host.url), "hazard")
    throw(3, 3)
    for page in (host, *riders):
        expect(page.locator(".circle h2")).to_have_text("Salt Marsh")


def test_links_unfolded_before_the_scripts_arrive_are_still_filled_in(visitor, server):
    race, host, held = server.race(), visitor(), []
    host.route("**/site.js*", lambda route: held.append(route))
    with host.expect_request("**/site.js*"):
        host.goto(f"{race['url']}enter/?key={race['host_token']}", wait_until="commit")
    host.get_by_text("Hand over to a co-host").click()
    held.pop().fallback()
    expect(host.get_by_label("Co-host's link")).to_be_visible()


def test_a_time_limit_takes_the_defaults_for_a_sleeping_phone(visitor, server, look):
    entries = [
        {"name": f"Runner {post}", "body": 12, "agility": 12, "control": 12, "rider_control": 20, "threat": 3}
        for post in range(1, 11)
    ]
    race = server.race(system="hazard", entries=entries, options={"checkpoints": 50})
    host = visitor(f"{race['url']}enter/?key={race['host_token']}")
    while not (state := server.act(race, wait=True).json())["awaiting"]:
        pass
    look(host, "hazard-sealed")
    token = host.evaluate("JSON.parse(document.getElementById('panel').getAttribute('hx-headers'))")
    host.request.post(f"{race['url']}time-limit/", form={"seconds": 5}, headers=token)
    expect(host.locator(".awaiting time")).to_contain_text(" s")
    expect(
        host.locator(f"#pick-{state['awaiting'][0]['id']}-{state['awaiting'][0]['default']}")
    ).to_have_count(0)
