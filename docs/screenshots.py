"""Takes the walk-throughs' pictures on the sample club: `uv run python -m docs.screenshots`.

Things are found by their ids, names and addresses, so that a change of wording needs no change here.
"""

import os
import subprocess
import sys
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from PIL import Image
from playwright.sync_api import Browser, Page, ViewportSize, expect, sync_playwright

from benchmarks import chromium, servers
from benchmarks.machine import HOST, NOT_INHERITED, ROOT, Machine
from docs.pictures import NAMES

FOLDER = ROOT / "static" / "help"
LARGEST = 60_000
DESKTOP = ViewportSize(width=1000, height=720)
TELEVISION = ViewportSize(width=1024, height=576)
PHONE = ViewportSize(width=360, height=640)
CLUB = "/c/sample-downs/"
MOUNTS = ("horse", "dragon", "unicorn", "wolf", "horse")
# The pictures show a shared site, whose links do not warn that they are for this computer alone.
PUBLIC = "https://races.example.org"


def command(data: str, *arguments: str) -> str:
    env = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
    env["HOMESTRETCH_DATA"] = data
    return subprocess.check_output([sys.executable, "manage.py", *arguments], cwd=ROOT, env=env, text=True)


def keep(page: Page, name: str, start: str = "body") -> None:
    """Saves a windowful from the top of `start`, at the best quality that is small enough."""
    page.locator(start).first.evaluate("part => scrollBy(0, part.getBoundingClientRect().top)")
    page.wait_for_timeout(700)
    picture = Image.open(BytesIO(page.screenshot()))
    for quality in range(75, 0, -10):
        picture.save(webp := BytesIO(), "WEBP", quality=quality, method=6)
        if webp.tell() < LARGEST:
            (FOLDER / f"{name}.webp").write_bytes(webp.getvalue())
            return
    raise SystemExit(f"{name} does not fit in {LARGEST:,} bytes.")


def submit(page: Page, field: str) -> None:
    """Sends the form that has this field."""
    with page.expect_navigation():
        page.locator(f"main [name={field}]").first.evaluate("field => field.form.requestSubmit()")


def press_go(host: Page, times: int) -> None:
    panel = host.locator("#panel")
    for _ in range(times):
        version = panel.get_attribute("data-version") or ""
        host.locator("#go").click()
        expect(panel).not_to_have_attribute("data-version", version)


class Tour:
    def __init__(self, browser: Browser, site: str, data: str) -> None:
        self.browser, self.site, self.data = browser, site, data

    def visit(self, path: str, window: ViewportSize) -> Page:
        page = self.browser.new_page(
            base_url=self.site, viewport=window, device_scale_factor=1.5, reduced_motion="reduce"
        )
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(path)
        return page

    def steward(self, username: str, window: ViewportSize) -> Page:
        page = self.visit("/accounts/signup/", window)
        page.fill("[name=username]", username)
        for field in ("password1", "password2"):
            page.fill(f"[name={field}]", "a long password")
        submit(page, "username")
        link = urlsplit(command(self.data, "invite", "--club", "Sample Downs").strip())
        page.goto(f"{link.path}?{link.query}")
        with page.expect_navigation():
            page.locator("main form:not([action]) button").click()
        return page

    def at_the_table(self) -> None:
        host = self.visit("/", DESKTOP)
        host.click("[name=for_players]")
        host.wait_for_selector("#invite")
        room = urlsplit(host.url).path
        for number, (name, mount) in enumerate(zip(NAMES, MOUNTS, strict=True)):
            phone = self.visit(room, PHONE)
            phone.fill("#joining [name=name]", name)
            phone.check(f"#joining [name=shape][value={mount}]")
            if number == 1:
                keep(phone, "join", "#joining")
            submit(phone, "shape")
            phone.close()
        keep(host, "room", "main")
        press_go(host, 6)
        keep(self.visit(f"{room}screen/", TELEVISION), "big-screen")

    def your_stable(self, page: Page) -> None:
        page.set_viewport_size(PHONE)
        page.goto(f"{CLUB}stables/new/")
        page.fill("main [name=name]", "Hollow Oak")
        for field, choice in {"silk": "purple", "pattern": "star", "trim": "gold", "cap": "gold"}.items():
            page.select_option(f"[name={field}]", choice)
        keep(page, "colours")
        submit(page, "name")
        page.goto(page.locator("main a[href$='horses/new/']").first.get_attribute("href") or "")
        page.fill("main [name=name]", "Acorn")
        submit(page, "name")
        keep(page, "entering", "#coming-races")

    def first(self, page: Page, path: str) -> Any:
        return page.request.get(f"/api/v1/clubs/sample-downs/{path}").json()["items"][0]

    def horse(self) -> None:
        page = self.visit(CLUB, DESKTOP)
        page.goto(f"{CLUB}horses/{self.first(page, 'horses?q=ember')['id']}/")
        keep(page, "horse", "main")

    def guild_night(self, host: Page) -> None:
        host.set_viewport_size(DESKTOP)
        keep(self.visit(CLUB, DESKTOP), "club")
        host.goto(f"{CLUB}cards/{self.first(host, 'cards?upcoming=true')['id']}/")
        keep(host, "race-night")
        host.locator("main form[action$='/start/'] button").first.click()
        host.wait_for_selector("#connection.live")
        press_go(host, 3)
        keep(host, "hosting", "main")


def main() -> None:
    with TemporaryDirectory() as data:
        command(data, "demo")
        with (
            servers.homestretch(Machine.claim(sockets=100), data, HOMESTRETCH_URL=PUBLIC) as server,
            sync_playwright() as playwright,
        ):
            expect.set_options(timeout=30_000)
            tour = Tour(chromium.launch(playwright), f"http://{HOST}:{server.port}", data)
            member = tour.steward("wren", DESKTOP)
            tour.your_stable(member)
            tour.horse()
            tour.guild_night(member)
            tour.at_the_table()


if __name__ == "__main__":
    main()
