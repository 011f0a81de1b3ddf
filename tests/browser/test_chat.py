from playwright.sync_api import expect

from tests.browser.steps import found_club, press_go, sign_up
from tests.browser.test_race_day import start


def test_one_click_copies_the_round(visitor, look):
    host = start(visitor, ["Ember Lane", "[b]Salt Marsh"], permissions=["clipboard-read", "clipboard-write"])
    press_go(host)
    host.click("#for-chat summary")
    for button, words in (("As text", "[b]Salt Marsh ("), ("As BBCode", "［b］Salt Marsh (")):
        host.evaluate("document.getElementById('toast').textContent = ''")
        host.get_by_role("button", name=button).click()
        expect(host.locator("#toast")).to_have_text("Copied.")
        copied = host.evaluate("navigator.clipboard.readText()")
        assert "out of the gate" in copied
        assert words in copied
    look(host, "copy-round")

    phone = visitor(phone=True)
    phone.add_init_script("delete Navigator.prototype.clipboard")  # As on plain http.
    phone.goto(host.url)
    phone.click("#for-chat summary")
    phone.get_by_role("button", name="As text").click()
    expect(phone.locator("#toast")).to_have_text("Copied.")
    assert host.evaluate("navigator.clipboard.readText()").startswith("Race Day · out of the gate")
    look(phone, "copy-round-phone")


def test_a_steward_connects_a_channel_sees_it_fail_and_removes_it(visitor, look, discord):
    page, channel = visitor("/accounts/signup/"), discord.channel()
    sign_up(page, "herald")
    page.goto(found_club(page, "Crier Downs") + "settings/")
    page.get_by_role("link", name="Connect a channel").click()
    page.get_by_label("Webhook address").fill("https://example.org/hook")
    page.get_by_role("button", name="Connect and send a test").click()
    expect(page.get_by_text("That is not a Discord webhook’s address")).to_be_visible()
    page.get_by_label("Webhook address").fill(channel.address)
    page.get_by_role("button", name="Connect and send a test").click()
    expect(page.get_by_text("sent", exact=True)).to_be_visible()
    assert channel.headings == ["a test"]
    look(page, "discord")

    del discord.channels[channel.id]
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_role("button", name="Send a test", exact=True).click()
    expect(page.get_by_text("Nothing more will be sent until")).to_be_visible()
    assert channel.token not in page.content()
    look(page, "discord-stopped-phone")
    page.get_by_role("button", name="Remove the webhook").click()
    expect(page.get_by_role("heading", name="Connect a channel")).to_be_visible()
