"""What the server tells the scene: gaps, hazards, the podium, and a runner's own picture."""

import re

import pytest
from django.contrib.staticfiles import finders

from clubs.access import Actor
from live.picture.drawing import png, svg
from live.realtime.frames import board_html
from live.selectors.history import record_of
from races.systems import hazards
from stables.pictures import shrink
from stables.services import horses
from tests.support.clubs import picture
from tests.support.games import Hosted, named

pytestmark = pytest.mark.django_db
HORSE = {"body": 12, "agility": 12, "control": 12, "rider_control": 20, "threat": 3}


def gaps(race):
    return {
        int(post): float(gap)
        for post, gap in re.findall(r'data-lane="(\d+)\|([\d.]+)', board_html(race.view))
    }


def test_gaps_are_in_proportion_and_a_run_off_parts_those_who_are_level():
    race = Hosted.new(entries=named(4), options={"ties": "run-off"}, sealed=False).advance(9, 9, 8, 4)
    assert gaps(race) == {1: 0, 2: 0, 3: 0.2, 4: 1}
    for _ in range(5):
        race.advance(1, 1, 1, 1)
    assert gaps(race.advance(2, 7)) == {1: 0.1, 2: 0, 3: 0.2, 4: 1}


def test_every_usual_example_has_a_drawing_of_its_own():
    drawings = [hazards.drawing_of(example) for examples in hazards.EXAMPLES.values() for example in examples]
    assert sorted(drawings) == sorted(hazards.DRAWINGS)
    assert all(
        finders.find(f"art/hazards/{drawing}.svg") for drawing in [*drawings, hazards.drawing_of("A ghost")]
    )


def test_a_hosts_examples_name_the_hazard_and_spend_no_die():
    records = []
    for examples in ({}, {"examples": ["a swarm of bees", "a rockslide"]}):
        track = [{"kind": "Trouble", "saves": ["body"], **examples}] * 2
        race = (
            Hosted.new("hazard", named(2, **HORSE), options={"track": track}, sealed=False)
            .advance(10, 5)
            .advance(3, 4, 2)
        )
        asked = race.view.system.stakes(race.view, race.view.awaiting[0]).partition("!")[0]
        assert asked in (("A swarm of bees", "A rockslide") if examples else ("Trouble",))
        assert f"|{asked}!" in board_html(race.advance(10).view)
        records.append(record_of(game=race.game, actor=race.actor))
    assert records[0]["dice"] == records[1]["dice"]
    assert "examples" not in str(records[0])


def test_the_podium_says_what_each_won_on_the_page_and_in_the_links_picture(guild):
    race = guild.run(guild.horses(5), [1, 1, 3, 4, 5], purse=1000, race_class="equine")
    view = guild.hosted(race).view
    prizes = ["wins 400, bonus +2", "wins 400, bonus +2", "wins 110, bonus +1"]
    for shown in (board_html(view), svg(view)):
        assert re.findall(r"wins \d+, bonus \+\d", shown) == prizes
    guild.void(race)
    assert "bonus" not in board_html(guild.hosted(race).view) + svg(guild.hosted(race).view)


def test_a_private_picture_reaches_a_race_only_if_its_owner_races_as_it(guild, client):
    field = [guild.horse(races_as_picture=True), guild.horse()]
    for horse in field:
        horses.set_picture(actor=Actor(guild.owner), horse_or_rider=horse, webp=shrink(picture()))
    view = guild.hosted(guild.run(field)).view
    assert [client.get(f"{view.url}runner/{post}/picture/").status_code for post in (1, 2, 3)] == [
        200,
        404,
        404,
    ]
    assert client.get(view.url).text.count("/picture/") == 1
    assert svg(view).count("data:image/webp") == 1
    horses.set_picture(actor=Actor(guild.owner), horse_or_rider=field[0], webp=None)
    assert client.get(f"{view.url}runner/1/picture/").status_code == 404
    assert png(view).startswith(b"\x89PNG")


def test_a_sample_race_is_running_when_its_page_opens(client):
    view = client.post("/quick/sample/", follow=True).context["view"]
    assert (view.standing.round, view.pace, bool(view.due_at)) == (1, 5, True)
