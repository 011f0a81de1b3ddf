import pytest

from live import access
from live.models import Game
from live.realtime import frames
from live.selectors.rooms import starters
from live.services import play
from races.services import quick
from races.systems import RACING_SYSTEMS
from tests.support.games import Hosted, named

pytestmark = pytest.mark.django_db
FORM = {"system": "race-day", "dice": "sealed"}


def test_posts_are_drawn_by_lot_unless_the_host_sets_them(client):
    names = [entry["name"] for entry in named(20)]
    for as_typed in ({}, {"as_typed": "on"}):
        client.post("/quick/", FORM | as_typed | {"names": "\n".join(names)})
        drawn = [entry["name"] for entry in Game.objects.latest("created_at").entries]
        assert sorted(drawn) == sorted(names)
        assert (drawn == names) == bool(as_typed)


@pytest.mark.parametrize(
    ("names", "cause"),
    [("Solo", "this one has 1"), ("A\nB\na", "entered twice"), ("A,,B", "cannot be empty")],
)
def test_a_refused_list_is_kept_with_its_cause(client, names, cause):
    page = client.post("/quick/", FORM | {"names": names})
    assert page.status_code == 422
    assert cause in page.text
    assert names in page.text
    assert not Game.objects.exists()


@pytest.mark.parametrize("system", RACING_SYSTEMS)
def test_a_sample_race_is_one_click(client, system):
    page = client.post("/quick/sample/", {"system": system}, follow=True)
    assert page.text.count('class="lane ') == 6
    assert 'id="go"' in page.text


def test_the_field_is_fixed_once_a_die_has_been_seen(client):
    page = client.post("/quick/sample/")
    race = Hosted(Game.objects.get()).advance().undo()
    refused = client.post(
        f"{page.url}field/scratch/", {"version": race.game.version, "post": 1}, headers={"HX-Request": "true"}
    )
    assert "its runners are fixed" in refused.text
    assert len(race.view.runners) == 6


def test_a_ten_runner_snapshot_is_small():
    race = Hosted.new(entries=named(10)).finish()
    assert len(frames.board_html(race.view).encode()) < 8000


def test_a_name_in_the_standings_stays_text(client, db):
    race = Hosted.new(entries=[{"name": "{post} <b>&"}, {"name": "{{ name }}"}]).advance()
    board = client.get(f"{race.view.url}board/").text
    assert "</b> {post} &lt;b&gt;&amp;</button>" in board
    assert "</b> {{ name }}</button>" in board


def test_a_game_that_was_read_before_a_scratch_is_not_paired_with_the_new_seats():
    race = Hosted.new("flat", named(3, str=9, int=9, agi=9), sealed=False)
    before, third = Game.objects.get(), race.rider(3)
    quick.scratch(game=race.game, actor=race.actor, version=1, post=1)
    assert (access.seats_of(before, third), access.is_admitted(before, third)) == ([], True)
    assert len(play.preview(game=before, actor=race.actor, version=1, dice="1 2", speakers={})) == 2
    assert [(entry["name"], seat.post) for entry, seat in starters(before)] == [
        ("Runner 2", 1),
        ("Runner 3", 2),
    ]
    assert access.seats_of(before, third) == [2]
