"""Firefox and WebKit as Debian packages them, which Playwright cannot drive. Each speaks a kind of WebDriver."""

import base64
import itertools
import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx
from websockets.sync.client import connect

from tests.support.needs import need
from tests.support.server import free_port

PATIENCE = 30
# Wherever Firefox would call home, it gets a proxy that is not there. Loopback is never proxied.
FIREFOX_PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.trr.mode": 5,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}
CENTRE = """(selector, words) => {
  const part = [...document.querySelectorAll(selector)].find((one) => one.textContent.includes(words));
  if (!part || part.ariaDisabled === "true" || document.readyState !== "complete") return null;
  part.scrollIntoView({ block: "center" });
  const box = part.getBoundingClientRect(), x = Math.round(box.x + box.width / 2), y = Math.round(box.y + box.height / 2);
  return part.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
}"""
SEEN = """(selector, words) => [...document.querySelectorAll(selector)]
  .some((one) => one.getClientRects().length && one.textContent.includes(words))"""
# WebKit's driver has no log, so each page keeps its own.
NOTE_ERRORS = """if (!window.noteErrorsOf) {
  const note = (error) => (sessionStorage.errors = `${sessionStorage.errors ?? ""}${error}\\n`);
  window.noteErrorsOf = (view) => {
    view.addEventListener("error", ({ message }) => note(message));
    view.addEventListener("unhandledrejection", ({ reason }) => note(reason));
    view.addEventListener("securitypolicyviolation", ({ violatedDirective }) => note(violatedDirective));
  };
  noteErrorsOf(window);
}"""
# Nor can it listen before a page's scripts start. A window that the page opens can be listened to from the first.
LOAD_A_TWIN = """() => {
  const twin = open(location.href);
  noteErrorsOf(twin);
  twin.addEventListener("load", () => ((window.twinLoaded = true), twin.close()));
}"""
NOTED_ERRORS = "() => (sessionStorage.errors ?? '').split('\\n').filter(Boolean)"


class DriverError(Exception):
    pass


def until(attempt, what):
    """The first true answer. An error counts as false, since a browser may be starting or between pages."""
    deadline, last = time.monotonic() + PATIENCE, None
    while time.monotonic() < deadline:
        try:
            if last := attempt():
                return last
        except (DriverError, OSError, httpx.TransportError) as error:
            last = error
        time.sleep(0.1)
    raise AssertionError(f"Gave up waiting for {what}: {last!r}")


@contextmanager
def running(command, folder):
    """A program with a home of its own, which ends with all that it has started. Yields its log."""
    folder.mkdir(exist_ok=True)
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1"}
    env |= {"TMPDIR": str(folder), "MOZ_CRASHREPORTER_DISABLE": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with (log := folder / "output.log").open("w") as output:
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output, start_new_session=True)
    try:
        yield log
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait(PATIENCE)


class Page:
    """What a person does. An engine adds `goto`, `evaluate`, `perform` and `picture`."""

    def run(self, function, *arguments):
        call = f"JSON.stringify(({function})(...{json.dumps(arguments)}) ?? null)"
        return json.loads(self.evaluate(call))

    def wait(self, function, *arguments):
        return until(lambda: self.run(function, *arguments), f"{arguments} in {function}")

    def see(self, selector, words=""):
        self.wait(SEEN, selector, words)

    def shows(self, selector):
        return self.run(SEEN, selector, "")

    def tap(self, selector, words=""):
        steps = [{"type": "pointerMove", **self.wait(CENTRE, selector, words)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.perform({"type": "pointer", "id": "mouse", "actions": steps})

    def type(self, selector, text):
        self.tap(selector)
        self.keys([(kind, key) for key in text for kind in ("keyDown", "keyUp")])

    def keys(self, strokes):
        steps = [{"type": kind, "value": key} for kind, key in strokes]
        self.perform({"type": "key", "id": "keyboard", "actions": steps})

    def paste(self):
        """What the clipboard holds, found by pressing Ctrl+V in a box."""
        control = "\ue009"
        self.run(
            "() => void document.body.insertAdjacentHTML('afterbegin', '<textarea id=pasted></textarea>')"
        )
        self.tap("#pasted")
        self.keys([("keyDown", control), ("keyDown", "v"), ("keyUp", "v"), ("keyUp", control)])
        text = self.wait("() => document.getElementById('pasted').value")
        self.run("() => document.getElementById('pasted').remove()")
        return text

    def look(self, name):
        """Checks that the page fits its window, and keeps its picture if asked to."""
        if folder := os.environ.get("SCREENSHOTS"):
            Path(folder).mkdir(parents=True, exist_ok=True)
            (Path(folder) / f"{type(self).__name__}-{name}.png").write_bytes(base64.b64decode(self.picture()))
        assert self.run("() => document.documentElement.scrollWidth <= innerWidth"), (
            f"{name} scrolls sideways"
        )


class Firefox(ExitStack):
    """One process, by WebDriver BiDi. Each page has cookies of its own."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.numbers, self.logged = folder, itertools.count(), []

    def start(self):
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        need(program, "Firefox: install firefox-esr")
        port, nowhere = free_port(), free_port()
        preferences = FIREFOX_PREFERENCES | {
            f"network.proxy.{kind}_port": nowhere for kind in ("http", "ssl")
        }
        lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
        (self.folder / "user.js").write_text("".join(lines))
        options = ["--headless", "--no-remote", "--profile", self.folder, f"--remote-debugging-port={port}"]
        log = self.enter_context(running([program, *options], self.folder))
        until(lambda: "WebDriver BiDi listening" in log.read_text(), "Firefox")
        self.socket = self.enter_context(connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None))
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(2 * PATIENCE))).get("id") != number:
            self.logged.append(answer["params"])
        if answer["type"] == "error":
            raise DriverError(answer["message"])
        return answer["result"]

    def page(self, size):
        person = self.send("browser.createUserContext")["userContext"]
        context = self.send("browsingContext.create", type="window", userContext=person)["context"]
        self.send("browsingContext.setViewport", context=context, viewport=size)
        return FirefoxPage(self, context)

    def errors(self):
        self.send("session.status")  # Reads whatever has been logged since the last command.
        return [entry["text"] for entry in self.logged if entry["level"] == "error"]


class FirefoxPage(Page):
    def __init__(self, firefox, context):
        self.send, self.context = firefox.send, context

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        target = {"context": self.context}
        answer = self.send("script.evaluate", expression=expression, target=target, awaitPromise=False)
        if answer["type"] == "exception":
            raise DriverError(answer["exceptionDetails"]["text"])
        return answer["result"]["value"]

    def perform(self, source):
        self.send("input.performActions", context=self.context, actions=[source])

    def picture(self):
        return self.send("browsingContext.captureScreenshot", context=self.context, origin="document")["data"]


class WebKit(ExitStack):
    """WebKitGTK, by classic WebDriver. A driver has one set of cookies, so each page gets a driver and a display."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.pages = folder, []

    def start(self):
        programs = map(shutil.which, ("WebKitWebDriver", "xvfb-run", "xauth"))
        need(all(programs), "WebKit: install webkit2gtk-driver, xvfb and xauth")

    def page(self, size):
        port = free_port()
        command = ["xvfb-run", "-a", "-s", "-screen 0 1400x1000x24", "WebKitWebDriver", f"--port={port}"]
        self.enter_context(running(command, self.folder / str(port)))
        http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=2 * PATIENCE, trust_env=False)
        until(lambda: http.get("/status"), "WebKit")
        self.pages.append(WebKitPage(self.enter_context(closing(http)), size))
        return self.pages[-1]

    def errors(self):
        return [error for page in self.pages for error in page.run(NOTED_ERRORS)]


class WebKitPage(Page):
    def __init__(self, http, size):
        self.http, self.session = http, ""
        options = {"args": ["--automation", "--javascript-can-open-windows-automatically=true"]}
        wanted = {"alwaysMatch": {"webkitgtk:browserOptions": options}}
        self.session = "/" + self.send("", {"capabilities": wanted})["sessionId"]
        self.send("/window/rect", size)  # Its toolbar keeps it about 450 px wide at least.

    def send(self, path, body=None):
        answer = self.http.request(
            "GET" if body is None else "POST", f"/session{self.session}{path}", json=body
        )
        if answer.is_error:
            raise DriverError(answer.text)
        return answer.json()["value"]

    def goto(self, url):
        self.send("/url", {"url": url})
        self.run(LOAD_A_TWIN)
        self.wait("() => window.twinLoaded")

    def evaluate(self, expression):
        return self.send("/execute/sync", {"script": f"{NOTE_ERRORS} return {expression}", "args": []})

    def perform(self, source):
        self.send("/actions", {"actions": [source]})

    def picture(self):
        return self.send("/screenshot")
