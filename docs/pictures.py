"""Makes the README's moving picture from a real race: `uv run python -m docs.pictures`."""

import json
import time
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks import chromium, servers
from benchmarks.machine import HOST, Machine

NAMES = ("Ember Lane", "Quiet Thunder", "Salt Marsh", "Tin Lantern", "Paper Crown")
CALLS = ((7, 3, 9, 5, 2), (4, 8, 2, 6, 9), *[(5, 5, 5, 5, 5)] * 2, (6, 3, 8, 4, 5), (6, 10, 4, 7, 3))
FILMED = {0: 3300, 5: 6600}
"""For these calls, so many milliseconds."""
FRAME = 80
WIDTH = 720


def film() -> list[Image.Image]:
    body = {"system": "race-day", "dice": "typed", "entries": [{"name": name} for name in NAMES]}
    frames = []
    with servers.homestretch(Machine.claim(sockets=100)) as server, sync_playwright() as playwright:
        race = server.call("POST", "/api/v1/races", json.dumps(body).encode())
        host = {"Authorization": f"Bearer {race['host_token']}"}
        page = chromium.launch(playwright).new_page()
        page.clock.install()
        page.goto(f"http://{HOST}:{server.port}{race['url']}")
        page.wait_for_selector("#connection.live")
        page.clock.pause_at(time.time() + 2)
        page.clock.run_for(3000)
        for number, dice in enumerate(CALLS):
            move = json.dumps({"version": race["version"], "dice": dice}).encode()
            race = server.call("POST", f"/api/v1/races/{race['id']}/advance", move, host)
            page.wait_for_timeout(500)
            for _ in range(FILMED.get(number, 0) // FRAME):
                page.clock.run_for(FRAME)
                frame = Image.open(BytesIO(page.screenshot(clip=page.locator(".track").bounding_box())))
                frames.append(frame.resize((WIDTH, frame.height * WIDTH // frame.width)))
            page.clock.run_for(0 if number in FILMED else 4000)
    return frames


if __name__ == "__main__":
    first, *rest = film()
    first.save(
        Path(__file__).with_name("race.webp"), save_all=True, append_images=rest, duration=FRAME, quality=50
    )
