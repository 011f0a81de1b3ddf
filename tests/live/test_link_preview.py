import os
import re
import shutil
import string
import subprocess
import sys
from html import unescape
from io import BytesIO
from xml.etree.ElementTree import fromstring

import pytest
from django.urls import reverse
from PIL import Image

from busting.call import LINES as POSES
from busting.picture import corral
from live.picture import artwork, drawing, lettering
from live.picture.raster import built_in_font, to_png
from races.systems import RACING_SYSTEMS
from races.systems.picture import FRONT, noses
from stables.looks import COATS, COLOURS, SHAPES, look_for
from tests.support.games import Hosted, named

pytestmark = pytest.mark.django_db

BLANK = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'

BRONC = {"name": "Dust", "rider": "Tex", "strength": 12, "riding": 10}


def tags(client, hosted):
    found = re.findall(r'<meta \w+="([\w:]+)" content="([^"]*)">', client.get(hosted.view.url).text)
    return {name: unescape(content) for name, content in found}


def fetch(client, hosted, **headers):
    return client.get(reverse("picture", args=[hosted.game.id]), headers=headers)


def colours(response):
    image = Image.open(BytesIO(response.content)).convert("RGB")
    assert image.size == (1200, 630)
    return {"#" + bytes(colour).hex() for _, colour in image.crop((0, 160, 1200, 520)).getcolors(10**6)}


def texts(svg):
    return [text.text for text in fromstring(svg).findall(".//{*}text")]


def leaders(*names):
    entries = [{"name": name} for name in names]
    return drawing.svg(Hosted.new(entries=entries, sealed=False).advance(9, 5, 1).view)


def test_a_link_unfurls_with_the_field_and_then_the_result(client, settings):
    settings.PUBLIC_URL = "https://races.example"
    race = Hosted.new(entries=[{"name": '"><b>Ember'}, {"name": "疾風"}], sealed=False)
    before = tags(client, race)
    assert before["og:description"] == 'Race Day, 2 runners: "><b>Ember and 疾風.'
    assert before["og:url"] == f"https://races.example{race.view.url}"
    for _ in range(6):
        race.advance(1, 2)
    after = tags(client, race)
    assert after["twitter:description"].startswith('Won by 疾風, from "><b>Ember.')
    assert after["og:image"].startswith(f"{before['og:url']}picture.png")
    assert after["og:image"] != before["og:image"]


@pytest.mark.parametrize("key", RACING_SYSTEMS)
def test_the_picture_shows_each_runner_in_its_cloth(client, key):
    race = Hosted.new(key, named(4, **RACING_SYSTEMS[key].typical)).advance()
    assert {"#1d52c4", "#ffe135"} <= colours(fetch(client, race))


def test_the_leader_is_in_front_and_the_rest_are_in_order():
    race = Hosted.new(sealed=False)
    for _ in range(5):
        race.advance(1, 10, 9)
    third, first, second = noses(race.view.standing, 200)
    assert 200 < third < second < first == FRONT


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_is_drawn_with_nothing_left_to_a_stylesheet(shape):
    race = Hosted.new().advance().pull_up(1)
    race.game.looks = [look | {"shape": shape} for look in race.game.looks]
    race.game.save()
    assert not re.search(r'var\(|calc\(|color-mix|light-dark|=""', drawing.svg(race.view))


def test_every_coat_silk_and_cloth_is_found_in_the_stylesheet():
    wanted = {f".coat-{coat}": {"coat", "points"} for coat in COATS}
    wanted |= {f".{part}-{colour}": {part} for part in ("silk", "trim", "cap") for colour in COLOURS}
    wanted |= {f".cloth-{post}": {"cloth", "numeral"} for post in range(1, 21)}
    assert [selector for selector, names in wanted.items() if names - set(artwork.variables(selector))] == []


def test_each_runner_has_its_own_coat_and_silks(client):
    race = Hosted.new(entries=named(2))
    looks = [{"coat": "bay", "silk": "royal"}, {"coat": "palomino", "silk": "pink"}]
    race.game.looks = [look_for("Ember") | {"pattern": "plain"} | look for look in looks]
    race.game.save()
    assert {"#a3582b", "#1f4fd0", "#dfae5c", "#f59ab8"} <= colours(fetch(client, race))


def test_every_pose_of_a_bronc_is_its_own_drawing():
    scenes = [corral(look_for("Dust"), pose.replace(" ", "-"), tack=True) for pose in POSES]
    assert not any(re.search(r"var\(|calc\(|light-dark|\ddeg|%[,)]|[XY]\(", scene) for scene in scenes)
    small = '<svg xmlns="http://www.w3.org/2000/svg" width="240" height="104" viewBox="0 0 1200 520">{}</svg>'
    assert len({to_png(small.format(scene)) for scene in scenes}) == len(POSES)


def test_a_ride_unfurls_without_telling_the_strength(client):
    weak, strong = (Hosted.new("busting", [BRONC | {"strength": strength}]) for strength in (6, 25))
    assert tags(client, weak)["og:description"] == "Tex is about to ride Dust."
    assert "#ecd3a0" in colours(fetch(client, weak))
    assert fetch(client, weak).content == fetch(client, strong).content


def test_a_name_stays_text_and_is_cut_to_fit():
    shown = texts(leaders("var(--coat)", "O’Malley & <Son>", "W" * 80))
    assert {"var(--coat)", "O'Malley & <Son>"} <= set(shown)
    assert re.fullmatch(r"W{8,20}\.\.\.", shown[-1])


@pytest.mark.parametrize("name", ["a\u0378b", "a\uffffb", "\U0010fffd"])
def test_a_name_that_no_font_can_spell_gives_way_to_a_place(name):
    svg = leaders(name, "Ember", "Salt")
    assert "First" in texts(svg)
    assert to_png(svg).startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["Étoile", "Буран", "Άνεμος", "الريح", "רוח", "ม้าเร็ว", "क्षत्रिय", "疾風"])
def test_a_name_is_spelt_in_any_script_that_the_machine_has_a_font_for(name):
    if not shutil.which("fc-list") or not subprocess.check_output(["fc-list", f":charset={ord(name[0]):x}"]):
        pytest.skip("fontconfig knows no font for this script")
    assert name in texts(leaders(name, "Ember", "Salt"))
    assert 250 < sum(map(lettering.width, lettering.runs(lettering.shortened(name * 40, 300)))) <= 300


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        ("Tex rode क्षत्रिय घोड़ा.", ["Tex rode ", "क्षत्रिय घोड़ा", "."]),
        ("רוח 2, סערה threw Étoile", ["רוח 2, סערה ", "threw Étoile"]),
    ],
)
def test_each_script_in_a_line_is_set_by_itself(words, parts):
    assert [run.text for run in lettering.runs(words)] == parts


@pytest.mark.skipif(sys.platform != "linux", reason="only fontconfig can hide the machine's fonts")
def test_with_no_fonts_and_no_django_ascii_is_still_drawn(tmp_path):
    (fonts := tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    script = """
import sys
from live.picture.lettering import can_spell
from live.picture.raster import to_png
assert can_spell("Ember") and not can_spell("Буран") and "django" not in sys.modules
sys.stdout.buffer.write(to_png(sys.stdin.read()))
"""
    svg = leaders("Ember", "Salt", "Tom")
    environment = os.environ | {"FONTCONFIG_FILE": str(fonts)}
    drawn = subprocess.check_output([sys.executable, "-c", script], input=svg.encode(), env=environment)
    name = Image.open(BytesIO(drawn)).convert("RGB").crop((94, 570, 190, 614))
    assert (0xF8, 0xF1, 0xDC) in {colour for _, colour in name.getcolors(10**6)}


def test_the_font_has_all_of_ascii():
    def shape(character):
        return bytes(built_in_font(34).getmask(character))

    assert shape("疾") not in map(shape, string.ascii_letters + string.digits + string.punctuation)


def test_a_void_race_claims_no_winner(client, guild):
    race = guild.run(guild.horses(2))
    won = fetch(client, race).content
    guild.void(race)
    assert fetch(client, race).content != won
    assert tags(client, guild.hosted(race))["og:description"].startswith(
        "Declared void. Race Day, 2 runners:"
    )


def test_a_picture_that_the_caller_has_is_not_drawn_again(client, monkeypatch):
    drawn = []
    monkeypatch.setattr(drawing, "svg", lambda view: drawn.append(view) or BLANK)
    race = Hosted.new()
    etag = fetch(client, race)["ETag"]
    assert fetch(client, race, if_none_match=etag).status_code == 304
    assert fetch(client, race.advance(), if_none_match=etag).status_code == 200
    assert len(drawn) == 2
