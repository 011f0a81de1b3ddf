"""The grid of a quick race: looks, and rolling up figures."""

import pytest

from live.services import games
from tests.support.forms import Page, form_at
from tests.support.games import Hosted, named

pytestmark = pytest.mark.django_db
TYPICAL = {"str": 10, "int": 10, "agi": 10, "horsemanship": 1}


@pytest.fixture
def race(client):
    race = Hosted.new("flat", named(3, **TYPICAL), sealed=False)
    client.get(f"{race.view.url}enter/?key={race.actor.tokens[0]}")
    return race


def grid(client, race):
    return form_at(client, f"{race.view.url}field/", "form-0-name")


def test_species_coat_and_rider_follow_a_runner_to_a_new_post_and_into_a_rerun(client, race):
    plain = race.view.runners[1].look
    grid(client, race).send(
        client, form__0__shape="dragon", form__0__rider="Wren", form__0__post="9", form__2__coat="gold"
    )
    client.post(f"{race.view.url}field/add/", {"version": race.view.version, "name": "Late"})
    untouched, golden, dragon, _ = (runner.look for runner in race.view.runners)
    assert untouched == plain
    assert (golden["shape"], golden["coat"]) == ("horse", "gold")
    assert (dragon["shape"], dragon["rider"], dragon["coat"] in ("green", "red", "blue", "gold")) == (
        "dragon",
        "Wren",
        True,
    )
    assert grid(client, race).values["form-2-shape"] == "dragon"

    for post in range(1, 5):
        race.pull_up(post)
    assert games.run_again(game_id=race.game.id, actor=race.actor).looks == race.game.looks


def test_a_look_can_be_cleared_and_a_bad_one_is_refused(client, race):
    grid(client, race).send(client, form__0__shape="wolf", form__0__rider="Wren")
    grid(client, race).send(client, form__0__shape="", form__0__rider="")
    assert (race.view.runners[0].look["shape"], "rider" in race.view.runners[0].look) == ("horse", False)
    assert grid(client, race).send(client, form__0__coat='x" onload="').status_code == 422
    assert "control character" in grid(client, race).send(client, form__0__rider="a\x07b").text


def test_rolling_up_spares_what_was_typed_and_rolls_the_rest_again(client, race):
    def pressed(form, **changes):
        return next(
            form
            for form in Page(form.send(client, do="roll-up", **changes)).forms
            if "form-0-name" in form.values
        )

    def figures(form, row):
        return tuple(form.values[f"form-{row}-{key}"] for key in TYPICAL)

    forms = [pressed(grid(client, race), form__0__str="99", form__0__agi="")]
    for _ in range(3):
        forms.append(pressed(forms[-1], form__1__int="77"))
    assert len({figures(form, 0) for form in forms}) == len({figures(form, 1) for form in forms[1:]}) == 1
    strength, intelligence, agility, _ = figures(forms[0], 0)
    assert (strength, intelligence, 8 <= int(agility) <= 18) == ("99", "10", True)
    assert len({figures(form, 2) for form in forms}) > 2
