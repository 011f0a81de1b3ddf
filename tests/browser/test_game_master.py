"""A game master's tools: rivals, looks, a nudge, and notes to take away."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import panel_changing, press_go, run_to_finish


@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_a_host_adds_rivals_dresses_a_runner_nudges_it_and_copies_the_race(visitor, look, audit, size):
    host = visitor("/", phone=size == "phone", permissions=["clipboard-read", "clipboard-write"])
    host.get_by_label("The runners").fill("Ember Lane\nSalt Marsh")
    host.get_by_label("Flat and jumps").check()
    host.get_by_label("Give out the lanes").evaluate("box => box.checked = true")
    host.get_by_role("button", name="To the gate").click()
    host.get_by_label("Species, coats and riders").check()
    row = host.get_by_role("group", name="Row 1", exact=True)
    row.get_by_label("Species").select_option("dragon")
    row.get_by_label("Rider", exact=True).fill("Wren")
    row.get_by_label("Crop").check()
    host.get_by_label("Crop and spurs may be used").check()
    look(host, f"looks-{size}")
    audit(host)
    host.get_by_role("button", name="Save and go to the gate").click()
    host.wait_for_selector("#add-rival")
    spectator = visitor(host.url)

    with panel_changing(host):
        host.get_by_role("button", name="Add a rival").click()
    host.get_by_label("The rival’s difficulty").select_option("hard")
    host.get_by_label("The rival’s temperament").select_option("bold")
    with panel_changing(host):
        host.get_by_role("button", name="Add a rival").click()
    expect(spectator.locator("#board small")).to_have_text(["careful rival", "hard, bold rival"])
    expect(spectator.locator(".lane")).to_have_count(4)
    expect(spectator.locator(".awaiting")).to_have_text("Waiting for Ember Lane")
    look(host, f"rivals-{size}")

    press_go(host)
    host.get_by_text("Nudge a runner").click()
    host.get_by_label("Runner to nudge").select_option("1")
    host.get_by_label("Amount").select_option("5")
    host.get_by_label("Why").fill("Vaults the hay cart")
    look(host, f"nudging-{size}")
    audit(host)
    with panel_changing(host):
        host.get_by_role("button", name="Nudge", exact=True).click()
    expect(spectator.locator("#call .line")).to_have_text(
        "Ember Lane gets +5 from the host: Vaults the hay cart"
    )
    expect(host.get_by_label("Why")).to_have_value("")
    look(host, f"nudged-{size}")

    run_to_finish(host)
    host.get_by_text("Copy for chat or notes").click()
    host.get_by_role("button", name="Copy the whole race").click()
    expect(host.get_by_text("Copied.")).to_be_visible()
    notes = host.evaluate("navigator.clipboard.readText()")
    assert all(words in notes for words in ("Ember Lane (Wren)", "Vaults the hay cart", "## The result"))
    look(host, f"notes-{size}")
