"""The share box, and open pages following the address."""

import os
import re
import shutil
import signal
import sys

from playwright.sync_api import expect

from tests.support import cloudflared
from tests.support.needs import need
from tests.support.server import Server


def test_the_owner_shares_and_the_big_screen_follows(visitor, look, tmp_path):
    need(shutil.which("caddy") and sys.platform == "linux", "caddy, on Linux")
    command = [sys.executable, "-c", cloudflared.SERVER]
    with Server(tmp_path / "data", command=command, **cloudflared.install(tmp_path)) as server:
        link, race = server.says("?key=").strip(), server.race()
        host, screen = visitor(link, phone=True), visitor(f"{server.url}{race['url']}screen/")
        expect(screen.get_by_text("Phones cannot open this yet")).to_be_visible()
        host.get_by_role("button", name="Share on this Wi-Fi").click()
        expect(host.get_by_label("The site's link")).to_have_value(f"http://127.0.0.2:{server.port}/")
        expect(screen.locator(".qr")).to_have_attribute("data-link", re.compile("^http://127.0.0.2"))
        expect(screen.get_by_text("Phones cannot open this yet")).to_be_hidden()
        look(host, "sharing-phone")

        host.set_viewport_size({"width": 1280, "height": 860})
        host.goto(f"{server.url}{race['url']}enter/?key={race['host_token']}")
        host.locator("#invite").get_by_role("button", name="Share online").click()
        expect(screen.locator(".join")).to_contain_text(".tunnel.test", timeout=30_000)
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
        new = server.says("has changed").split()[-1]
        expect(host.locator("#invite")).to_contain_text("The address has changed")
        for page in (host, screen):
            expect(page.locator(".join .qr")).to_have_attribute("data-link", re.compile(f"^{new}/"))
        look(host, "sharing-room")
