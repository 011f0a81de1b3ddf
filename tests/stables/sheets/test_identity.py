"""Who a sheet's rows are about, and which of them the club has already."""

from datetime import UTC, datetime

import pytest

from clubs.access import Actor
from dice.errors import Refused
from stables.bookkeeping import results
from stables.models import Horse, Result, Rider, Stable
from stables.selectors import pedigree
from stables.services import amendments, horses, importing, merging, stables
from tests.support.clubs import Guild, client_of, fresh, in_short, record_of
from tests.support.forms import form_at
from tests.support.sheets import attempt, bring, exported

RESULTS = (
    "date,race,horse,position,prize,rider\n2020-05-01,Plate,Comet,1,600,Ada\n2020-06-01,Cup,Comet,2,,Ada\n"
)


def horse(name):
    return Horse.objects.get(name=name)


def questions(batch):
    return [key for key, _, _, answer in batch.preview["questions"] if answer is None]


def test_a_renamed_horse_rider_and_stable_are_still_themselves(guild):
    bring(guild, "results", RESULTS)
    files = {kind: exported(guild.club, kind) for kind in ("results", "horses", "riders")}
    horses.save_horse(actor=Actor(guild.owner), horse=horse("Comet"), values={"name": "Meteor"})
    horses.save_rider(actor=Actor(guild.owner), rider=Rider.objects.get(), values={"name": "Ada Wren"})
    stables.save_stable(
        actor=Actor(guild.owner), club=guild.club, stable=guild.stable, values={"name": "Larkspur"}
    )
    bring(guild, "results", RESULTS + "2020-07-01,Mile,Comet,3,,Ada\n")
    for kind, data in files.items():
        bring(guild, kind, data, by=guild.steward)
    assert [model.objects.count() for model in (Horse, Rider, Stable)] == [1, 1, 2]
    assert [record_of(one) for one in (horse("Meteor"), guild.stable, Rider.objects.get())] == [
        "3: 1-1-1"
    ] * 3


def test_a_sold_horses_old_wins_stay_with_the_seller_through_undo_and_import(guild):
    comet, first = guild.horse("Comet"), bring(guild, "results", RESULTS)
    guild.transfer(comet, guild.rival_stable)
    importing.undo(actor=Actor(guild.owner), batch=first)
    bring(guild, "results", RESULTS)
    bring(guild, "horses", "name,sex\nComet,mare", by=guild.steward)
    assert (record_of(guild.stable), record_of(guild.rival_stable)) == ("2: 1-1-0", "0: 0-0-0")
    assert Horse.objects.get().stable == guild.rival_stable
    assert "do not keep" in str(
        attempt(guild, "results", "race,horse,position\nNew,Comet,9").preview["problems"]
    )


def test_quotes_are_alike_and_accents_are_asked_about_once(guild):
    king, eclair = guild.horse("King's"), guild.horse("Éclair")
    sheet = "race,horse,position\nCup,King’s,1\nCup,eclair,2"
    assert questions(attempt(guild, "results", sheet)) == ["horse:eclair"]
    bring(guild, "results", sheet, answers={"horse:eclair": str(eclair.pk)})
    bring(guild, "results", "race,horse,position\nPlate,eclair,1")
    assert (record_of(king), record_of(eclair), Horse.objects.count()) == ("1: 1-0-0", "2: 1-1-0", 2)
    assert (
        "Éclair" in client_of(guild.owner).get(guild.url("directory"), {"q": "eclair", "kind": "horse"}).text
    )


def test_a_name_in_a_pedigree_becomes_the_real_horse(guild):
    foal = guild.horse("Foal", sire="Thunder", dam="Rain")
    bring(guild, "results", "horse,position\nThunder,1", by=guild.rival, stable=guild.rival_stable)
    rain = guild.horse("Rain", stable=guild.rival_stable)
    for parent in (fresh(foal).sire, fresh(foal).dam):
        assert (parent.stable, parent.retired, parent.ancestor) == (guild.rival_stable, False, False)
    assert pedigree.generations(fresh(foal))[0] == [horse("Thunder"), rain]
    assert attempt(guild, "horses", "name,sire,dam\nOdd,Both,Both").preview["problems"]


def test_a_changed_cell_is_offered_as_a_correction_that_can_be_undone(guild):
    bring(guild, "results", RESULTS, by=guild.steward)
    changed = RESULTS.replace("600", "6000").replace("Comet,2", "Comet,3")
    asked = attempt(guild, "results", changed)
    assert questions(asked) == ["corrections"]
    assert [words for _, _, words in asked.preview["corrections"]] == [
        "earnings 600 → 6000",
        "position 2nd → 3rd",
    ]
    batch = bring(guild, "results", changed, answers={"corrections": "correct"})
    assert (record_of(horse("Comet")), batch.preview["outcomes"][0]["earnings"]) == ("2: 1-0-1", 6000)
    assert in_short(client_of(guild.owner).get(guild.url("club")).context["leaders"][0][1]) == "2: 1-1-0"
    bring(guild, "results", changed)
    for done in guild.club.batches.filter(state="done", by=guild.owner):
        importing.undo(actor=Actor(guild.owner), batch=done)
    assert record_of(horse("Comet")) == "2: 1-1-0"


@pytest.mark.parametrize(("answer", "record"), [("new", "6: 4-1-1"), ("same", "4: 2-1-1")])
def test_rows_with_no_date_or_race_are_asked_about_unless_it_is_the_same_file(guild, answer, record):
    first, second = "horse,position\nPip,1\nPip,2\nPip,1", "horse,position\nPip,1\nPip,1\nPip,3"
    bring(guild, "results", first)
    assert questions(attempt(guild, "results", second)) == ["undated"]
    bring(guild, "results", second, answers={"undated": answer})
    bring(guild, "results", first)
    bring(guild, "results", second)
    assert record_of(horse("Pip")) == record


def test_an_unknown_code_is_one_question_and_unused_columns_are_named(guild):
    sheet = "Race,Horse,Pos,Odds\nA,Pip,ZZ,2/1\nB,Pip,zz,\nC,Pip,WX,\nD,Pip,TNP,"
    asked = attempt(guild, "results", sheet)
    assert (questions(asked), asked.preview["problems"], asked.preview["unused"]) == (
        ["code:zz"],
        [],
        ["Odds"],
    )
    bring(guild, "results", sheet, answers={"code:zz": "out"})
    assert record_of(horse("Pip")) == "2: 0-0-0"


def test_a_races_date_is_the_clubs_and_an_old_export_in_utc_doubles_nothing(db):
    guild = Guild(time_zone="America/Los_Angeles")
    guild.run([guild.horse("Ash"), guild.horse("Elm")], name="Friday Cup")
    Result.objects.update(run_at=datetime(2026, 3, 14, 3, tzinfo=UTC))
    export = exported(guild.club, "results").decode()
    assert "2026-03-13" in export
    for sheet in (
        export,
        export.replace("2026-03-13", "2026-03-14"),
        "date,race,horse,pos\n2026-03-13,Friday Cup,Ash,1",
    ):
        bring(guild, "results", sheet)
    assert Result.objects.count() == 2


def test_a_dated_result_counts_in_its_season_and_equal_records_share_a_rank(guild):
    season = results.current_season(guild.club)
    guild.club.seasons.update(opened_at=datetime(2020, 6, 1, tzinfo=UTC))
    more = "".join(f"2020-06-02,Heat {number},Horse {number},1,,\n" for number in range(30))
    bring(guild, "results", RESULTS + more, by=guild.steward)
    assert list(horse("Comet").results.order_by("run_at").values_list("season", flat=True)) == [
        None,
        season.pk,
    ]
    page = client_of(guild.owner).get(guild.url("rankings"), {"season": season.pk, "page": 2})
    assert [rank for *_, rank in page.context["rows"]] == [1] * 5 + [31]


def test_an_export_brings_the_silks_to_a_new_club(guild):
    stables.save_stable(
        actor=Actor(guild.owner),
        club=guild.club,
        stable=guild.stable,
        values={"silk": "red", "pattern": "sash"},
    )
    guild.horse()
    other = Guild("Afar")
    bring(other, "horses", exported(guild.club, "horses"), by=other.steward)
    assert Horse.objects.get(club=other.club).stable.silks == fresh(guild.stable).silks


def test_a_steward_previews_a_merge_and_the_twins_address_leads_on(guild):
    bring(guild, "results", RESULTS)
    bring(
        guild,
        "results",
        RESULTS.replace("Comet", "Commet") + "2020-07-01,Mile,Commet,1,,\n",
        answers={"corrections": "add"},
    )
    comet, twin, client = horse("Comet"), horse("Commet"), client_of(guild.steward)
    foal, url = guild.horse(sire="Commet"), f"{guild.url('merge', comet.pk)}?twin={twin.pk}"
    page = client.get(url)
    assert (in_short(page.context["merged"].record), record_of(guild.stable)) == ("3: 2-1-0", "5: 3-2-0")
    assert "2 starts that both have" in page.text
    form_at(client, url, "twin").send(client)
    assert (record_of(comet), record_of(guild.stable), fresh(foal).sire) == ("3: 2-1-0", "3: 2-1-0", comet)
    assert client.get(twin.get_absolute_url()).url == comet.get_absolute_url()


def test_two_horses_that_met_here_cannot_be_merged(guild):
    guild.run(pair := guild.horses(2))
    with pytest.raises(Refused, match="both in one race"):
        merging.merge(actor=Actor(guild.steward), keep=pair[0], twin=pair[1])
    assert [record_of(one) for one in pair] == ["1: 1-0-0", "1: 0-1-0"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "less",
    [
        "race,horse,position\nPlate,Comet,1\nCup,Comet,2",
        "date,horse,position\n2020-05-01,Comet,1\n2020-06-01,Comet,2",
        "horse,position\nComet,1\nComet,2",
        "year,race,winner\n2020,Plate,Comet",
    ],
)
def test_the_same_starts_in_more_or_less_detail_are_asked_about_and_keep_the_detail(guild, less, order):
    first, second = [less, RESULTS][::order]
    bring(guild, "results", first)
    assert "undated" in questions(attempt(guild, "results", second))
    bring(guild, "results", second, answers={"undated": "same", "corrections": "correct"})
    bring(guild, "results", second)
    lines = Result.objects.shown().values_list("race_name", "run_at__month", "earnings")
    assert list(lines) == [("Cup", 6, 0), ("Plate", 5, 600)]


def test_an_undated_race_is_asked_about_unless_the_sheet_has_only_grown(guild):
    sheet = "race,horse,position\nRace 1,Comet,1\nRace 2,Elm,3\n"
    bring(guild, "results", sheet)
    bring(guild, "results", sheet + "Race 3,Oak,1")
    assert questions(attempt(guild, "results", "race,horse,position\nRace 1,Comet,1\nRace 1,Yew,2")) == [
        "undated"
    ]


def test_a_sheet_from_before_a_merge_brings_no_double_back(guild):
    twins = RESULTS + RESULTS.partition("\n")[2].replace("Comet", "Commet").replace(
        "Commet,2,", "Commet,2,200"
    )
    bring(guild, "results", twins)
    bring(guild, "horses", "horse,starts,wins\nComet,12,4")
    bring(guild, "horses", "horse,starts\nCommet,3")
    export = exported(guild.club, "results")
    deletion = amendments.delete_result(
        actor=Actor(guild.owner), result=horse("Commet").results.get(position=1)
    )
    merging.merge(actor=Actor(guild.steward), keep=horse("Comet"), twin=horse("Commet"))
    importing.undo(actor=Actor(guild.owner), batch=deletion)
    for sheet in (twins, export):
        bring(guild, "results", sheet, answers={"corrections": "keep"})
    assert list(Result.objects.shown().values_list("earnings", flat=True)) == [200, 600]
    assert record_of(horse("Comet")) == "12: 4-1-0"


def test_a_seller_adds_nothing_to_a_sold_horse_by_repeating_a_row(guild):
    bring(guild, "results", RESULTS)
    guild.transfer(horse("Comet"), guild.rival_stable)
    assert attempt(guild, "results", RESULTS + RESULTS.splitlines()[1]).preview["counts"]["problems"] == 1


def test_a_result_that_was_edited_by_hand_outlives_an_undo_and_is_known_again(guild):
    batch = bring(guild, "results", RESULTS)
    plate = Result.objects.get(position=1)
    amendments.save_result(
        actor=Actor(guild.owner), horse=plate.horse, result=plate, values={"race_name": "Spring Plate"}
    )
    again = bring(guild, "results", RESULTS)
    assert "since been corrected" in str(again.preview["notes"])
    for done in (again, batch):
        importing.undo(actor=Actor(guild.owner), batch=done)
    assert batch.undone["removed"] == {"result": 1}
    bring(guild, "results", RESULTS, answers={"corrections": "keep"})
    assert record_of(plate.horse) == "2: 1-1-0"


@pytest.mark.parametrize("edited", [False, True])
def test_undo_makes_a_sire_a_mere_name_again_only_if_nothing_has_been_done_with_him(guild, edited):
    guild.horse("Foal", sire="Thunder")
    batch = bring(guild, "horses", "name\nThunder", by=guild.rival, stable=guild.rival_stable)
    if edited:
        horses.save_horse(actor=Actor(guild.rival), horse=horse("Thunder"), values={"notes": "Ours"})
    importing.undo(actor=Actor(guild.rival), batch=batch)
    assert (horse("Thunder").ancestor, horse("Thunder").stable) == (
        not edited,
        guild.rival_stable if edited else guild.stable,
    )


def test_two_horses_are_not_made_one_unasked(guild):
    horses.save_horse(actor=Actor(guild.owner), horse=guild.horse("Comet"), values={"name": "Meteor"})
    assert "are one horse here" in str(
        attempt(guild, "results", "date,race,1st,2nd\n2020-05-01,Cup,Meteor,Comet").preview["problems"]
    )
    elsewhere = f"race,horse,stable,position\nCup,Meteor,{guild.rival_stable},1"
    assert len(questions(attempt(guild, "results", elsewhere, by=guild.steward))) == 1


def test_a_name_that_is_respelt_in_every_row_is_offered_as_a_correction(guild):
    bring(guild, "results", RESULTS.replace("Comet", "Commet"))
    asked = attempt(guild, "results", RESULTS)
    assert [words for _, _, words in asked.preview["corrections"]] == ["horse Commet → Comet"] * 2


def test_a_new_horse_that_is_nearly_a_known_one_is_pointed_out(guild):
    guild.horse("Ember Lane")
    batch = bring(guild, "results", "race,horse,position\nCup,Ember Lan,1st!\nCup,Oak,2")
    assert [text for _, _, text in batch.preview["notes"]] == [
        "“Ember Lan” is added as a new horse, beside Ember Lane"
    ]


def test_shades_of_a_coat_are_read_and_the_preview_is_in_plain_words(guild):
    batch = bring(guild, "horses", "name,sex,colour,status\nAsh,F,Dapple Gray,active\nElm,G,blue roan,")
    assert list(Horse.objects.order_by("name").values_list("sex", "coat")) == [
        ("female", "grey"),
        ("gelding", "roan"),
    ]
    assert batch.preview["outcomes"][0]["changes"] == ["Sex: female", "Coat: grey"]
