"""A club's house rules, and that changing them rewrites nothing."""

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from clubs.access import Actor
from dice.errors import Refused
from live.services import corrections
from races.rules.purse import payouts
from races.services import house_rules
from stables.models import Horse, Result
from tests.support.clubs import client_of, fresh
from tests.support.forms import form_at
from tests.support.sheets import attempt, bring

GENEROUS = {"bonus_changes": [5, 3, 0, -4], "bonus_floor": -6, "purse_shares": [50, 37.5, 12.5]}


def rule(guild, **values):
    guild.club = house_rules.change(actor=Actor(guild.steward), club=guild.club, values=values)


def bonuses(horses):
    return [fresh(horse).bonus for horse in horses]


def lines(race):
    found = Result.objects.filter(game_id=race.game_id).order_by("position")
    return list(found.values_list("earnings", "bonus_change", "bonus_before", "bonus_after"))


def test_only_a_steward_sets_them(guild):
    with pytest.raises(PermissionDenied):
        house_rules.change(actor=Actor(guild.host), club=guild.club, values={"faces": 6})
    assert client_of(guild.host).get(guild.url("house-rules")).status_code == 403


def test_the_page_stores_only_what_differs_and_an_empty_box_is_the_standard(guild):
    client, url = client_of(guild.steward), guild.url("house-rules")
    form_at(client, url, "faces").send(client)
    assert fresh(guild.club).house_rules == {}
    changes = {
        "faces": 20,
        "calls": 1,
        "points": "5, 1",
        "win": 4,
        "bonus_floor": 0,
        "purse_shares": "70% 30%",
    }
    form_at(client, url, "faces").send(client, bonus_ceiling=9, **changes)
    assert (fresh(guild.club).bonus_ceiling, fresh(guild.club).house_rules) == (
        9,
        {"faces": 20, "calls": ["at the wire"], "points": [5, 1]}
        | {"bonus_changes": [4, 1, 1, -1], "bonus_floor": 0, "purse_shares": [70, 30]},
    )
    form_at(client, url, "faces").send(client, bonus_ceiling="", **dict.fromkeys(changes, ""))
    assert (fresh(guild.club).bonus_ceiling, fresh(guild.club).house_rules) == (None, {})


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"purse_shares": "60, 50"}, "The shares add up to 110%"),
        ({"purse_shares": "half"}, "“half” is not a number from 0 to 100"),
        ({"purse_shares": "33.333"}, "at most two decimal places"),
        ({"purse_shares": "1 " * 21}, "That is 21 places"),
        ({"points": "1, 2"}, "cannot give a place more"),
        ({"points": "2.5"}, "“2.5” is not a whole number"),
        ({"bonus_floor": 1}, "less than or equal to 0"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(guild, values, cause):
    client = client_of(guild.steward)
    page = form_at(client, guild.url("house-rules"), "faces").send(client, **values)
    assert (page.status_code, cause in page.text, fresh(guild.club).house_rules) == (422, True, {})


def test_a_new_race_starts_from_the_clubs_options_and_may_differ(guild):
    scheduled = guild.race()
    rule(guild, faces=20, calls=["away", "home"], points=[5, 1])
    assert guild.race().options.items() >= {"faces": 20, "calls": ["away", "home"]}.items()
    assert guild.race(system="flat").options["points"] == [5, 1]
    assert guild.race(options={"faces": 10}).options.keys() == {"class", "ties", "calls"}
    assert "faces" not in fresh(scheduled).options

    client, card = client_of(guild.host), guild.card()
    form = form_at(client, guild.url("add-race", card.pk, "race-day"), "faces")
    assert (form.values["faces"], form.values["calls-2"]) == ("20", "home")
    form.send(client, faces="")
    assert card.races.get().options.keys() == {"class", "ties", "calls"}


def test_only_its_hosts_can_fetch_a_clubs_rules_into_a_form(guild):
    rule(guild, faces=37)
    url, values = (
        reverse("designer", args=["race-day"]),
        {"kind": "rules", "design": "club", "club": guild.club.pk},
    )
    assert 'value="37"' in client_of(guild.host).post(url, values).text
    assert client_of(None).post(url, values).status_code == 403


def test_shares_with_decimals_lose_no_coin():
    assert payouts(1000, [1, 2, 2, 4], [57.3, 28.7, 14]) == [573, 213, 213, 0]


def test_a_result_keeps_the_rules_of_its_day_through_a_change_an_undo_and_a_correction(guild):
    rule(guild, **GENEROUS)
    horses = guild.horses(5)
    guild.start(race := guild.race(horses, purse=1000))
    rule(guild, bonus_changes=[1, 1, 1, 1], purse_shares=[100], bonus_ceiling=2)
    guild.finish(race)
    expected = [(500, 5, 0, 5), (375, 3, 0, 3), (125, 0, 0, 0), (0, -4, 0, -4), (0, -4, 0, -4)]
    assert lines(race) == expected

    rule(guild, bonus_floor=-1, bonus_ceiling=None)
    assert (lines(race), bonuses(horses)) == (expected, [5, 3, 0, -1, -1])
    assert lines(guild.finish(race, [5, 4, 3, 2, 1])) == expected
    hosted = guild.hosted(race)
    corrections.correct(game_id=race.game_id, actor=hosted.actor, version=hosted.game.version, die=0, face=10)
    assert (lines(race), fresh(horses[0]).bonus) == (expected, 5)

    page = client_of(guild.owner).get(race.get_absolute_url()).text
    assert (
        "bonus changes of +5, +3, 0, −4 instead of +2, +1, +1, −1; a lowest bonus of −6 instead of −3" in page
    )
    assert "prize shares of 50, 37.5, 12.5% instead of 60, 20, 11, 6, 3%" in page
    assert "wins 500, bonus +5" in client_of(None).get(race.game.get_absolute_url()).text


def test_each_result_has_its_own_floor_and_a_new_one_holds_the_bonus(guild):
    rule(guild, **GENEROUS)
    horses = guild.horses(5)
    guild.run(horses)
    second = guild.run(horses)
    assert lines(second)[-1] == (0, -4, -4, -6)
    rule(guild, bonus_floor=-2, bonus_ceiling=7)
    assert bonuses(horses) == [7, 6, 0, -2, -2]
    page = client_of(guild.owner).get(horses[4].get_absolute_url()).text
    assert 'id="bonus">−2<' in page
    assert '−4 → <b>−6</b><small class="below">club’s lowest' in page
    rule(guild, bonus_floor=-100, bonus_ceiling=None)
    assert bonuses(horses) == [10, 6, 0, -6, -6]


def test_an_opening_bonus_may_be_as_low_as_the_clubs_floor(guild):
    with pytest.raises(Refused, match="lowest bonus is -3"):
        guild.horse(opening_bonus=-4, by=guild.steward)
    rule(guild, bonus_floor=-50)
    assert guild.horse(opening_bonus=-50, by=guild.steward).bonus == -50


def test_a_sheets_bonus_may_be_as_low_as_the_clubs_floor(guild):
    sheet = "name,bonus\nAsh,-8"
    assert "is not from -3 to" in str(attempt(guild, "horses", sheet, by=guild.steward).preview)
    rule(guild, bonus_floor=-8)
    bring(guild, "horses", sheet, by=guild.steward)
    assert Horse.objects.get(name="Ash").bonus == -8


def test_the_podium_gives_a_bonus_only_as_far_as_the_ceiling_lets_it_rise(guild):
    rule(guild, bonus_ceiling=3)
    horses = guild.horses(5)
    guild.run(horses)
    race = guild.run(horses, purse=1000)
    page = client_of(None).get(race.game.get_absolute_url()).text
    assert "wins 600, bonus +1" in page
    assert "a highest bonus of +3" in page
    page = client_of(None).get(guild.run(horses, purse=1000).game.get_absolute_url()).text
    assert "wins 600<" in page


def test_a_race_nights_host_is_told_of_a_runners_bonus_that_awaits_approval(guild):
    asking = guild.horse("Asking", opening_bonus=3)
    guild.horse("At Home", opening_bonus=2)
    address = guild.race([asking, guild.horse("Other")]).card.get_absolute_url()
    page = client_of(guild.steward).get(address).text
    assert "asks for an opening bonus of +3" in page
    assert "At Home" not in page
    assert "asks for" not in client_of(guild.owner).get(address).text
