import re

import pytest

from clubs.access import Actor
from dice.errors import Refused
from stables.models import Tally
from stables.services import seasons
from stables.services.horses import decide_bonus, save_horse
from tests.support.clubs import client_of, fresh, record_of


def bonuses(horses):
    return [fresh(horse).bonus for horse in horses]


def page(guild, name, *arguments, **query):
    return client_of(guild.owner).get(guild.url(name, *arguments), query)


def test_the_next_race_starts_on_the_bonuses_of_the_last(guild):
    horses = guild.horses(5)
    guild.run(horses, [1, 2, 2, 4, None])
    assert [entry["bonus"] for entry in guild.start(guild.race(horses)).game.entries] == [2, 1, 1, -1, -1]


@pytest.mark.parametrize(("size", "counts"), [(4, True), (5, False)])
def test_an_open_race_that_does_not_count_is_a_start_but_moves_no_bonus(guild, size, counts):
    horses = guild.horses(size)
    guild.run(horses, counts=counts)
    assert (bonuses(horses), record_of(horses[0])) == ([0] * size, "1: 1-0-0")


def test_an_owners_opening_bonus_waits_for_a_host_who_has_seen_it(guild):
    horse = guild.horse(opening_bonus=3)
    save_horse(actor=Actor(guild.owner), horse=horse, values={"opening_bonus": 9})
    with pytest.raises(Refused, match="has changed"):
        decide_bonus(actor=Actor(guild.host), horse=horse, seen=3, approve=True)
    assert bonuses([horse]) == [0]
    decide_bonus(actor=Actor(guild.host), horse=horse, seen=9, approve=True)
    assert bonuses([horse]) == [9]


@pytest.mark.parametrize(("carries", "bonus"), [(True, 2), (False, 0)])
def test_a_new_season_starts_new_rankings_and_may_carry_bonuses(guild, carries, bonus):
    horses = guild.horses(5)
    guild.run(horses)
    season = seasons.open_season(
        actor=Actor(guild.steward), club=guild.club, name="Two", carries_bonus=carries
    )
    assert bonuses(horses)[0] == bonus
    assert [len(page(guild, "rankings", season=pk).context["rows"]) for pk in ("", season.pk)] == [5, 0]


def test_a_void_result_stays_on_show_with_its_reason_and_counts_for_nothing(guild):
    horses = guild.horses(5)
    race = guild.run(horses, purse=100)
    guild.void(race, "Loaded dice")
    assert (bonuses(horses), record_of(horses[0])) == ([0] * 5, "0: 0-0-0")
    assert not page(guild, "rankings").context["rows"]
    assert "Loaded dice" in page(guild, "subject", "horse", horses[0].pk).text
    assert "Loaded dice" in page(guild, "race", race.pk).text
    with pytest.raises(Refused):
        guild.hosted(race).undo()


def test_a_corrected_finish_keeps_its_place_in_the_order(guild):
    horses = [guild.horse(opening_bonus=-3, by=guild.steward), *guild.horses(4)]
    first, second = guild.run(horses), guild.run(horses)
    guild.finish(first, [5, 4, 3, 2, 1])
    # The loss falls on the floor. After the win it would have cost a point.
    assert (bonuses(horses)[0], record_of(horses[0])) == (-1, "2: 1-0-0")
    assert guild.hosted(second).game.entries[0]["bonus"] == -1


def test_a_horses_races_show_its_bonus_before_and_after_each_that_stands(guild):
    horses = guild.horses(5)
    guild.void(guild.run(horses))
    guild.run(horses)
    guild.run(horses)
    text = page(guild, "performances", "horse", horses[0].pk).text
    assert re.findall(r'bonus">(.*?)</td>', text) == ["+2 → <b>+4</b>", "0 → <b>+2</b>", ""]
    assert "Bonus" not in page(guild, "performances", "stable", guild.stable.pk).text


@pytest.mark.parametrize(
    ("starts", "wins", "words"),
    [(0, 0, "No races yet"), (1, 1, "1 win from 1 race"), (7, 4, "4 wins from 7 races")],
)
def test_a_record_reads_as_words(starts, wins, words):
    assert str(Tally(starts=starts, wins=wins)) == words


def test_head_to_head_counts_the_races_that_both_ran(guild):
    ash, elm, oak = guild.horses(3)
    for field, positions in (([ash, elm], [1, 2]), ([ash, elm], [1, 1]), ([ash, oak], [2, 1])):
        guild.run(field, positions)
    context = page(guild, "head-to-head", "horse", ash.pk, rival=elm.pk).context
    assert [context[name] for name in ("met", "ahead", "behind", "level")] == [2, 1, 0, 1]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ({}, ["Ash Lane", "Élm Lane", "Oak"]),
        ({"sort": "earnings"}, ["Élm Lane", "Oak", "Ash Lane"]),
        ({"sort": "rising-wins"}, ["Oak", "Élm Lane", "Ash Lane"]),
        ({"q": "LANE"}, ["Ash Lane", "Élm Lane"]),
        ({"q": "lan él", "sort": "bonus"}, ["Élm Lane"]),
        ({"q": "%"}, []),
        ({"division": "race-day:stakes"}, []),
        ({"sort": "nonsense", "page": "-1", "season": "x", "q": "\0"}, ["Ash Lane", "Élm Lane", "Oak"]),
    ],
)
@pytest.mark.parametrize("few", [1, 200], ids=["many matches", "few"])
def test_rankings_sort_filter_and_search(guild, monkeypatch, few, query, names):
    monkeypatch.setattr("stables.selectors.records.FEW_MATCHES", few)
    ash, elm, oak = map(guild.horse, ["Ash Lane", "Élm Lane", "Oak"])
    guild.run([ash, oak])
    guild.run([ash, oak])
    guild.run([elm, oak], purse=100)
    assert [str(horse) for horse, *_ in page(guild, "rankings", **query).context["rows"]] == names
