import pytest
from playwright.sync_api import expect

from homestretch.views.rules import SLUGS


@pytest.mark.parametrize("screen", ["phone", "desktop"])
def test_the_rules_fit_the_screen_and_a_ruling_can_be_pointed_at(visitor, look, screen):
    page = visitor("/", phone=screen == "phone")
    page.get_by_role("navigation", name="Site").get_by_role("link", name="Rules").click()
    look(page, f"rules-{screen}")
    for slug in SLUGS:
        page.goto(f"/rules/{slug}/")
        look(page, f"rules-{slug}-{screen}")
    page.goto("/rules/hazard/")
    page.get_by_role("link", name="Our ruling 7", exact=True).click()
    expect(visitor(page.url).locator(".ruling:target")).to_be_in_viewport()
