"""A race under house rules: its record, its dice, its words, and its form."""

import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from dice.errors import Refused
from dice.record import replay
from live.engine import systems
from live.models import Game
from live.selectors.history import record_of
from live.services import games, play
from races.models import Course
from races.rules.race_day import CALLS, usual_calls
from tests.support.forms import form_at
from tests.support.games import Hosted, named, played
from tests.support.manual import blocks

RIDER = {"str": 10, "int": 10, "agi": 10}
SPRINT = {"faces": 20, "calls": ["the Old Mill", "home"]}


def typed(options, runners=2):
    return Hosted.new(entries=named(runners), options=options, sealed=False)


def test_the_die_and_the_calls_decide_the_race_and_its_run_off():
    end = played("race-day", named(2), [20, 11, 3, 12, 17, 18], options=SPRINT | {"ties": "run-off"})
    assert (end.finished, end.round, end.scores, end.positions) == (True, 3, (23, 23), (2, 1))


def test_level_riders_each_get_the_better_places_points_and_a_match_ignores_them():
    options = {"rounds": 1, "points": [10, 6, 3, 1]}
    dice = [9, 9, 5, 5, 5, 5, 2, 2, 1, 1]
    assert played("flat", named(5, **RIDER), dice, options=options).scores == (10, 6, 6, 1, 0)
    assert played("flat", named(2, **RIDER), dice[:4], options=options).scores == (1, 0)


@pytest.mark.parametrize(
    ("system", "options", "cause"),
    [
        ("race-day", {"faces": 1}, "faces should be greater than or equal to 2"),
        ("race-day", {"faces": 101}, "faces should be less than or equal to 100"),
        ("race-day", {"calls": []}, "calls should have at least 1"),
        ("race-day", {"calls": ["lap"] * 21}, "calls should have at most 20"),
        ("race-day", {"calls": ["lap", " "]}, "calls 2 cannot be empty"),
        ("flat", {"points": [1, 2]}, "points cannot give a place more than the one before it"),
        ("flat", {"points": [101]}, "points 1 should be less than or equal to 100"),
        ("flat", {"points": []}, "points should have at least 1"),
    ],
)
def test_a_rule_out_of_range_is_refused_with_its_cause(system, options, cause):
    with pytest.raises(Refused, match=cause):
        played(system, named(3, **(RIDER if system == "flat" else {})), [], options=options)


def test_a_standard_games_record_names_no_house_rule(db):
    hosted = Hosted.new(options={"faces": 10, "calls": list(CALLS)})
    assert record_of(game=hosted.game, actor=hosted.actor)["options"] == {
        "class": "open",
        "ties": "dead-heat",
    }


@pytest.mark.parametrize(("faces", "calls"), [(2, 1), (20, 4), (100, 20)])
def test_a_sealed_race_replays_by_command_with_its_seal(db, tmp_path, faces, calls):
    hosted = Hosted.new(entries=named(20, bonus=-100), options={"faces": faces, "calls": usual_calls(calls)})
    record = record_of(game=hosted.finish().game, actor=hosted.actor)
    assert (record["format"], len(record["dice"])) == (1, 20 * calls)
    assert faces // 2 < max(record["dice"]) <= faces
    (path := tmp_path / "race.json").write_text(json.dumps(record))
    call_command("replay", path, "--json", stdout=(out := StringIO()))
    summary = json.loads(out.getvalue())
    assert (summary["seal"], summary["scores"]) == ("verified", hosted.state["scores"])


@pytest.mark.parametrize("count", range(1, 21))
def test_a_race_of_any_length_has_a_name_for_each_call_and_ends_at_the_wire(count):
    assert (len(set(usual_calls(count))), usual_calls(count)[-1]) == (count, "at the wire")
    assert usual_calls(6) == list(CALLS)


@pytest.mark.parametrize(
    ("text", "scores"), [("00 7", [100, 7]), ("0, 7 = 107", [100, 7]), ("Result: 2d100 (64, 100)", [64, 100])]
)
def test_typed_and_pasted_dice_are_the_races_own(db, text, scores):
    assert typed({"faces": 100}).do(play.advance, dice=text).state["scores"] == scores


@pytest.mark.parametrize(
    ("text", "cause"),
    [("21 3", "d20 cannot show 21"), ("0 3", "d20 cannot show 0"), ("Result: 2d10 (4, 5)", "a d20 is due")],
)
def test_another_die_is_refused(db, text, cause):
    with pytest.raises(Refused, match=cause):
        typed(SPRINT).do(play.advance, dice=text)


@pytest.mark.parametrize(("margin", "easy"), [(8, False), (80, True)])
def test_the_call_judges_a_win_by_the_size_of_the_die(db, margin, easy):
    line = typed({"faces": 100, "calls": ["home"]}).advance(1 + margin, 1).view.line
    assert (f"{margin} points" in line) == easy


def test_every_page_of_a_race_uses_its_rules_and_keeps_their_names_as_text(db, client):
    hosted = typed({"faces": 20, "calls": ["the <b>Old</b> {Mill}'s", "home"]}).advance(20, 11)
    view = hosted.view
    assert view.system.next_step(view) == "Roll home"
    assert view.system.workings(view.setup, view.standing, 1) == ["bonus 0 + 20 (d20) = 20"]
    assert "The <b>Old</b> {Mill}'s: Runner 1 leads" in view.system.describe(view)
    for path in ("", "chart/", "replay/"):
        page = client.get(view.url + path).text
        assert "a d20 instead of a d10; 2 calls instead of 6; its own names for the calls." in page
        assert "<b>Old</b>" not in page
    assert "the &lt;b&gt;Old&lt;/b&gt; {Mill}&#x27;s, 1 of 2" in client.get(view.url).text
    assert "House rules:" not in client.get(typed({}).view.url).text


def test_the_manuals_record_ends_as_told():
    assert replay(json.loads(blocks("house-rules.md", "json")[0]), systems.rulebook()).standing.scores == (
        23,
        25,
    )


def test_running_again_keeps_the_rules(db):
    hosted = Hosted.new(options=SPRINT).finish()
    assert games.run_again(game_id=hosted.game.id, actor=hosted.actor).options.items() >= SPRINT.items()


@pytest.fixture
def conditions(db, client):
    """A quick race's form, as its host has it, and the race."""
    client.post(reverse("quick-race"), {"names": "Ash\nElm", "system": "race-day", "dice": "sealed"})
    game = Game.objects.get()
    return form_at(client, reverse("quick-field", args=[game.id]), "faces"), game


def test_a_call_left_empty_takes_its_usual_name(client, conditions):
    form, game = conditions
    assert form.send(client, faces=6, calls=3, calls__2="Devil's Elbow", calls__9="unused").status_code == 302
    game.refresh_from_db()
    assert game.options["faces"] == 6
    assert game.options["calls"] == ["out of the gate", "Devil's Elbow", "at the wire"]


def test_a_refused_form_opens_the_fold_and_keeps_what_was_typed(client, conditions):
    page = conditions[0].send(client, calls=21, calls__2="the ford")
    assert page.status_code == 422
    for part in ("A race has from 1 to 20 calls.", 'value="the ford"', "}' open>"):
        assert part in page.text


def test_a_set_of_rules_is_kept_by_name_apart_from_a_course(db, client):
    url, values = reverse("designer", args=["flat"]), {"rounds": 2, "points": "5 3 1", "design": "save"}
    client.post(url, values | {"course_name": "Ours"})
    client.post(url, values | {"kind": "rules", "rules_name": "Ours"})
    kept = Course.objects.get(kind="rules")
    assert (kept.options, Course.objects.get(kind="course").options["rounds"]) == ({"points": [5, 3, 1]}, 2)
    assert 'value="5, 3, 1"' in client.post(url, {"kind": "rules", "design": "load", "rules": kept.pk}).text
    assert 'value="3, 2, 1"' in client.post(url, values | {"kind": "rules", "design": "standard"}).text
    refused = client.post(url, values | {"kind": "rules", "rules_name": "Odd", "points": "1 2"})
    assert "cannot give a place more" in refused.text
