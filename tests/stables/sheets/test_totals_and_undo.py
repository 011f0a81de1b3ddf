"""The other shapes that guilds keep their records in, changing them by hand, and taking an import back."""

import pytest
from django.core.exceptions import PermissionDenied

from clubs.access import Actor
from stables.models import Horse, Result, Stable
from stables.selectors.records import earlier_record, with_records
from stables.services import importing
from tests.support.clubs import Guild, client_of, fresh, in_short, record_of
from tests.support.forms import form_at
from tests.support.sheets import attempt, bring, exported

TOTALS = "Horse,Starts,Wins,Places,Shows,Colour,Sex\nAsh,12,4,2,1,Brown,Horse\n"
RESULTS = "date,race,horse,position\n2020-05-01,Plate,Ash,1\n2020-06-01,Cup,Ash,5\n"


def records(club):
    return {
        horse.name: (in_short(tally), tally.earnings) for horse, tally in with_records(club.horse_set.all())
    }


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("Year,Race,Winner\n2024,Derby,Ash\n2025,Derby,Ash", {"Ash": ("2: 2-0-0", 0)}),
        ("Race,1st,2nd,Prize\nCup,Ash,Elm,600 gp", {"Ash": ("1: 1-0-0", 600), "Elm": ("1: 0-1-0", 0)}),
        ("Race,Horse,Place,Prize\nA,Ash,T-1,7079.65\nB,Ash,3rd (tie),1 gold", {"Ash": ("2: 1-0-1", 7081)}),
    ],
)
def test_winners_podiums_and_prizes(guild, sheet, expected):
    bring(guild, "results", sheet)
    assert records(guild.club) == expected


def test_namesakes_in_one_race_are_two_horses(guild):
    bring(guild, "results", "Race,Horse,Stable,Pos\nCup,Ash,East,1\nCup,Ash,West,2", by=guild.steward)
    assert {horse.stable.name: record_of(horse) for horse in Horse.objects.all()} == {
        "East": "1: 1-0-0",
        "West": "1: 0-1-0",
    }


@pytest.mark.parametrize("order", [1, -1])
def test_totals_cover_earlier_results_in_either_order_and_later_ones_add(guild, order):
    for kind, sheet in [("horses", TOTALS), ("results", RESULTS)][::order]:
        bring(guild, kind, sheet)
    ash = Horse.objects.get()
    assert (record_of(ash), in_short(earlier_record(ash))) == ("12: 4-2-1", "10: 3-2-1")
    guild.run([ash, guild.horse("Elm")])
    bring(guild, "horses", TOTALS)
    assert record_of(ash) == "13: 5-2-1"

    other = Guild("Afar")
    for kind in ("horses", "results")[::order] * 2:
        for target in (guild, other):
            bring(target, kind, exported(guild.club, kind), by=target.steward)
    assert records(other.club) == records(guild.club) == {"Ash": ("13: 5-2-1", 0), "Elm": ("1: 0-1-0", 0)}


def test_an_earlier_record_is_never_negative(guild):
    bring(guild, "results", RESULTS)
    bring(guild, "horses", "Horse,Starts,Wins\nAsh,1,0")
    assert (record_of(ash := Horse.objects.get()), earlier_record(ash)) == ("2: 1-0-0", None)


def ranked(guild):
    return [in_short(tally) for _, tally in client_of(guild.owner).get(guild.url("club")).context["leaders"]]


def test_an_owner_adds_edits_and_deletes_by_hand_and_the_rankings_wait_for_a_host(guild):
    bring(guild, "results", RESULTS, by=guild.steward)
    ash, client = Horse.objects.get(), client_of(guild.owner)

    def edit(race, **changes):
        line = ash.results.shown().get(race_name=race)
        return form_at(client, guild.url("edit-result", ash.pk, line.pk), "position").send(client, **changes)

    edit("Plate")
    assert guild.club.batches.count() == 1
    assert "Write the month" in edit("Cup", date="3/4/2020").text
    edit("Cup", position="2nd")
    edit("Plate", delete="")
    form_at(client, guild.url("add-result", ash.pk), "position").send(client, position="=3", date="2019")
    form_at(client, guild.url("earlier-record", ash.pk), "starts").send(client, starts=5, wins=2)
    assert (record_of(ash), ranked(guild)) == ("7: 2-1-1", ["2: 1-0-0"])
    for change in guild.club.batches.filter(approved=False):
        importing.approve(actor=Actor(guild.host), batch=change)
    assert ranked(guild) == ["7: 2-1-1"]
    assert all(
        client.get(change.get_absolute_url()).status_code == 200
        for change in guild.club.batches.filter(by=guild.owner)
    )
    form_at(client, guild.url("earlier-record", ash.pk), "starts").send(client, delete="")
    assert record_of(ash) == "2: 0-1-1"


def test_undo_keeps_what_a_longer_sheet_lists_too_and_says_so(guild):
    first = bring(guild, "results", RESULTS + "2020-06-01,Cup,Elm,2\n")
    bring(guild, "results", RESULTS + "2020-07-01,Mile,Ash,3\n")
    page = client_of(guild.owner).post(guild.url("undo-batch", first.pk), follow=True).text
    assert records(guild.club) == {"Ash": ("3: 1-0-1", 0)}
    assert "1 result, 1 horse." in page
    assert "2 results, which “results.csv” lists too" in page


def test_what_undo_had_to_keep_goes_once_nothing_needs_it(guild):
    horses = bring(guild, "horses", "name,stable\nAsh,East\nElm,East", by=guild.steward)
    results = bring(guild, "results", "horse,stable,position\nAsh,East,1", by=guild.steward)
    race = guild.race([Horse.objects.get(name="Elm")])
    importing.undo(actor=Actor(guild.steward), batch=horses)
    assert "The horse Ash, which has other results" in horses.undone["kept"]
    importing.undo(actor=Actor(guild.steward), batch=results)
    assert [horse.name for horse in Horse.objects.all()] == ["Elm"]
    race.delete()
    client_of(guild.steward).post(guild.url("undo-batch", horses.pk), {"finish": ""})
    assert (Horse.objects.count(), Stable.objects.count(), fresh(horses).undone["kept"]) == (0, 2, [])


def test_only_a_host_undoes_an_approved_import(guild):
    batch = bring(guild, "results", RESULTS)
    importing.approve(actor=Actor(guild.host), batch=batch)
    assert "Undo this" not in client_of(guild.owner).get(batch.get_absolute_url()).text
    with pytest.raises(PermissionDenied, match="only a host"):
        importing.undo(actor=Actor(guild.owner), batch=batch)
    importing.undo(actor=Actor(guild.host), batch=batch)
    assert not Result.objects.exists()


def test_an_old_export_brings_no_void_win_back_unasked(guild):
    race = guild.run([ash := guild.horse("Ash"), guild.horse("Elm")])
    export = exported(guild.club, "horses")
    guild.void(race)
    assert "question" in attempt(guild, "horses", export).error
    bring(guild, "horses", export, answers={"totals": "club"})
    assert record_of(ash) == "0: 0-0-0"


def test_old_totals_replace_no_newer_ones_and_one_new_cell_swallows_no_race(guild):
    for sheet in (TOTALS, TOTALS.replace("12,4", "14,6"), TOTALS):
        bring(guild, "horses", sheet)
    guild.run([ash := Horse.objects.get(), guild.horse()])
    bring(guild, "horses", "Horse,Earnings\nAsh,500")
    assert records(guild.club)[ash.name] == ("15: 7-2-1", 500)


def test_totals_from_before_a_sale_go_to_the_seller(guild):
    guild.transfer(guild.horse("Ash"), guild.rival_stable)
    bring(guild, "horses", TOTALS, by=guild.steward)
    assert (record_of(guild.stable), record_of(guild.rival_stable)) == ("12: 4-2-1", "0: 0-0-0")


def test_a_round_trip_doubles_no_result_of_a_game_worlds_future(guild):
    bring(guild, "results", RESULTS.replace("2020", "2140"))
    other = Guild("Afar")
    for kind in ("horses", "results"):
        bring(other, kind, exported(guild.club, kind), by=other.steward)
    assert records(other.club) == {"Ash": ("2: 1-0-0", 0)}


def test_a_buyers_undated_rows_take_no_wins_from_the_sellers_totals(guild):
    bring(guild, "horses", TOTALS)
    guild.transfer(Horse.objects.get(), guild.rival_stable)
    refused = attempt(guild, "results", "horse,position\nAsh,1", by=guild.rival, stable=guild.rival_stable)
    assert f"a matter for {guild.stable}" in str(refused.preview["problems"])
    assert record_of(guild.stable) == "12: 4-2-1"
