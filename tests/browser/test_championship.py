"""Eighteen horses run three heats and a final over two race nights, on a d20."""

from playwright.sync_api import expect

from tests.browser.steps import fill, found_club, open_stable, panel_changing, settle, sign_up

# fmt: off
HORSES = [
    "Ember Lane", "Quiet Thunder", "Blue Hour", "Paper Crown", "Second Waltz", "Salt Marsh", "Copper Comet",
    "Borrowed Time", "Tin Lantern", "Firebrand", "Thistledown", "Winter Ballad", "Old Promise", "Juniper Bell",
    "Foxglove", "Midnight Gambit", "Velvet Rain", "Moth",
]
# fmt: on


def schedule(host, club, name, day):
    host.goto(f"{club}cards/new/")
    fill(host, {"Name": name})
    host.locator("[name=post_time]").fill(f"2100-01-0{day}T20:00")
    host.locator("main button.primary").click()
    return host.url


def run(host, card, race, dice):
    """Type the same dice at both calls. Gives the runners, by lane."""
    host.goto(card)
    host.get_by_role("button", name=f"Start Winter Crown {race}").click()
    game = host.locator("#game").get_attribute("data-url").split("/")[2]
    for _ in range(2):
        settle(host)
        with panel_changing(host):
            host.keyboard.type(f"{dice}\n")
    expect(host.locator("#status")).to_have_attribute("data-status", "finished")
    return [entry["name"] for entry in host.request.get(f"/api/v1/races/{game}/record").json()["entries"]]


def test_eighteen_horses_run_three_heats_and_a_final_and_a_champion_is_crowned(visitor, look, audit):
    host = visitor("/accounts/signup/")
    sign_up(host, "organiser")
    club = found_club(host, "Frost Downs")
    host.goto(f"{club}house-rules/")
    host.locator("[name=faces]").fill("20")
    host.locator("[name=calls]").fill("2")
    host.locator("main button.primary").click()
    host.goto(f"{club}stables/new/")
    open_stable(host, "Larkspur Farm")
    host.get_by_role("link", name="Add a horse").click()
    for name in HORSES:
        fill(host, {"Name": name})
        host.get_by_role("button", name="Save and add another").click()
        expect(host.get_by_text(f"{name} is in the stable")).to_be_visible()
    heats_night, finals_night = (
        schedule(host, club, "Heats night", 1),
        schedule(host, club, "Finals night", 8),
    )

    host.get_by_role("link", name="Championships").click()
    host.get_by_role("link", name="New championship").click()
    fill(host, {"Name": "Winter Crown"})
    host.get_by_role("button", name="Save").click()
    series = host.url
    host.get_by_role("link", name="Make heats and a final").click()
    fill(host, dict.fromkeys(HORSES[:3], True) | {"Or paste their names": "\n".join(HORSES[3:]).lower()})
    host.locator("[name=class]").select_option("equine")
    host.get_by_label("I will type the dice").check()
    look(host, "championship-heats")
    host.get_by_role("button", name="Draw the heats").click()
    expect(host.locator("#legs li")).to_have_count(4)
    final = host.get_by_role("link", name="Winter Crown final").get_attribute("href")

    one = run(host, heats_night, "heat 1", "20 17 14 11 8 5")
    room = host.locator("#game").get_attribute("data-address")
    screen, phone = visitor(f"{room}screen/"), visitor(room, phone=True)
    two = run(host, heats_night, "heat 2", "19 15 15 9 6 3")
    three = run(host, heats_night, "heat 3", "18 16 13 12 2 1")
    expect(screen.locator("#next")).to_contain_text("After 3 of 4 races")
    expect(screen.locator(".room-standings li")).to_have_count(6)
    look(screen, "championship-screen")
    look(phone, "championship-room-phone")

    host.goto(finals_night)
    host.get_by_role("button", name="Start Winter Crown final").click()
    expect(host.get_by_role("alert").first).to_contain_text("A host must choose")
    look(host, "championship-tie")
    host.get_by_role("button", name=f"Send {two[2]} through").click()
    host.locator("#field li", has_text=one[0]).get_by_role("button").click()
    expect(host.locator("#field li", has_text=one[2])).to_be_visible()
    finalists = run(host, finals_night, "final", "20 16 12 9 5 1")
    assert set(finalists) == {one[1], one[2], two[0], two[2], three[0], three[1]}

    host.goto(series)
    expect(host.locator("#champion .name")).to_have_text(finalists[0])
    look(host, "championship")
    audit(host)
    host.goto(final)
    host.get_by_role("link", name="Amend the result").click()
    fill(host, {"The runner": "1", "Reason": "A ringer ran."})
    host.get_by_role("button", name="Amend it").click()
    look(host, "championship-amended")
    host.goto(club)
    expect(host.locator("#champion")).not_to_contain_text(finalists[0])
    host.goto(final)
    host.get_by_role("button", name="Take it back").click()
    host.goto(club)
    look(host, "championship-home")
    host.locator("#champion").get_by_role("link", name=finalists[0]).click()
    expect(host.locator("#trophies")).to_contain_text("Winter Crown")
