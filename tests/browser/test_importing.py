from pathlib import Path

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browser.steps import found_club, open_stable, sign_up

SHEET = """Date,Race,Horse,Pos
03/04/2024,Spring Plate,Ember Lane,1st
05/06/2024,Summer Cup,Ember Lane,2
05/06/2024,Summer Cup,Salt Marsh,soon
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
    expect(page.locator(".remarks tbody tr").first).to_contain_text("4Pos“soon” is not a position")
    expect(page.get_by_role("listitem").filter(has_text="Ember Lane")).to_contain_text("2: 1-1-0")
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

    page.goto(batch)
    press(page, "Undo this import")
    expect(page.get_by_text("has been taken back")).to_be_visible()
    assert "Ember Lane" not in download(page, "horses as csv").read_text("utf-8")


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
