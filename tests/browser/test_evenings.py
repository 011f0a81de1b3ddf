"""Two evenings from end to end. Each counts its steps, so that neither grows longer unnoticed."""

import re
from datetime import date, timedelta
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.browser.steps import fill, found_club, run_to_finish, sign_up

HEATS = ["The Opener", "The Maiden Mile", "The Lamplighter", "The Ferry Plate", "The Nightcap"]
FINAL = "The Lantern Stakes"
HORSES = [
    " ".join(words)
    for words in product(
        ("Amber", "Briar", "Cinder", "Dusk", "Ember", "Fallow", "Gale", "Hazel", "Iron", "Winter"),
        ("Bell", "Fox", "Lane", "Moon", "Run", "Song"),
    )
]

pytestmark = pytest.mark.parametrize("size", ["desktop", "phone"])


class Person:
    """Someone at a page, whose clicks and filled fields are counted as `steps`."""

    def __init__(self, page):
        self.page, self.steps = page, 0

    def click(self, target):
        self.steps += 1
        target.click()

    def press(self, name):
        self.click(self.page.get_by_role("button", name=name, exact=True))

    def follow(self, name):
        self.click(self.page.get_by_role("link", name=name, exact=True))

    def name_it(self, name, button, others=()):
        """The cursor is waiting in the name of anything new."""
        expect(self.page.get_by_label("Name", exact=True)).to_be_focused()
        values = {"Name": name} | dict(others)
        self.steps += len(values)
        fill(self.page, values)
        self.press(button)

    def sign_up(self, username):
        self.steps += 4
        sign_up(self.page, username)

    def import_sheet(self, name, lines):
        self.steps += 1
        sheet = {"name": name, "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
        self.page.get_by_label("A CSV, TSV or xlsx file").set_input_files(sheet)
        self.press("Preview")
        self.press("Import it")
        expect(self.page.get_by_text("Imported.")).to_be_visible(timeout=60_000)


def invited_owner(visitor, steward, username, size):
    """Someone who takes the steward's invitation and opens a stable."""
    steward.press("Invite people")
    owner = Person(visitor(steward.page.get_by_label("Invitation link").input_value(), phone=size == "phone"))
    owner.follow("Make an account")
    owner.sign_up(username)
    owner.press("Join the club")
    expect(owner.page.get_by_role("link", name="Open your stable")).to_be_in_viewport()
    owner.follow("Open your stable")
    owner.name_it("Heron Yard", "Save the stable")
    return owner


def test_an_announcer_starts_a_club_and_runs_six_races_with_a_stakes_final(visitor, look, audit, size):
    page, club = visitor("/", phone=size == "phone"), f"Lantern Guild {size}"
    host = Person(page)
    host.follow("Start a club")
    host.sign_up(f"lantern-host-{size}")
    host.name_it(club, "Start the club")
    look(page, f"announcer-club-{size}")
    owner = invited_owner(visitor, host, f"lantern-owner-{size}", size)
    owner.follow("Add a horse")
    owner.name_it("Ember Lane", "Save")

    host.follow(club)
    host.follow("Schedule a race night")
    host.press("Save the race night")
    host.follow("Add a race")
    for name in HEATS:
        host.name_it(
            name, "Save and add another", {"Class": "equine", "Prize money": 500} if name == HEATS[0] else {}
        )
        expect(page.get_by_text(f"{name} is added")).to_be_visible()
    look(page, f"announcer-next-race-{size}")
    host.name_it(FINAL, "Save", {"Class": "stakes", "Prize money": 5000})
    expect(page.get_by_text("prize 500")).to_have_count(5)

    owner.page.goto("/")
    look(owner.page, f"announcer-front-{size}")
    owner.steps = 0
    for link in (club, "Race night", HEATS[0]):
        owner.follow(link)
    for name in (*HEATS, FINAL):
        expect(owner.page.locator("h1")).to_have_text(name)
        owner.press("Enter Ember Lane")
        expect(owner.page.locator("#field")).to_contain_text("Ember Lane")
        expect(owner.page.get_by_text("awaits the host")).to_have_count(0)
        if name != FINAL:
            owner.follow("Next race")
    assert owner.steps == 14

    page.reload()
    look(page, f"announcer-entries-{size}")
    audit(page)
    expect(page.get_by_text("too few to start")).to_have_count(6)
    look(page, f"announcer-short-{size}")
    host.press("Fill 6 short races with rivals")
    expect(page.get_by_text("5 runners")).to_have_count(5)
    host.follow(HEATS[0])
    host.press("Draw the lanes")  # Any other race's are drawn as it starts.
    expect(page.locator("#field .cloth")).to_have_count(5)
    look(page, f"announcer-draw-{size}")

    for name in (*HEATS, FINAL):
        host.press("Start the race" if name == HEATS[0] else f"Start {name}")
        expect(page.locator("#go")).to_be_visible()
        expect(page.locator("h1")).to_have_text(name)
        run_to_finish(page)  # The rolls are the race itself, and are not counted.
    expect(page.locator(".standings tbody tr")).to_have_count(10)
    look(page, f"announcer-final-{size}")
    host.follow("The race night")
    expect(page.get_by_text("Won by")).to_have_count(6)
    look(page, f"announcer-card-{size}")
    assert host.steps == 38


def five_years_of_results():
    """A meeting a week, with six of the horses at each. The last horse wins whenever it runs."""
    yield "Date,Race,Horse,Pos"
    for week in range(260):
        field = [HORSES[(week + 10 * place) % len(HORSES)] for place in range(6)]
        for place, horse in enumerate(sorted(field, key=lambda horse: horse != HORSES[-1]), 1):
            yield f"{date(2020, 1, 4) + timedelta(weeks=week)},Meeting {week + 1},{horse},{place}"


def test_an_owner_brings_sixty_horses_and_five_years_and_finds_the_best_ones_form(visitor, look, audit, size):
    steward = Person(visitor("/accounts/signup/"))
    steward.sign_up(f"archive-steward-{size}")
    found_club(steward.page, f"Archive Downs {size}")
    owner = invited_owner(visitor, steward, f"archive-owner-{size}", size)
    page = owner.page

    owner.follow("Import a sheet")
    look(page, f"owner-upload-{size}")
    owner.import_sheet("horses.csv", ["Name,Colour", *(f"{horse},bay" for horse in HORSES)])
    look(page, f"owner-horses-{size}")
    owner.follow("Import their results")
    owner.import_sheet("results.csv", five_years_of_results())
    expect(page.locator(".stats")).to_contain_text(re.compile(r"New results1,560\s*New horses0"))
    look(page, f"owner-results-{size}")
    audit(page)

    owner.click(page.locator("#leaders").get_by_role("link").first)
    expect(page.locator("h1")).to_have_text(HORSES[-1])
    for row, meeting in enumerate((260, 250, 240, 230, 220)):
        expect(page.locator("#performances tbody tr").nth(row)).to_contain_text(f"Meeting {meeting}")
    look(page, f"owner-best-horse-{size}")
    assert owner.steps == 18
