"""Runners that have no player."""

import random

import pytest

from dice.errors import Refused
from dice.record import replay
from dice.simulation import estimate
from live.engine import systems
from live.selectors.history import record_of
from live.services import corrections, games
from races.services import quick
from tests.support.games import Hosted, named
from tests.support.rooms import Evening

pytestmark = pytest.mark.django_db

FIELDS = {
    "race-day": named(2, bonus=1),
    "flat": named(2, str=10, int=12, agi=10, horsemanship=2, crop=True, spurs=True),
    "hazard": named(2, body=12, agility=12, control=12, rider_control=14, threat=3, injuries=1),
}
AIDS = {"aids": True}


def with_rival(race, difficulty="even", temperament="careful"):
    race.game.refresh_from_db()
    race.game = quick.add_rival(
        game=race.game,
        actor=race.actor,
        version=race.game.version,
        difficulty=difficulty,
        temperament=temperament,
    )
    return race


def choices(race):
    return record_of(game=race.game, actor=race.actor)["choices"]


@pytest.mark.parametrize("system", FIELDS)
def test_an_easy_rival_wins_clearly_less_than_an_even_one_and_a_hard_one_more(system):
    race = Hosted.new(system, FIELDS[system])
    for difficulty in ("hard", "easy", "even"):
        with_rival(race, difficulty)
    view = race.view
    assert view.setup.entries[4].model_dump(exclude={"name", "injuries"}) == view.setup.entries[0].model_dump(
        exclude={"name", "injuries"}
    )
    (*_, hard, easy, even), _ = estimate(
        view.system.rules, view.setup, view.standing, seconds=60, lot=random.Random(1)
    )
    assert easy + 0.04 < even < hard - 0.04
    assert race.state["rivals"] == [3, 4, 5]


def test_its_figures_stay_within_the_rules():
    best = named(2, body=20, agility=20, control=20, rider_control=20, threat=20, injuries=2)
    assert (
        with_rival(Hosted.new("hazard", best), "hard").game.entries[2].items()
        >= {"body": 20, "threat": 20, "injuries": 0}.items()
    )
    assert with_rival(Hosted.new(entries=named(2, bonus=-99)), "easy").game.entries[2]["bonus"] == -100


def test_it_chooses_at_once_in_secret_and_its_choices_are_recorded_like_anyones():
    race = with_rival(with_rival(Hosted.new("flat", FIELDS["flat"], options=AIDS), temperament="bold"))
    assert [prompt["post"] for prompt in race.state["awaiting"]] == [1, 2]
    assert choices(race) == []
    race.advance(choices=[1, 0])
    assert choices(race) == [1, 0, 2, 0]
    behind = race.state["positions"][3] != 1
    assert choices(race.advance())[4:] == [0, 0, 2, int(behind)]
    record = record_of(game=race.finish().game, actor=race.actor)
    assert replay(record, systems.rulebook()).standing == race.view.standing


@pytest.mark.parametrize(("temperament", "tiring", "places"), [("careful", "slow", 1), ("bold", "push", 2)])
def test_in_a_hazard_race_it_weighs_the_risk_by_its_temperament(temperament, tiring, places):
    def begun(start):
        return with_rival(
            Hosted.new("hazard", FIELDS["hazard"], sealed=False), temperament=temperament
        ).advance(*start)

    assert choices(begun([5, 4, 10]).advance(2, defaults="none")) == [tiring]
    assert choices(begun([10, 9, 4]).advance(5, 5, 20, 6, defaults="none")) == [places]


def test_undo_and_correction_pass_over_choices_that_only_rivals_made():
    race = with_rival(Hosted.new("flat", FIELDS["flat"], options=AIDS, sealed=False), temperament="bold")
    race.pull_up(1).pull_up(2).advance(1, 1).advance(2, 2)
    _, made = corrections.correct(
        game_id=race.game.id, actor=race.actor, version=race.game.version, die=0, face=9
    )
    assert not made.dropped
    assert race.undo().state["round"] == 1
    assert race.undo().state["round"] == 0


def test_it_is_marked_has_no_link_and_is_still_a_rival_in_a_rerun(client):
    race = with_rival(Hosted.new("flat", FIELDS["flat"], options=AIDS), "hard", "bold")
    client.get(f"{race.view.url}enter/?key={race.actor.tokens[0]}")
    assert "<small>hard, bold rival</small>" in client.get(race.view.url).text
    assert race.game.entries[2]["name"].split()[-1] not in client.get(f"{race.view.url}links/").text
    again = Hosted(games.run_again(game_id=race.finish().game.id, actor=race.actor))
    assert (again.state["rivals"], [prompt["post"] for prompt in again.state["awaiting"]]) == ([3], [1, 2])


def test_it_cannot_join_a_full_or_started_race_or_be_of_an_unknown_kind():
    for race, kind, cause in (
        (Hosted.new(entries=named(20)), "even", "2 to 20 runners"),
        (Hosted.new().advance(), "even", "runners are fixed"),
        (Hosted.new(), "deadly", "easy, even or hard"),
    ):
        with pytest.raises(Refused, match=cause):
            with_rival(race, kind)


def test_a_new_rival_takes_no_name_from_earlier_in_the_evening(monkeypatch):
    monkeypatch.setattr(quick, "every_horse_name", lambda lot: ["Tin Bell", "Salt Tide"])
    night = Evening(names="Oak, Yew")
    with_rival(night.on).finish()
    night.press("next/", system="flat")
    with_rival(night.on)
    assert sorted(night.names) == ["Oak", "Salt Tide", "Yew"]
