from pathlib import Path

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browser.steps import fill, found_club, open_stable, sign_up

SHEET = """Date,Race,Horse,Pos
03/04/2024,Spring Plate,Ember Lane,1st
05/06/2024,Summer Cup,Ember Lane,2
05/06/2024,Summer Cup,Salt Marsh,1.5
07/08/2024,Harvest Stakes,Salt Marsh,SCR
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def upload(page, club, text):
    page.goto(f"{club}imports/?kind=results")
    file = {"name": "our-results.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("A CSV, TSV or xlsx file").set_input_files(file)
    press(page, "Preview")


def download(page, name):
    with page.expect_download(timeout=60_000) as started:
        page.get_by_role("link", name=name, exact=True).click()
    return Path(started.value.path())


def steward_of(visitor, name, **options):
    page = visitor("/accounts/signup/", **options)
    sign_up(page, name)
    club = found_club(page, f"Club of {name}")
    page.goto(f"{club}stables/new/")
    open_stable(page, "Home Yard")
    return page, club


@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_an_owner_imports_a_host_approves_and_it_is_undone(server, visitor, look, audit, size):
    host, club = steward_of(visitor, f"clerk-{size}", phone=size == "phone")
    invitation = server.run("invite", "--club", f"Club of clerk-{size}", "--role", "owner").stdout
    page = visitor("/accounts/signup/", phone=size == "phone")
    sign_up(page, f"importer-{size}")
    page.goto("/join/" + invitation.partition("/join/")[2].split()[0])
    page.get_by_role("button", name="Join").click()
    page.goto(f"{club}stables/new/")
    open_stable(page, "Far Yard")

    upload(page, club, SHEET)
    expect(page.get_by_role("button", name="Import it")).to_have_count(0)
    look(page, f"import-question-{size}")
    page.get_by_label("The month").check()
    press(page, "Use these answers")
    expect(page.locator(".remarks tbody tr").first).to_contain_text("4Pos“1.5” is not a position")
    expect(page.get_by_role("listitem").filter(has_text="Ember Lane")).to_contain_text("1 win from 2 races")
    look(page, f"import-preview-{size}")
    audit(page)
    page.get_by_label("Leave out the 1 row with problems").check()
    press(page, "Import it")
    expect(page.get_by_text("reach the rankings when a host approves")).to_be_visible()
    batch = page.url

    host.goto(club)
    host.get_by_role("link", name="our-results.csv").click()
    look(host, f"import-done-{size}")
    press(host, "Approve for the rankings")
    page.goto(f"{club}rankings/")
    page.get_by_role("link", name="Ember Lane").click()
    expect(page.get_by_text("4 Mar 2024").first).to_be_attached()
    look(page, f"import-horse-{size}")

    page.goto(f"{club}imports/")
    assert "2024-03-04,Spring Plate,Ember Lane,1" in download(page, "results as csv").read_text("utf-8")
    with download(page, "horses template as xlsx").open("rb") as file:
        assert load_workbook(file).active["A1"].value == "name"
    page.get_by_label("Horses", exact=True).check()
    page.get_by_label("Or paste the cells").fill("Quiet Thunder\tgrey\nNight Ferry\tbay")
    look(page, f"imports-{size}")
    audit(page)
    press(page, "Preview")
    expect(page.locator(".notice.error")).to_contain_text("no name column")
    look(page, f"import-columns-{size}")
    page.get_by_label("Column 1").select_option("name")
    page.get_by_label("Column 2").select_option("coat")
    press(page, "Preview again")
    press(page, "Import it")
    page.get_by_role("link", name="See the stable").click()
    expect(page.get_by_role("link", name="Quiet Thunder")).to_be_visible()

    host.goto(batch)
    press(host, "Undo this import")
    expect(host.locator("#undone")).to_contain_text("Removed: 2 results, 1 horse.")
    page.goto(f"{club}imports/")
    assert "Ember Lane" not in download(page, "horses as csv").read_text("utf-8")


@pytest.mark.database
def test_a_large_sheet_shows_progress_and_comes_back_whole(visitor, look):
    page, club = steward_of(visitor, "archivist", phone=True)
    rows = [f"2020-01-01,Race {at // 10},Horse {at % 200},{at % 10 + 1}" for at in range(12_000)]
    upload(page, club, "\n".join(["date,race,horse,position", *rows]))
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Import it").click(timeout=60_000)
    expect(page.get_by_role("progressbar")).to_be_visible()
    look(page, "import-progress")
    expect(page.get_by_text("Imported.")).to_be_visible(timeout=60_000)

    page.goto(f"{club}imports/")
    lines = download(page, "results as csv").read_text("utf-8").splitlines()
    assert [",".join(line.split(",")[:4]) for line in lines[1:]] == rows
    with download(page, "results as xlsx").open("rb") as file:
        assert load_workbook(file, read_only=True).active.max_row == len(rows) + 1


@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_a_steward_corrects_merges_and_at_last_deletes_everything(visitor, look, audit, size):
    name = f"mender-{size}"
    page, club = steward_of(visitor, name, phone=size == "phone", timezone_id="America/Los_Angeles")

    def see(title):
        look(page, f"{title}-{size}")
        audit(page)

    sheet = "Date,Race,Horse,Pos,Prize,Jockey,Going\n2024-03-14,Spring Plate,Comet,1,600 gp,Ada Wren,soft\n"
    upload(page, club, sheet + "2024-04-14,April Cup,Commet,2,200 gp,Ada Wren,good")
    expect(page.locator("#unused")).to_contain_text("Columns not used: Going")
    press(page, "Import it")
    first = page.url
    upload(page, club, sheet.replace("600", "6000"))
    expect(page.get_by_text("earnings 600 → 6000")).to_be_visible()
    see("correction")
    page.get_by_label("Correct the results").check()
    press(page, "Use these answers")
    press(page, "Import it")

    page.get_by_role("link", name="Comet").click()
    page.click("#more summary")
    page.get_by_role("link", name="Merge").click()
    page.get_by_role("searchbox").fill("comm")
    press(page, "Search")
    see("merge-search")
    page.get_by_role("link", name="Preview with Commet").click()
    expect(page.locator("#merged")).to_contain_text("1 win from 2 racesearned 6,200")
    see("merge-preview")
    press(page, "Merge them")
    page.get_by_role("link", name="Edit April Cup").click()
    fill(page, {"Position": "3rd"})
    see("edit-result")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Add an earlier record").click()
    fill(page, {"Races": 10, "Wins": 3})
    see("earlier-record")
    press(page, "Save")
    expect(page.locator(".profile")).to_contain_text("4 wins from 12 races")
    for words in ("Ada Wren", "6,000"):
        expect(page.locator("#performances").get_by_text(words).locator("visible=true").first).to_be_visible()
    see("mended-horse")

    page.get_by_role("link", name="Roll horseplay").click()
    fill(page, {"Score": 10})
    press(page, "Roll the save")
    expect(page.locator("#trial [role=status]")).to_be_in_viewport()
    page.goto(first)
    press(page, "Undo this import")
    see("undone")

    page.goto("/accounts/delete/")
    see("delete-account")
    page.get_by_role("link", name="delete the club").click()
    see("delete-club")
    page.goto(f"{club}settings/")
    expect(page.get_by_label("Time zone")).to_have_value("America/Los_Angeles")
    see("settings")
    page.get_by_role("link", name="Delete the club").click()
    page.get_by_label("To go ahead").fill(f"Club of {name}")
    press(page, "Delete the club for good")
    page.get_by_text("Your account", exact=True).click()
    page.get_by_role("link", name="Delete account").click()
    page.get_by_label("To go ahead").fill(name)
    page.get_by_label("Your password").fill("a long password")
    press(page, "Delete my account for good")
    expect(page.get_by_text("Your account has been deleted.")).to_be_visible()
