"""A 20-horse race's page in Chromium: the bytes of a cold load, and frame times with the CPU slowed."""

import json
import os
from itertools import pairwise

from playwright.sync_api import sync_playwright

from benchmarks import chromium, options, servers
from benchmarks.machine import HOST, Machine
from benchmarks.report import Target, report

SCREENS = {"phone": (360, 740, ""), "laptop": (1366, 768, ""), "big screen": (1920, 1080, "screen/")}
CALLS = 6
SECONDS_A_CALL = 3.4
TIME_FRAMES = """() => {
  window.times = [];
  requestAnimationFrame(function frame(now) {
    times.push(now);
    requestAnimationFrame(frame);
  });
}"""


def measure(slowdown: int = 4) -> int:
    machine = Machine.claim(sockets=100)
    entries = [{"name": f"{name} {suffix}"} for suffix in ("I", "II") for name in servers.RUNNERS]
    new_race = json.dumps({"system": "race-day", "entries": entries}).encode()
    timings: dict[str, list[float]] = {}
    targets = []
    # With no GPU, Chromium draws on the CPU. It gets both cores, since the server is all but idle.
    os.sched_setaffinity(0, {machine.server_core, machine.load_core})
    with servers.homestretch(machine) as server, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for screen, (width, height, path) in SCREENS.items():
            race = server.call("POST", "/api/v1/races", new_race)
            host = {"Authorization": f"Bearer {race['host_token']}"}
            page = browser.new_page(viewport={"width": width, "height": height})
            sent: list[int] = []
            tools = page.context.new_cdp_session(page)
            tools.on("Network.loadingFinished", lambda event, to=sent: to.append(event["encodedDataLength"]))
            tools.on(
                "Network.webSocketFrameReceived",
                lambda event, to=sent: to.append(len(event["response"]["payloadData"].encode())),
            )
            tools.send("Network.enable")
            page.goto(f"http://{HOST}:{server.port}{race['url']}{path}", wait_until="networkidle")
            page.wait_for_selector("#connection.live", state="attached")
            targets.append(Target(f"Sent to a {screen}, cold", sum(sent) / 1000, at_most=150, unit="KB"))
            tools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
            page.evaluate(TIME_FRAMES)
            # From the parade, through the start and every call, to the podium.
            for _ in range(CALLS):
                seen = json.dumps({"version": race["version"]}).encode()
                race = server.call("POST", f"/api/v1/races/{race['id']}/advance", seen, host)
                page.wait_for_timeout(1000 * SECONDS_A_CALL)
            page.wait_for_timeout(2000)
            times = page.evaluate("window.times")
            frames = timings[f"a frame on a {screen}"] = [
                (end - start) / 1000 for start, end in pairwise(times)
            ]
            page.close()
            targets += [
                Target(f"On a {screen}", len(frames) / sum(frames), at_least=55, unit="frames a second"),
                Target(f"The longest frame on a {screen}", 1000 * max(frames), at_most=100, unit="ms"),
            ]
        title = f"The race page, 20 horses, Chromium {browser.version} slowed {slowdown} times"
    return report(title, timings, targets)


if __name__ == "__main__":
    options.run(measure)
