"""A steward's amendments, and the trophies that move with results."""

import pytest
from django.core.exceptions import PermissionDenied

from clubs.access import Actor
from dice.errors import Refused
from live.selectors.rooms import evening
from races.rules.amending import amended
from races.selectors import honours
from races.services import amending
from stables.models import Result
from stables.services.seasons import open_season
from tests.support import betting
from tests.support.championships import amend, championship, take_back
from tests.support.clubs import Guild, client_of, fresh, record_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def guild():
    return Guild()


@pytest.mark.parametrize(
    ("dice", "changes", "after"),
    [
        ([1, 2, 3, 4], [(1, None)], [None, 1, 2, 3]),
        ([1, 2, 3, 4], [(1, 3)], [3, 1, 2, 4]),
        ([1, 1, 3], [(1, 2)], [2, 1, 3]),
        ([1, 2, 2, 4], [(1, 2)], [3, 1, 1, 4]),
        ([1, 2, 3], [(1, 2), (2, None)], [1, None, 2]),
        ([3, 2, 1], [(1, 2)], [3, 2, 1]),
        ([1, None, 2], [(1, 2), (2, None)], [1, None, 2]),
    ],
)
def test_those_that_it_drops_behind_move_up(dice, changes, after):
    assert amended(dice, changes) == after


def lines(race):
    return list(
        Result.objects.filter(race_key=race.game_id)
        .order_by("horse")
        .values_list("position", "out", "earnings")
    )


def test_records_bonuses_and_purse_follow_and_come_back(guild):
    horses = guild.horses(5)
    race = guild.run(horses, purse=1000)
    before, made = lines(race), amend(guild, race, 1)
    assert lines(race) == [(None, "disqualified", 0), (1, "", 600), (2, "", 200), (3, "", 110), (4, "", 60)]
    assert [fresh(horse).bonus for horse in horses] == [-1, 2, 1, 1, -1]
    assert [record_of(horse) for horse in horses[:2]] == ["1: 0-0-0", "1: 1-0-0"]
    take_back(guild, race, made)
    assert lines(race) == before
    assert [fresh(horse).bonus for horse in horses] == [2, 1, 1, -1, -1]
    with pytest.raises(Refused, match="taken back already"):
        take_back(guild, race, made)


def test_the_reason_and_the_order_of_the_dice_stay_on_show(guild):
    race = guild.run([guild.horse("Ember"), guild.horse("Moth")])
    amend(guild, race, 1, 2, "<i>Barging")
    owner = client_of(guild.owner)
    for page in (
        race.get_absolute_url(),
        race.game.get_absolute_url(),
        f"{race.card.follow_url}screen/",
        f"/watch/{race.game_id}/chart/",
    ):
        assert "Ember is placed behind Moth: &lt;i&gt;Barging" in owner.get(page).text
    assert "<b>Moth</b> 1st" in owner.get(race.game.get_absolute_url()).text
    assert [(score.name, score.points) for score in evening(race.card.room_id).scores] == [
        ("Moth", "10"),
        ("Ember", "6"),
    ]
    assert "The dice gave: 1st Ember, 2nd Moth" in owner.get(race.get_absolute_url()).text


def test_an_amendment_holds_through_a_second_finish_and_leaves_bets_alone(guild):
    race = guild.race(guild.horses(3))
    hosted = betting.with_betting(guild.start(race))
    bettor = betting.guest(hosted)
    betting.bet(hosted, bettor)
    won = betting.balance(betting.finish(hosted, 9, 5, 1) and hosted, bettor)
    amend(guild, race, 1)
    assert betting.balance(hosted, bettor) == won > 1000
    assert [line[0] for line in lines(guild.finish(race, [1, 3, 2]))] == [None, 2, 1]


def test_what_cannot_be_amended_is_refused(guild):
    race = guild.run(guild.horses(3), [1, 2, None])
    for post, behind, cause in [
        (3, None, "no finishing position"),
        (2, 1, "finished behind"),
        (1, 1, "another runner"),
    ]:
        with pytest.raises(Refused, match=cause):
            amend(guild, race, post, behind)
    with pytest.raises(Refused, match="reason"):
        amend(guild, race, 1, reason=" ")
    with pytest.raises(PermissionDenied):
        amending.amend(actor=Actor(guild.host), race=race, post=1, behind=None, reason="No.")
    guild.void(race)
    with pytest.raises(Refused, match="no result to amend"):
        amend(guild, race, 1)


def cabinet(subject):
    return [(trophy.name, trophy.size) for trophy in honours.cabinet(fresh(subject), 10)]


def test_trophies_move_with_the_result_and_stay_with_the_stable_of_the_day(guild):
    horses = [guild.horse(stable=guild.rival_stable), *guild.horses(9)]
    race = guild.run(horses, race_class="stakes", name="The Derby", grade="G3")
    championship(guild, [race], complete=True)
    open_season(actor=Actor(guild.steward), club=guild.club, name="Second", carries_bonus=True)
    guild.transfer(horses[0], guild.stable)
    all_three = [("Winter Crown", 4), ("First season", 3), ("The Derby", 2)]
    assert cabinet(horses[0]) == cabinet(guild.rival_stable) == all_three
    assert not cabinet(guild.stable)
    for page in (
        horses[0].get_absolute_url(),
        guild.rival_stable.get_absolute_url(),
        guild.url("championships"),
    ):
        assert client_of(guild.owner).get(page).text.count('class="cup ') == 3
    amend(guild, race, 1, 2)
    assert cabinet(horses[1]) == cabinet(guild.stable) == all_three
    assert not cabinet(horses[0])
    guild.void(race)
    assert not cabinet(guild.stable)


def test_nobody_leads_a_season_that_is_still_open(guild):
    guild.run(horses := guild.horses(2))
    assert not cabinet(horses[0])
