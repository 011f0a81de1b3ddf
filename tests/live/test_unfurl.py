import re
import string
from html import unescape
from io import BytesIO

import pytest
from django.template.loader import render_to_string
from django.urls import reverse
from PIL import Image

from busting.call import LINES as POSES
from live import picture
from live.flatten import flatten
from races.systems import RACING_SYSTEMS
from races.systems.picture import WIRE, noses
from stables.looks import SHAPES
from tests.support.games import Hosted, named

pytestmark = pytest.mark.django_db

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
    race = Hosted.new(key, named(4, **RACING_SYSTEMS[key].typical)).finish()
    assert {"#1d52c4", "#ffe135"} <= colours(fetch(client, race))


def test_the_winner_is_at_the_wire_and_the_rest_are_in_order():
    race = Hosted.new(sealed=False)
    for _ in range(6):
        race.advance(1, 10, 9)
    third, first, second = noses(race.view.standing, 200)
    assert 200 < third < second < WIRE <= first


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_is_drawn_with_nothing_left_to_a_stylesheet(shape):
    race = Hosted.new().advance().pull_up(1)
    race.game.looks = [look | {"shape": shape} for look in race.game.looks]
    race.game.save()
    assert not re.search(r'var\(|calc\(|color-mix|light-dark|=""', picture.svg(race.view))


def test_every_pose_of_a_bronc_is_its_own_drawing():
    look = Hosted.new("busting", [BRONC]).view.runners[0].look
    contexts = [
        {"scene": "busting/picture.svg", "look": look, "pose": pose.replace(" ", "-")} for pose in POSES
    ]
    drawn = {flatten(render_to_string("live/picture.svg", each), picture.STYLESHEETS) for each in contexts}
    assert len(drawn) == len(POSES)
    assert not any(re.search(r"var\(|calc\(|light-dark", svg) for svg in drawn)


def test_a_ride_unfurls_without_telling_the_strength(client):
    weak, strong = (Hosted.new("busting", [BRONC | {"strength": strength}]) for strength in (6, 25))
    assert tags(client, weak)["og:description"] == "Tex is about to ride Dust."
    assert "#ecd3a0" in colours(fetch(client, weak))
    assert fetch(client, weak).content == fetch(client, strong).content


def test_a_name_that_the_font_cannot_spell_gives_way_to_a_place():
    names = [{"name": "疾風"}, {"name": "O’Malley & <Son>"}, {"name": "W" * 80}]
    svg = picture.svg(Hosted.new(entries=names, sealed=False).advance(9, 5, 1).view)
    assert svg.isascii()
    assert all(words in svg for words in (">First<", "O'Malley &amp; &lt;Son&gt;", "WW...<"))


def test_the_font_has_all_of_ascii():
    def shape(character):
        return bytes(picture._font().getmask(character))

    assert shape("疾") not in map(shape, string.ascii_letters + string.digits + string.punctuation)


def test_a_void_race_claims_no_winner(client, guild):
    race = guild.run(guild.horses(2))
    won = fetch(client, race).content
    guild.void(race)
    assert fetch(client, race).content != won
    assert tags(client, guild.hosted(race))["og:description"].startswith(
        "Declared void. Race Day, 2 runners:"
    )


def test_a_picture_is_drawn_once_for_each_version(client, monkeypatch):
    drawn = []
    monkeypatch.setattr(picture, "_drawn", lambda view: drawn.append(view.version) or b"png")
    race = Hosted.new()
    etag = fetch(client, race)["ETag"]
    assert fetch(client, race).status_code == 200
    assert fetch(client, race, if_none_match=etag).status_code == 304
    assert fetch(client, race.advance(), if_none_match=etag).status_code == 200
    assert len(drawn) == 2
