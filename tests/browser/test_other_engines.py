"""A whole evening in real Firefox and real WebKit. The other browser tests run in Chromium."""

import pytest

from tests.browser.conftest import DESKTOP, PHONE
from tests.browser.engines import Firefox, WebKit, until
from tests.browser.test_rooms import state_of

COLOUR = "(selector) => getComputedStyle(document.querySelector(selector)).backgroundColor"
PICTURE = """() => {
  const canvas = document.querySelector(".track canvas");
  const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  return { colours: new Set(pixels).size, sum: pixels.reduce((sum, pixel) => sum + pixel, 0) };
}"""
AT_VERSION = "(version) => Number(document.getElementById('panel').dataset.version) >= version"
SLIP_IS_CURRENT = (
    "() => document.getElementById('slip')?.dataset.state === document.getElementById('bets').dataset.state"
)
ADD_MODULE = """(src) =>
  void document.head.append(Object.assign(document.createElement("script"), { type: "module", src }))"""


@pytest.fixture(params=[Firefox, WebKit])
def engine(request, tmp_path):
    with request.param(tmp_path) as engine:
        engine.start()
        yield engine


def test_a_whole_evening(engine, server):
    host, screen = engine.page(DESKTOP), engine.page(DESKTOP)
    phones = {name: engine.page(PHONE) for name in ("Wren", "Jay")}
    wren, jay = phones.values()

    host.goto(server.url)
    host.look("front")
    host.tap("button", "Open a room for players")
    host.tap("#invite button", "Copy the link")
    host.see("#toast", "Copied.")
    link = host.paste()
    room = link.split("/")[-2]
    screen.goto(f"{link}screen/")
    for name, phone in phones.items():
        phone.goto(link)
        phone.type("#joining [name=name]", name)
        phone.tap(".mounts [value=dragon]" if phone is wren else ".mounts [value=wolf]")
        phone.look("joining")
        phone.tap("#joining button", "Join")
        phone.see("#own-runner")
        screen.see("#board", name)
    host.see("#board", "Jay")
    assert host.run(COLOUR, "#go") == "rgb(23, 81, 47)"
    assert screen.run(COLOUR, "html") == "rgb(16, 26, 20)"
    host.look("gate-host")
    screen.look("gate-screen")

    def act(page, selector):
        version = state_of(server, room)["version"]
        page.wait(AT_VERSION, version)
        page.tap(selector)
        page.wait(AT_VERSION, version + 1)

    host.tap("#own button", "Turn betting on")
    wren.see("#win-1")
    wren.wait(SLIP_IS_CURRENT)
    wren.tap("#win-1")
    wren.look("slip")
    wren.tap(".stakes button", "100")
    screen.see("[data-total]", "100 staked by 1")
    assert not screen.shows("#board")
    screen.look("bets-screen")

    act(host, "#go")
    at_the_gate = screen.run(PICTURE)
    for phone in phones.values():
        phone.see(".roll", "Roll d10")
        phone.look("roll")
        act(phone, ".roll")
    screen.see("#status[data-round='1']")
    under_way = screen.run(PICTURE)
    assert under_way["colours"] > 200
    assert under_way["sum"] != at_the_gate["sum"]
    screen.look("running-screen")
    while not state_of(server, room)["finished"]:
        act(host, "#go")
    wren.see("#slip .result")
    screen.see("#podium li")
    screen.wait("() => getComputedStyle(document.getElementById('podium')).opacity === '1'")
    for name, page in {"phone": wren, "host": host, "screen": screen}.items():
        page.look(f"finish-{name}")

    # Over plain http the text is copied at once, or else offered with a button that copies it.
    host.run("() => delete Navigator.prototype.clipboard")
    host.run("() => document.getElementById('toast').replaceChildren()")
    host.tap("#for-chat summary")
    host.tap("#share button", "As text")
    host.see("#toast:not(:empty), #copying")
    if host.shows("#copying"):
        host.tap("#copying button", "Copy")
    host.see("#toast", "Copied.")
    assert host.paste().startswith("Race Day")

    host.tap("#panel button", "Hazard race")
    for page in (host, screen, wren, jay):
        page.see("h1", "Hazard race")
    while (state := state_of(server, room))["round"] < 1:
        awaited = state["entries"][state["awaiting"][0]["post"] - 1] if state["awaiting"] else {}
        act(phones.get(awaited.get("rider", awaited.get("name")), host), "#go, .roll, .option")
    screen.see("#status[data-round='1']")
    jay.look("hazard-phone")
    screen.look("hazard-screen")
    assert engine.errors() == []


def test_a_scripts_error_is_seen(engine, server):
    page = engine.page(DESKTOP)
    page.goto(f"{server.url}/rules/")
    page.run(ADD_MODULE, "/static/js/game/bets.js")  # It cannot start on a page with no betting.
    assert "TypeError" in until(engine.errors, "the error")[0]
