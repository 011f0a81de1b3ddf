"""The race's picture, on a clock that the tests move by hand."""

import time
from itertools import combinations

import pytest
from playwright.sync_api import expect

from stables.looks import SHAPES
from tests.browser.steps import more_controls
from tests.support.games import named

HORSE = {"body": 12, "agility": 12, "control": 12, "rider_control": 20, "threat": 3}
LONG = "The Extraordinary Adventures of Sir {}"
LOOK = """async () => {
  const { player } = useModule("game/track"), { race } = player, { front } = race.layout;
  const labels = race.labels.map(({ picture, ...box }) => box), props = race.props.map(({ kind }) => kind);
  return { bodies: race.bodies, labels, props, front, frames: player.frames, photo: Boolean(race.print), own: race.own };
}"""
ARRIVED = """async (version) => useModule("game/scene").latestVersion() >= version"""


class Screen:
    def __init__(self, visitor, server, race, path="", **options):
        self.server, self.race, self.page = server, race, visitor(moving=True, **options)
        self.page.clock.install()
        self.page.goto(race["url"] + path)
        expect(self.page.locator("#connection")).to_contain_text("live")
        self.page.clock.pause_at(time.time() + 2)

    def act(self, *arguments, **body):
        state = self.server.act(self.race, *arguments, **body).raise_for_status().json()
        deadline = time.monotonic() + 15
        while not self.page.evaluate(ARRIVED, state["version"]):
            assert time.monotonic() < deadline
        return state

    def after(self, milliseconds):
        """It draws only the last few frames, which is all that can be seen."""
        self.page.clock.fast_forward(max(milliseconds - 34, 0))
        self.page.clock.run_for(34)
        return self.page.evaluate(LOOK)

    @property
    def round(self):
        return int(self.page.locator("#status").get_attribute("data-round"))


def order(seen):
    return [body["post"] for body in sorted(seen["bodies"], key=lambda body: -body["right"])]


def overlap(one, other):
    return all(
        one[start] < other[end] and other[start] < one[end]
        for start, end in (("left", "right"), ("top", "bottom"))
    )


def test_nothing_tells_of_the_winner_before_the_line(visitor, server, audit):
    race = server.race(dice="typed")
    screen = Screen(visitor, server, race, f"enter/?key={race['rider_tokens'][1]}")
    page = screen.page
    for _ in range(5):
        screen.act(dice=[6, 5, 1])
    assert screen.after(3000)["own"] == [2]
    before = page.locator("#call, #board").all_inner_texts()
    screen.act(dice=[1, 7, 1])
    expect(page.locator("#panel .situation")).to_have_text("You have won!")
    for _ in range(5):
        seen = screen.after(500)
        assert page.locator("#call, #board").all_inner_texts() == before
        assert not any(words in page.locator("body").inner_text() for words in ("won", "inner", "1st"))
        assert "won" not in page.locator("#announcer").text_content()
    seen = screen.after(198)  # So that a frame falls in the move's last 20 ms, when the photo is taken.
    assert (order(seen), seen["bodies"][1]["right"], seen["photo"]) == ([2, 1, 3], seen["front"], True)
    screen.after(100)
    expect(page.locator(".circle h2")).to_have_text("Quiet Thunder")
    expect(page.locator("#panel .situation")).to_be_visible()
    expect(page.locator("#podium")).to_have_css("opacity", "0")
    screen.after(2000)
    expect(page.locator("#podium")).to_have_css("opacity", "1")
    expect(page.locator("#podium li p")).to_have_text(
        [
            "Quiet Thunder 1st · 10 evening points",
            "Ember Lane 2nd · 6 evening points",
            "Salt Marsh 3rd · 4 evening points",
        ]
    )
    page.clock.resume()
    audit(page)


@pytest.mark.parametrize(
    ("system", "size", "width", "path"),
    [
        ("race-day", 20, 360, ""),
        ("race-day", 2, 360, ""),
        ("flat", 6, 1366, ""),
        ("hazard", 6, 360, ""),
        ("hazard", 20, 1920, "screen/"),
        ("race-day", 13, 1920, "overlay/"),
    ],
)
def test_each_move_ends_in_the_standings_order_and_no_name_is_covered(
    visitor, server, system, size, width, path
):
    figures = {"flat": {"str": 10, "int": 20, "agi": 20}, "hazard": HORSE}.get(system, {})
    options = {"flat": {"jumps": [None, 15, None, 10]}, "hazard": {"checkpoints": size}}.get(system, {})
    entries = [{"name": LONG.format(post), **figures} for post in range(1, size + 1)]
    race = server.race(system=system, entries=entries, options=options)
    screen = Screen(
        visitor,
        server,
        race,
        path,
        viewport={"width": width, "height": {360: 740, 1366: 768, 1920: 1080}[width]},
    )
    seen = screen.after(100)
    assert len({label["words"] for label in seen["labels"]}) == size
    for _ in range(4):
        state = screen.act()
        if state["finished"]:
            break
        for step in (*[450] * 6, 250):
            seen = screen.after(step)
            assert not any(overlap(*pair) for pair in combinations(seen["labels"], 2))
            assert not any(overlap(label, body) for label in seen["labels"] for body in seen["bodies"])
        assert screen.round == state["round"]
        seen = screen.after(5000)
        assert len(seen["labels"]) == size
        running = [
            (position, body["right"])
            for position, body in zip(state["positions"], seen["bodies"], strict=True)
            if position
        ]
        for (one, nose), (other, other_nose) in combinations(running, 2):
            if max(nose, other_nose) > 0:
                assert ((one < other), (one == other)) == ((nose > other_nose), (nose == other_nose))


def test_a_quick_host_is_never_held_up_and_the_words_are_one_round_behind(visitor, server):
    race = server.race()
    screen = Screen(
        visitor, server, race, f"enter/?key={race['host_token']}", viewport={"width": 1366, "height": 768}
    )
    for number in range(1, 5):
        state = screen.act()
        expect(screen.page.locator("#panel")).to_have_attribute("data-version", str(state["version"]))
        assert screen.round == number - 1
    screen.page.mouse.wheel(0, 2000)
    expect(screen.page.locator("#go")).to_be_in_viewport(ratio=1)
    screen.page.set_viewport_size({"width": 360, "height": 640})
    expect(screen.page.locator("#go")).to_be_in_viewport(ratio=1)


def test_a_late_joiner_an_undo_and_a_correction_land_on_the_right_picture(visitor, server):
    race = server.race(dice="typed")
    early = Screen(visitor, server, race)
    early.act(dice=[1, 5, 3])
    early.act(dice=[10, 1, 1])
    late = Screen(visitor, server, race)
    assert order(late.after(50)) == [1, 2, 3]
    early.act("undo")  # In the middle of its move.
    assert (order(early.after(50)), early.round) == ([2, 3, 1], 1)
    early.act("correct", index=2, face=9)
    assert order(early.after(50)) == [3, 2, 1]
    early.act("undo")
    assert (early.after(50)["props"], early.round) == ([], 0)


def test_a_runner_far_behind_is_named_at_the_edge(visitor, server):
    race = server.race(
        entries=[{"name": "Ash", "bonus": 500}, {"name": "Elm", "bonus": 499}, {"name": "Oak"}]
    )
    screen = Screen(visitor, server, race)
    screen.act()
    seen = screen.after(3000)
    assert [body["right"] > 0 for body in seen["bodies"]] == [True, True, False]
    assert seen["labels"][2]["left"] < 20


def test_a_hazard_is_named_and_drawn_and_a_faller_falls(visitor, server):
    track = [{"kind": "Beasts", "saves": ["control"], "examples": ["a pack of <i>wolves</i>"]}] * 2
    race = server.race(
        system="hazard", dice="typed", entries=named(2, **HORSE), options={"track": track, "checkpoints": 9}
    )
    screen = Screen(visitor, server, race)
    screen.act(dice=[10, 5])
    screen.after(3000)
    screen.act(dice=[4, 1, 3])
    assert "hazard" in screen.after(300)["props"]
    expect(screen.page.locator(".met")).to_have_text("A pack of <i>wolves</i>!")
    expect(screen.page.locator(".met img")).to_have_js_property("naturalWidth", 400)
    assert "wolves.svg" in screen.page.locator(".met img").get_attribute("src")

    race = server.race(
        system="flat", dice="typed", entries=named(2, str=9, int=9, agi=9), options={"jumps": [None, 10]}
    )
    screen = Screen(visitor, server, race)
    screen.act(dice=[1, 1, 1, 1])
    ground = screen.after(3000)["bodies"][0]["top"]
    screen.act(dice=[1, 1, 1, 1, 9, 9, 1, 1])
    assert screen.after(1050)["bodies"][0]["top"] < ground - 20
    assert [body["right"] > 0 for body in screen.after(4000)["bodies"]] == [True, False]


def test_a_hidden_tab_draws_nothing_and_keeps_up(visitor, server):
    screen = Screen(visitor, server, server.race())
    screen.page.evaluate(
        "Object.defineProperty(document, 'hidden', { value: true }); document.dispatchEvent(new Event('visibilitychange'))"
    )
    frames = screen.after(100)["frames"]
    screen.act()
    assert (screen.round, screen.after(1000)["frames"]) == (1, frames)


def test_every_mount_is_drawn_in_every_setting_and_sound_waits_to_be_asked_for(visitor, server, look):
    host = visitor("/", moving=True)
    expect(host.locator(".track canvas")).not_to_have_attribute("width", "300")
    host.get_by_role("button", name="Open a room for players").click()
    for shape in SHAPES:
        form = {"name": shape.capitalize(), "shape": shape, "csrfmiddlewaretoken": "x" * 32}
        server.http.post(f"{host.url}join/", data=form, headers={"Cookie": f"csrftoken={'x' * 32}"})
    server.http.cookies.clear()
    expect(host.locator(".lane")).to_have_count(len(SHAPES))
    more_controls(host).get_by_label("Everyone rolls their own dice").uncheck()
    host.get_by_role("button", name="Roll the break").click()
    expect(host.locator("#status")).to_have_attribute("data-round", "1")
    pictures = set()
    for setting in ("Frontier", "Night forest", "Turf"):
        host.get_by_role("button", name=setting).click()
        expect(host.get_by_role("button", name=setting)).to_have_attribute("aria-pressed", "true")
        look(host, f"scene-{setting}")
        pictures.add(
            host.evaluate(
                "String(document.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data)"
            )
        )
    assert len(pictures) == 3
    sounding = "'exports' in modules.get('scene/sound')"
    assert not host.evaluate(sounding)
    host.get_by_role("button", name="Sound").click()
    assert host.evaluate(sounding)
    assert visitor(f"{host.url}overlay/?sound=on").evaluate(sounding)
