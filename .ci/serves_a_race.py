"""Check that the given `homestretch` command runs a race, and serves its page with all that it loads."""

import json
import re
import subprocess
import sys
from threading import Timer
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

NAMES = ["Ember Lane", "Salt Marsh"]
ASSET = re.compile(r'(?:href|src)="(/static/[^"]+)"')
IMPORT = re.compile(r"""\b(?:from|import)\s*["'](\.{1,2}/[^"']+\.js)["']""")
TYPES = {"css": "text/css", "js": "text/javascript"}

opener = build_opener(ProxyHandler({}))


def fetch(url, body=None):
    request = Request(url, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
    try:
        with opener.open(request, timeout=30) as response:
            return response.headers.get_content_type(), response.read().decode(errors="replace")
    except OSError as error:
        sys.exit(f"{url}: {error}")


def check(site):
    body = {"system": "race-day", "entries": [{"name": name} for name in NAMES]}
    race = json.loads(fetch(urljoin(site, "/api/v1/races"), body)[1])
    page = fetch(urljoin(site, race["url"]))[1]
    assert all(name in page for name in NAMES), "The page does not show the runners."
    assert "Our ruling" in fetch(urljoin(site, "/rules/race-day/"))[1], "The rules are missing."
    assets = [urljoin(site, path) for path in dict.fromkeys(ASSET.findall(page))]
    assert {url.rpartition(".")[2] for url in assets} >= set(TYPES), f"The page loads only {assets}."
    for url in assets:  # The list grows by the modules that each script imports.
        kind, text = fetch(url)
        assert text, f"{url} is empty."
        assert kind == TYPES.get(url.rpartition(".")[2], kind), f"{url} is served as {kind}."
        assets.extend({urljoin(url, path) for path in IMPORT.findall(text)} - set(assets))
    return len(assets)


def main(command):
    with subprocess.Popen([command, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        watchdog = Timer(180, server.kill)
        watchdog.start()
        try:
            address = re.search(r"http://\S+", server.stdout.readline())
            assert address, f"{command} printed no address."
            print(f"{command} serves a race and its {check(address[0])} static files.")
        finally:
            server.terminate()
            # Its workers hold the same pipe, so this waits for them too.
            server.communicate()
            watchdog.cancel()
    assert server.returncode == 0, f"{command} stopped with status {server.returncode}."


if __name__ == "__main__":
    main(sys.argv[1])
