from playwright.sync_api import expect

from tests.browser.steps import add_race, fill, found_club, open_stable, press_go, run_to_finish, sign_up


def throw(page, dice):
    page.locator("textarea.dice").fill(dice)
    press_go(page)


def test_thrown_rest_remount_broken_and_then_entered_in_a_race(visitor, look):
    referee = visitor("/accounts/signup/")
    sign_up(referee, "marshal")
    club = found_club(referee, "Dry Gulch", ["Bronc busting"])
    referee.get_by_role("link", name="Open your stable").click()
    open_stable(referee, "Lazy K")
    referee.get_by_role("link", name="Add a rider").click()
    fill(referee, {"Name": "Calamity", "Riding skill": 12, "Strength, for bronc busting": 4})
    referee.get_by_role("button", name="Save", exact=True).click()
    rider_page = referee.url

    referee.get_by_role("link", name="Corral").click()
    referee.get_by_role("link", name="Bring in a bronc").click()
    fill(referee, {"Name": "Widowmaker", "The horse’s Strength": 9, "Asking price": 40})
    referee.get_by_role("button", name="Put it in the corral").click()
    horse_page = referee.url
    referee.get_by_role("link", name="Put a rider up").click()
    referee.get_by_label("Rider", exact=True).select_option(label="Calamity")
    referee.get_by_label("I will type the dice").check()
    referee.get_by_role("button", name="Mount up").click()
    referee.get_by_text("Links for riders").click()
    rider = visitor(referee.get_by_label("Rider's link").input_value(), phone=True)
    fan = visitor(referee.url)
    referee.get_by_text("The referee’s figures").click()
    expect(referee.locator("#secrets")).to_contain_text("35.6%")
    expect(rider.locator("#secrets")).to_have_count(0)

    throw(rider, "12")
    expect(fan.locator("#corral")).to_have_attribute("data-pose", "rear")
    look(referee, "ride")
    for die in ("2", "13", "20", "6", "9"):
        throw(rider, die)
    expect(fan.locator("#call")).to_contain_text("A mortal wound to the head")
    expect(fan.locator("#board")).to_contain_text("the referee’s secret")
    look(rider, "thrown-phone")
    rider.get_by_role("button", name="Remount").click()
    expect(rider.locator("#toast")).to_contain_text("knocked out for 9 more minutes")
    referee.get_by_role("button", name="10 minutes").click()
    expect(rider.locator("#condition")).to_have_text("Calamity: Strength 0 of 4")
    referee.get_by_role("button", name="an hour").click()
    expect(rider.locator("#condition")).to_have_text("Calamity: Strength 1 of 4")
    rider.get_by_role("button", name="Remount").click()
    expect(rider.locator("#status")).to_have_text("in the chute")
    throw(rider, "19")
    expect(fan.locator("#board")).to_contain_text("Strength 9: poor")
    fan.get_by_role("link", name="The next ride is ready").click()
    expect(fan.locator("#call")).to_contain_text("Calamity has broken Widowmaker")
    look(fan, "broken")

    referee.goto(rider_page)
    expect(referee.get_by_text("Mortal, head")).to_be_visible()
    referee.goto(horse_page)
    expect(referee.locator(".profile")).to_contain_text("Lazy K")
    expect(referee.locator("#attempts li")).to_have_count(2)
    look(referee, "bronc-page")
    referee.get_by_role("link", name="Saves and load").click()
    fill(referee, {"Score": 8, "Your own d20": 15})
    expect(referee.locator("#chance")).to_contain_text("40% chance")
    referee.get_by_role("button", name="Roll the save").click()
    expect(referee.get_by_text("Widowmaker flees")).to_be_visible()
    fill(referee, {"Riders": 2, "Slots of cargo": 2})
    referee.get_by_role("button", name="Save the load").click()
    expect(referee.get_by_text("too heavy: 26 slots")).to_be_visible()
    fill(referee, {"Slots of cargo": 1, "A walker’s hours on roads and flat ground": 6})
    referee.get_by_role("button", name="Save the load").click()
    expect(referee.locator("#load")).to_contain_text("takes 3 hours")
    look(referee, "horseplay")
    referee.goto(horse_page)
    referee.get_by_role("button", name="Fetch it back").click()

    referee.goto(club)
    referee.get_by_role("link", name="Put on a card").click()
    referee.get_by_role("button", name="Save the card").click()
    add_race(referee, "First Time Out")
    referee.get_by_role("link", name="First Time Out").click()
    referee.get_by_role("button", name="Enter Widowmaker").click()
    referee.get_by_role("button", name="Add a house horse").click()
    referee.get_by_role("button", name="Start the race").click()
    run_to_finish(referee)
    expect(referee.locator(".standings")).to_contain_text("Widowmaker")


def test_a_quick_ride_is_ridden_out_by_the_clock(visitor, look):
    referee = visitor("/", phone=True, color_scheme="dark")
    referee.get_by_role("link", name="ride a bronc").click()
    fill(
        referee, {"The horse": "Dynamite", "The rider": "Slim", "Riding skill": 1, "The horse’s Strength": 25}
    )
    look(referee, "quick-ride-phone")
    referee.get_by_role("button", name="To the corral").click()
    expect(referee.locator("#connection")).to_contain_text("live")
    referee.get_by_role("button", name="Ride it out").click()
    expect(referee.locator("#status")).to_have_text("finished", timeout=45_000)
