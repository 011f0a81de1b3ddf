import pytest
from playwright.sync_api import expect

from homestretch.views.walkthroughs import HELP


@pytest.mark.parametrize("screen", ["phone", "desktop"])
def test_help_fits_the_screen_and_shows_its_pictures(visitor, look, audit, screen):
    page = visitor("/", phone=screen == "phone")
    page.get_by_role("navigation", name="Site").get_by_role("link", name="Help").click()
    page.wait_for_url("**/help/")
    look(page, f"help-{screen}")
    audit(page)
    for slug in HELP.slugs:
        page.goto(f"/help/{slug}/")
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        expect(page.locator(".tabs [aria-current]")).to_be_in_viewport()
        look(page, f"help-{slug}-{screen}")
    audit(page)
