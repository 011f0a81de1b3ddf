"""The host's nudge for a stunt."""

from itertools import product

import pytest

from dice.errors import Refused
from dice.record import replay
from live.engine import systems
from live.selectors.history import record_of
from live.services import corrections, play
from tests.support.games import Hosted, named, played

pytestmark = pytest.mark.django_db

RIDERS = named(2, str=2, int=2, agi=2)


def nudge(race, post=1, amount=3, reason="Swings from the rafters"):
    return race.do(play.intervene, kind="nudge", post=post, amount=amount, reason=reason)


def event(after, post, amount):
    return {"round": after, "kind": "nudge", "post": post, "amount": amount, "reason": "A stunt"}


def test_in_race_day_it_goes_on_the_total_at_once_and_everyone_sees_why(client):
    race = nudge(Hosted.new(sealed=False).advance(4, 5, 6), reason=" Leaps <b>the</b> cart ")
    state = race.state
    assert (state["scores"], state["positions"], state["round"]) == ([7, 5, 6], [1, 3, 2], 1)
    assert state["line"] == "Runner 1 gets +3 from the host: Leaps <b>the</b> cart"
    assert state["chances"][0] == max(state["chances"])
    race.advance(1, 1, 1)
    for page in ("dice/", "chart/", "replay/", "runner/1/"):
        assert "Leaps &lt;b&gt;the&lt;/b&gt; cart" in client.get(race.view.url + page).text
    assert "4 + nudge 3 + 1 (d10) = 8" in client.get(f"{race.view.url}runner/1/").text


def test_in_a_flat_race_it_goes_on_the_next_pace_and_not_on_the_jump_or_later_rounds():
    now = played(
        "flat",
        RIDERS,
        [1, 1, 2, 2, 2, 2, 2, 2],
        options={"jumps": [5]},
        events=[event(0, 1, 2), event(0, 1, 1)],
    )
    assert (now.paces[1].total, now.paces[2].total, now.jumps[1].total) == (5, 4, 4)
    now = played("flat", RIDERS, [1, 1, 2, 2] * 2, events=[event(0, 1, 3)])
    assert (now.paces[1].total, now.scores) == (2, (1, 1))


@pytest.mark.parametrize("rounds", [1, 2])
def test_a_matchs_exact_odds_count_a_nudge_that_is_still_to_come(rounds):
    race = nudge(Hosted.new("flat", RIDERS, options={"rounds": rounds}), post=2, amount=-1)
    ends = [
        played("flat", RIDERS, list(dice), options={"rounds": rounds}, events=[event(0, 2, -1)]).positions
        for dice in product((1, 2), repeat=4 * rounds)
    ]
    assert race.state["chances"] == pytest.approx(
        [sum(end[at] == 1 for end in ends) / len(ends) for at in (0, 1)]
    )


def test_it_is_in_the_record_outlasts_a_correction_and_can_be_undone():
    race = nudge(Hosted.new(sealed=False).advance(4, 5, 6), amount=-20).advance(1, 1, 1)
    corrections.correct(game_id=race.game.id, actor=race.actor, version=race.game.version, die=0, face=9)
    assert race.state["scores"] == [-10, 6, 7]
    record = record_of(game=race.game, actor=race.actor)
    assert record["events"] == [event(1, 1, -20) | {"reason": "Swings from the rafters"}]
    assert replay(record, systems.rulebook()).standing == race.view.standing
    assert race.undo().undo().state["scores"] == [9, 5, 6]


def test_a_standing_with_no_nudge_is_stored_as_it_always_was():
    assert "nudges" not in Hosted.new("flat", RIDERS).advance().game.outcome["standing"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"amount": 21}, "amount should be less than or equal to 20"),
        ({"amount": 0}, "would change nothing"),
        ({"amount": None}, "amount is missing"),
        ({"reason": " "}, "reason cannot be empty"),
        ({"reason": "x" * 81}, "the most is 80"),
        ({"post": 3}, "Runner 3 is out"),
    ],
)
def test_a_bad_nudge_is_refused_with_its_cause(given, cause):
    race = Hosted.new().pull_up(3)
    with pytest.raises(Refused, match=cause):
        nudge(race, **given)


def test_there_is_none_in_a_club_a_hazard_race_a_run_off_or_mid_round(guild):
    run_off = Hosted.new(entries=named(2), options={"ties": "run-off"}, sealed=False)
    for _ in range(6):
        run_off.advance(5, 5)
    hazard = Hosted.new("hazard", named(2, body=9, agility=9, control=9, rider_control=9, threat=1))
    for race, cause in (
        (guild.start(guild.race(guild.horses(2))), "club's race"),
        (hazard, "has no “nudge”"),
        (run_off, "run-off is left to the dice"),
        (Hosted.new("flat", RIDERS, sealed=False).advance(1, 1), "between rounds"),
    ):
        with pytest.raises(Refused, match=cause):
            nudge(race)
    with pytest.raises(Refused, match="no amount or reason"):
        Hosted.new().do(play.intervene, kind="pull-up", post=1, amount=2)
