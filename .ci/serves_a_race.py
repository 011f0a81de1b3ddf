"""Check that the given `homestretch` command runs an evening, and serves its page with all that it loads."""

import json
import re
import subprocess
import sys
from threading import Timer
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

NAMES = ["Ember Lane", "Salt Marsh"]
ASSET = re.compile(r'(?:href|src)="(/static/[^"]+)"')
TYPES = {"css": "text/css", "js": "text/javascript"}

opener = build_opener(ProxyHandler({}))


def fetch(url, body=None, token=""):
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    try:
        with opener.open(Request(url, body and json.dumps(body).encode(), headers), timeout=30) as response:
            return response.headers.get_content_type(), response.read().decode(errors="replace")
    except OSError as error:
        sys.exit(f"{url}: {error}")


def run_evening(site):
    """A guest bets, and the room runs two races. Gives the last."""

    def call(path, body=None, token=""):
        return json.loads(fetch(f"{site}/api/v1/{path}", body, token)[1])

    race = call(
        "races", {"system": "race-day", "entries": [{"name": name} for name in NAMES], "betting": True}
    )
    host, room = race["host_token"], f"rooms/{race['room']}"
    guest = call(f"{room}/players", {"name": "Wren"})["token"]
    for again in (True, False):
        call(f"races/{race['id']}/bets", {"key": race["id"], "kind": "win", "post": 1, "stake": 100}, guest)
        while not race["finished"]:
            race = call(f"races/{race['id']}/advance", {"version": race["version"]}, host)
        if again:
            race = call(f"races/{race['id']}/again", {"version": race["version"]}, host)
    assert len(call(room)["games"]) == 2, "The room has not kept its races."
    return race


def check(site):
    race = run_evening(site)
    page = fetch(urljoin(site, race["url"]))[1]
    assert all(name in page for name in NAMES), "The page does not show the runners."
    assert fetch(urljoin(site, race["url"] + "picture.png"))[0] == "image/png", "The race has no picture."
    assert "Our ruling" in fetch(urljoin(site, "/rules/race-day/"))[1], "The rules are missing."
    assert fetch(urljoin(site, "/help/"))[1], "The help is missing."
    kinds = {path.partition("?")[0].rpartition(".")[2]: urljoin(site, path) for path in ASSET.findall(page)}
    for ending, wanted in TYPES.items():
        kind, text = fetch(kinds[ending])
        assert (kind, bool(text)) == (wanted, True), f"{kinds[ending]} is empty, or is served as {kind}."


def main(command):
    with subprocess.Popen([command, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        watchdog = Timer(180, server.kill)
        watchdog.start()
        try:
            address = re.search(r"http://\S+", server.stdout.readline())
            assert address, f"{command} printed no address."
            check(address[0].rstrip("/"))
            print(f"{command} runs an evening.")
        finally:
            server.terminate()
            # Its workers hold the same pipe, so this waits for them too.
            server.communicate()
            watchdog.cancel()
    assert server.returncode == 0, f"{command} stopped with status {server.returncode}."


if __name__ == "__main__":
    main(sys.argv[1])
