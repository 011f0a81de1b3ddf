from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Barrier
from zoneinfo import ZoneInfo

import pytest
from django.db import connection

from clubs.access import Actor
from dice.errors import Refused
from live.services import play
from races.selectors import cards, fields
from races.services import entries, programme, running
from stables.models import Injury, Result
from stables.services import seasons
from stables.services.horses import heal, save_horse, save_rider
from tests.support.clubs import Guild, client_of, fresh, record_of


def accept_all(guild, race):
    entries.accept(
        actor=Actor(guild.host),
        race=race,
        seen={entry.pk: entry.fingerprint for entry in fields.field_of(race)},
    )


def test_an_owner_enters_once_and_withdraws_only_while_entries_are_open(guild):
    race, (horse, late) = guild.race(), guild.horses(2)
    entries.withdraw(
        actor=Actor(guild.owner), entry=entries.enter(actor=Actor(guild.owner), race=race, horse=horse)
    )
    entry = entries.enter(actor=Actor(guild.owner), race=race, horse=horse)
    assert entry.status == "requested"
    with pytest.raises(Refused, match="already entered"):
        entries.enter(actor=Actor(guild.owner), race=race, horse=horse)
    programme.save_card(
        actor=Actor(guild.host), club=guild.club, card=race.card, values={"entries_open": False}
    )
    with pytest.raises(Refused, match="closed"):
        entries.enter(actor=Actor(guild.owner), race=race, horse=late)
    with pytest.raises(Refused, match="closed"):
        entries.withdraw(actor=Actor(guild.owner), entry=entry)


def test_nobody_enters_a_race_that_has_started(guild):
    guild.start(race := guild.race(guild.horses(2)))
    with pytest.raises(Refused, match="has started"):
        entries.enter(actor=Actor(guild.host), race=race, horse=guild.horse())


@pytest.mark.parametrize(
    ("race_class", "values", "cause"),
    [
        ("equine", {"species": "wolf"}, "not equine"),
        ("ne", {"species": "mule"}, "is equine"),
        ("open", {"retired": True}, "retired"),
    ],
)
def test_a_retired_horse_or_the_wrong_species_is_refused(guild, race_class, values, cause):
    with pytest.raises(Refused, match=cause):
        entries.enter(
            actor=Actor(guild.owner), race=guild.race(race_class=race_class), horse=guild.horse(**values)
        )


def test_a_waiting_entry_holds_the_last_stall_until_it_is_scratched(guild):
    race, late = guild.race(guild.horses(5), race_class="equine"), guild.horse(stable=guild.rival_stable)
    entry = entries.enter(actor=Actor(guild.owner), race=race, horse=guild.horse())
    with pytest.raises(Refused, match="is full"):
        entries.enter(actor=Actor(guild.rival), race=race, horse=late)
    entries.scratch(actor=Actor(guild.host), entry=entry)
    with pytest.raises(Refused, match="removed"):
        entries.withdraw(actor=Actor(guild.owner), entry=entry)
    entries.enter(actor=Actor(guild.rival), race=race, horse=late)


@pytest.mark.django_db(transaction=True)
def test_of_two_owners_who_take_the_last_stall_at_once_one_is_refused():
    if connection.vendor == "sqlite":
        pytest.skip("the in-memory test database cannot queue writers")
    guild, together = Guild(), Barrier(2)
    race = guild.race(guild.horses(5), race_class="equine")

    def enter(horse):
        together.wait()
        try:
            return entries.enter(actor=Actor(horse.stable.owner), race=race, horse=horse).status
        except Refused:
            return "refused"
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        outcomes = pool.map(enter, [guild.horse(), guild.horse(stable=guild.rival_stable)])
        assert sorted(outcomes) == ["refused", "requested"]


@pytest.mark.parametrize(("race_class", "least"), [("equine", 5), ("ne", 5), ("stakes", 10), ("open", 2)])
def test_a_short_field_cannot_start_until_house_horses_fill_it(guild, race_class, least):
    race = guild.race(race_class=race_class, name="The Cup")
    with pytest.raises(Refused):
        guild.start(race)
    entries.fill(actor=Actor(guild.host), race=race)
    assert len(guild.start(race).game.entries) == least
    assert {(entry.stable.house, entry.horse.equine) for entry in race.entries.all()} == {
        (True, race_class != "ne")
    }


def test_not_even_a_host_overfills_a_field(guild):
    race = guild.race(guild.horses(6), race_class="equine")
    with pytest.raises(Refused, match="room for 6"):
        entries.fill(actor=Actor(guild.host), race=race)
    assert race.entries.count() == 6


@pytest.mark.parametrize("change", ["horse", "rider", "healing", "transfer"])
def test_a_change_after_acceptance_needs_the_host_again(guild, change):
    horse, rider = guild.horse(), guild.rider()
    injury = Injury.objects.create(horse=horse, severity="lesser", cause="a stone")
    race = guild.race([horse, guild.horse()], riders=[rider])
    seen = {entry.pk: entry.fingerprint for entry in fields.field_of(race)}
    {
        "horse": lambda: save_horse(actor=Actor(guild.owner), horse=horse, values={"body": 20}),
        "rider": lambda: save_rider(actor=Actor(guild.owner), rider=rider, values={"level": 9}),
        "healing": lambda: heal(actor=Actor(guild.owner), injury=injury),
        "transfer": lambda: guild.transfer(horse, guild.rival_stable),
    }[change]()
    with pytest.raises(Refused, match="accepting again"):
        guild.start(race)
    with pytest.raises(Refused, match="changed since"):
        entries.accept(actor=Actor(guild.host), race=race, seen=seen)
    accept_all(guild, race)
    guild.start(race)


def test_scratched_and_waiting_horses_have_no_start(guild):
    horses = guild.horses(4)
    race = guild.race(horses[:3])
    entries.enter(actor=Actor(guild.owner), race=race, horse=horses[3])
    entries.scratch(actor=Actor(guild.host), entry=race.entries.get(horse=horses[0]))
    entries.draw_posts(actor=Actor(guild.host), race=race)
    guild.finish(race)
    assert [horse.results.count() for horse in horses] == [0, 1, 1, 0]


def test_level_runners_split_the_purse_and_remainders_are_not_paid(guild):
    horses = guild.horses(7)
    guild.run(horses, [1, 1, 3, 4, 5, 5, None], purse=1001)
    assert [horse.results.get().earnings for horse in horses] == [400, 400, 110, 60, 15, 15, 0]


def test_a_stakes_race_has_a_name_and_a_roll_of_winners(guild):
    with pytest.raises(Refused, match="needs a name"):
        guild.race(race_class="stakes")
    horses = guild.horses(10)
    guild.run(horses, race_class="stakes", name="The Cup", grade="G1")
    race = guild.run(horses[::-1], race_class="stakes", name="the cup")
    roll = client_of(guild.owner).get(race.get_absolute_url()).context["winners"]
    assert [lines[0].horse for _, lines in roll] == [horses[-1], horses[0]]


@pytest.mark.parametrize(
    ("now", "day"),
    [
        (datetime(2027, 3, 1, tzinfo=UTC), 2),
        (datetime(2027, 3, 29, tzinfo=UTC), 2),
        (datetime(2027, 4, 2, 19, 30, tzinfo=UTC), 9),
    ],
)
def test_a_copied_card_keeps_its_local_hour_when_the_clocks_change(guild, monkeypatch, now, day):
    london = ZoneInfo("Europe/London")
    card = guild.card(
        post_time=datetime(2027, 3, 26, 20, tzinfo=london), time_zone=london.key, entries_open=False
    )
    guild.race(guild.horses(2), card=card, name="The Cup", purse=50)
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)
    copy = fresh(programme.copy_card(actor=Actor(guild.host), card=fresh(card)))
    assert (copy.post_time, copy.entries_open) == (datetime(2027, 4, day, 19, tzinfo=UTC), True)
    assert list(copy.races.values_list("name", "purse", "entries")) == [("The Cup", 50, None)]


def test_an_abandoned_race_leaves_no_result_and_is_run_afresh_in_its_own_time(guild):
    horses = guild.horses(5)
    race = guild.run(horses)
    guild.hosted(race).undo()
    assert not cards.finished(guild.club)
    first_start = guild.hosted(race).do(play.abandon).game
    assert not Result.objects.exists()
    season = seasons.open_season(actor=Actor(guild.steward), club=guild.club, name="Two", carries_bonus=False)
    running.reopen(actor=Actor(guild.host), race=race)
    guild.finish(race)
    assert (horses[0].results.get().season, fresh(horses[0]).bonus) == (season, 2)
    assert list(race.abandoned.all()) == [first_start]


def test_a_horse_runs_in_one_race_that_counts_at_a_time(guild):
    horses = guild.horses(5)
    first, second = guild.race(horses), guild.race(horses)
    guild.start(first)
    with pytest.raises(Refused, match="still running"):
        guild.start(second)
    guild.run(horses, counts=False)
    guild.finish(first)
    guild.finish(second)
    assert record_of(horses[0]) == "3: 3-0-0"


def test_the_cards_link_follows_whichever_race_is_running(guild, client):
    card, horses = guild.card(), guild.horses(2)
    races = [guild.race(horses, card=card) for _ in range(2)]
    assert "view" not in client.get(card.follow_url).context
    for race in races:
        game = guild.start(race).game
        assert client.get(card.follow_url).context["view"].id == game.id
        guild.finish(race)
