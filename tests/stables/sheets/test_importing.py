from contextlib import suppress

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from clubs.access import Actor
from clubs.models import User
from clubs.services import accounts
from dice.errors import Refused
from stables import tallies
from stables.models import Batch, Horse, Result, Rider, Stable, Tally, Upload
from stables.services import horses, importing, seasons
from stables.sheets import waiting_totals, writing
from tests.stables.test_recount import recount, tallied
from tests.support.clubs import client_of, fresh, record_of
from tests.support.sheets import attempt, bring, confirm, draft

RESULTS = """date,race,horse,position,rider,stable,earnings
2020-05-01,Spring Plate,Ash,1,Slim,Far Yard,600
2020-05-01,Spring Plate,Elm,2,,Far Yard,200
2019,,Ash,PU,,Far Yard,
,,Ash,3,,Far Yard,
,,Ash,3,,Far Yard,
"""


def horse(name):
    return Horse.objects.get(name=name)


def visible():
    rows = (Stable.objects, Horse.objects, Rider.objects, Result.objects.shown(), Tally.objects)
    return [list(found.order_by("pk").values()) for found in rows]


def stored():
    return [model._base_manager.count() for model in (Stable, Horse, Rider, Result, Tally)]


def fall_silent():
    Batch.objects.update(touched_at=timezone.now() - 2 * importing.SILENCE)


def in_mid_write(action):
    return lambda stage, done, total: (stage, done) == ("Adding results", 2) and action()


def reader(user):
    """A client for both the pages and the API."""
    client = client_of(user)
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {accounts.issue_token(user=user, name='Bot')}"
    return client


def fail(*_):
    raise OSError("The disk is full.")


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(writing, "CHUNK", 2)


@pytest.fixture
def dead(guild, monkeypatch):
    """An import whose process ended in mid-write, with no chance to clear up."""
    guild.horse("Elm")
    batch = draft(guild, "results", RESULTS, by=guild.steward)
    batch.seen_before = visible()
    with monkeypatch.context() as patch, suppress(OSError):
        patch.setattr(importing, "_back_to_draft", lambda *_: None)
        confirm(batch, in_mid_write(fail))
    assert Result.objects.count() == 2
    return batch


def test_a_preview_saves_nothing_and_shows_each_record(guild):
    batch, before = draft(guild, "results", RESULTS), stored()
    importing.claim(actor=Actor(guild.owner), batch=batch, state=Batch.State.READING)
    importing.work(batch)
    assert (batch.state, stored()) == ("draft", before)
    assert [one["record"] for one in batch.preview["outcomes"]] == [
        "1 win from 4 races",
        "0 wins from 1 race",
    ]


@pytest.mark.parametrize("when", ["writing", "publishing"])
def test_a_failure_leaves_nothing_and_the_import_can_be_tried_again(guild, monkeypatch, when):
    guild.horse("Elm")
    batch, before = draft(guild, "results", RESULTS, by=guild.steward), stored()
    with monkeypatch.context() as patch:
        patch.setattr(waiting_totals, "post_totals", fail)
        with pytest.raises(OSError, match="disk"):
            confirm(batch, in_mid_write(fail if when == "writing" else list))
    assert (fresh(batch).state, stored()) == ("draft", before)
    assert confirm(batch).state == "done"
    assert record_of(horse("Ash")) == "4: 1-0-2"
    assert not Upload.objects.exists()


def test_a_dead_import_shows_nowhere(guild, dead):
    assert visible() == dead.seen_before
    User.objects.filter(pk=guild.steward.pk).update(is_superuser=True)
    client, api, elm = reader(guild.steward), f"/api/v1/clubs/{guild.club.slug}", horse("Elm")
    for path in (
        *("/home/", guild.url("club"), guild.url("directory"), guild.url("rankings"), elm.get_absolute_url()),
        *(guild.url("export", kind, "csv") for kind in ("horses", "riders", "results", "rankings")),
        *(f"{api}/{rest}" for rest in ("horses", "riders", "stables", f"horses/{elm.pk}/results")),
        *(f"/admin/stables/{model}/" for model in ("horse", "rider", "stable", "result")),
    ):
        response = client.get(path)
        assert response.status_code == 200, path
        assert not [
            word for word in (">Ash<", '"Ash"', "Ash,", "Slim", "Far Yard", "Plate") if word in response.text
        ], path
    assert client.get(f"{api}/horses/{Horse._base_manager.get(name='Ash').pk}").status_code == 404
    assert client.get("/admin/stables/upload/").status_code == 404
    with pytest.raises(Refused, match="already has a stable"):
        guild.new_stable(guild.owner, "Far Yard")


def test_a_dead_import_is_cleared_up_and_tried_again(guild, dead):
    with pytest.raises(Refused, match="Another import"):
        attempt(guild, "horses", "name\nOak")
    fall_silent()
    assert confirm(dead).state == "done"
    assert Result.objects.count() == 5
    assert tallied(guild.club) == recount(guild.club)


@pytest.mark.parametrize("retried", [False, True])
def test_a_writer_that_was_given_up_for_dead_writes_no_more(guild, retried):
    batch = draft(guild, "results", RESULTS)

    def take_over():
        fall_silent()
        importing.clear_dead_batches()
        if retried:
            importing.claim(actor=Actor(guild.owner), batch=fresh(batch), state=Batch.State.WRITING)

    assert confirm(batch, in_mid_write(take_over)).state == ("writing" if retried else "draft")
    assert not Result.objects.exists()


def test_a_stable_opened_during_an_import_stops_it_cleanly(guild):
    batch = draft(guild, "results", RESULTS, by=guild.steward)
    confirm(batch, lambda stage, *_: stage == "Adding stables" and guild.new_stable(guild.owner, "Far Yard"))
    assert "changed during the import" in batch.error
    assert confirm(batch).state == "done"


def test_like_rows_are_two_starts_and_the_same_file_again_adds_nothing(guild):
    bring(guild, "results", RESULTS)
    before = visible()
    assert bring(guild, "results", RESULTS.replace("Ash", " ASH ")).preview["counts"]["present"] == 5
    assert visible() == before
    bring(guild, "results", RESULTS + ",,Ash,3,,,\n", answers={"undated": "same"})
    assert record_of(horse("Ash")) == "5: 1-0-3"


def test_one_problem_stops_it_all_unless_problems_are_left_out(guild):
    sheet, before = "Horse,Pos,Stable\nAsh,1,\nElm,1.5,Lost Yard", stored()
    batch = attempt(guild, "results", sheet, by=guild.steward)
    assert ([problem[:2] for problem in batch.preview["problems"]], stored()) == ([[3, "Pos"]], before)
    bring(guild, "results", sheet, by=guild.steward, skip_problems=True)
    assert stored()[:4] == [2, 1, 0, 1]


def test_namesakes_are_asked_about(guild):
    first, second = guild.horse("Ash"), guild.horse("ASH")
    sheet = "horse,position\nash,1"
    [(key, _, options, _)] = attempt(guild, "results", sheet).preview["questions"]
    assert list(dict(options)) == [str(first.pk), str(second.pk), "new", "skip"]
    assert not Result.objects.exists()
    bring(guild, "results", sheet, answers={key: str(second.pk)})
    assert (record_of(first), record_of(second)) == ("0: 0-0-0", "1: 1-0-0")


def test_an_owner_cannot_write_to_a_stable_that_they_do_not_keep(guild):
    theirs, yard = guild.horse("Ash", stable=guild.rival_stable), guild.rival_stable
    guild.horse("Elm")
    before = visible()
    with pytest.raises(PermissionDenied):
        draft(guild, "horses", "name\nOak", stable=yard)
    for kind, sheet in (
        ("results", "horse,position\nAsh,1"),
        *(("results", f"horse,position,stable\n{name},1,{yard}") for name in ("Ash", "Elm", "Oak")),
        *(("horses", f"name,stable,sire,bonus\n{name},{yard},Old,3") for name in ("Ash", "Elm", "Oak")),
        ("riders", f"name,stable\nSlim,{yard}"),
    ):
        attempt(guild, kind, sheet, skip_problems=True, answers={"horse:ash": str(theirs.pk)})
        assert visible() == before, sheet


def test_results_show_in_history_at_once_rank_on_approval_and_never_move_the_bonus(guild):
    ash = guild.horse("Ash", opening_bonus=2, by=guild.steward)
    batch, client = bring(guild, "results", RESULTS), reader(guild.owner)
    page = client.get(ash.get_absolute_url()).text
    assert all(words in page for words in ("Spring Plate", ">imported<", "undated"))
    lines = client.get(f"/api/v1/clubs/{guild.club.slug}/horses/{ash.pk}/results").json()["items"]
    assert {(line["imported"], line["precision"]) for line in lines} == {
        (True, "day"),
        (True, "year"),
        (True, "none"),
    }
    assert set(Tally.objects.values_list("scope", flat=True)) == {tallies.RECORD}
    with pytest.raises(PermissionDenied):
        importing.approve(actor=Actor(guild.owner), batch=batch)
    importing.approve(actor=Actor(guild.host), batch=batch)
    with pytest.raises(Refused):
        importing.approve(actor=Actor(guild.host), batch=batch)
    assert tallied(guild.club) == recount(guild.club)
    assert fresh(ash).bonus == 2


def test_a_bonus_awaits_a_host_and_is_only_for_a_horse_that_has_not_raced_here(guild):
    guild.run([guild.horse("Raced"), *guild.horses(4)])
    bring(guild, "results", "horse,position\nAsh,1")
    sheet = "name,bonus\nRaced,9\nAsh,4\nElm,-2"

    def bonuses():
        return [(one.bonus, one.asked_bonus) for one in map(horse, ("Raced", "Ash", "Elm"))]

    assert "has raced here" in bring(guild, "horses", sheet).preview["notes"][0][2]
    assert bonuses() == [(2, None), (0, 4), (0, -2)]
    assert bring(guild, "horses", sheet).preview["counts"]["present"] == 3
    bring(guild, "horses", sheet, by=guild.steward)
    assert bonuses() == [(2, None), (4, None), (-2, None)]

    seasons.open_season(actor=Actor(guild.steward), club=guild.club, name="Next", carries_bonus=False)
    again = bring(guild, "horses", sheet, by=guild.steward)
    assert horse("Ash").bonus == 4
    importing.undo(actor=Actor(guild.steward), batch=again)
    assert horse("Ash").bonus == 0


def test_pedigrees_link_in_any_order_and_hold_no_circle(guild):
    before = stored()
    batch = bring(guild, "horses", "name,sire,dam\nFoal,Ash,Old Mare\nAsh,Old Oak,")
    assert (horse("Foal").sire.sire, horse("Foal").dam) == (horse("Old Oak"), horse("Old Mare"))
    assert (horse("Ash").ancestor, horse("Old Oak").ancestor) == (False, True)
    assert "its own ancestor" in attempt(guild, "horses", "name,sire\nOld Oak,Foal").preview["problems"][0][2]
    raced = bring(guild, "results", "horse,position\nOld Oak,1")
    assert not horse("Old Oak").ancestor
    importing.undo(actor=Actor(guild.owner), batch=raced)
    assert horse("Old Oak").ancestor
    importing.undo(actor=Actor(guild.owner), batch=batch)
    assert stored() == before


@pytest.mark.parametrize("who", ["owner", "steward"])
def test_undo_leaves_the_club_as_it_was(guild, who):
    guild.run([guild.horse("Elm"), *guild.horses(4)])
    by, before, rows = getattr(guild, who), visible(), stored()
    batches = [
        bring(guild, "results", RESULTS, by=by),
        bring(guild, "horses", "name,coat,sire,bonus\nElm,grey,Old Oak,\nAsh,bay,Elm,3", by=by),
        bring(guild, "riders", "name,level\nSlim,4", by=by),
    ]
    for batch in reversed(batches):
        importing.undo(actor=Actor(by), batch=batch)
    assert (visible(), stored()) == (before, rows)
    assert tallied(guild.club) == recount(guild.club)
    with pytest.raises(Refused):
        importing.undo(actor=Actor(by), batch=batches[0])


def test_undo_keeps_what_has_since_been_used_edited_or_imported_over(guild):
    kept = ["Entered", "Edited", "Sold", "Sire", "Has Results", "Has Details"]
    batch = bring(guild, "horses", "\n".join(["name", "Idle", *kept]))
    guild.race([horse("Entered"), guild.horse("Foal", sire="Sire")])
    horses.save_horse(actor=Actor(guild.owner), horse=horse("Edited"), values={"notes": "Bites."})
    guild.transfer(horse("Sold"), guild.rival_stable)
    bring(guild, "results", "horse,position\nHas Results,1")
    bring(guild, "horses", "name,coat\nHas Details,grey")
    importing.undo(actor=Actor(guild.owner), batch=batch)
    assert set(Horse.objects.values_list("name", flat=True)) == {"Foal", *kept}


def test_undo_puts_back_only_what_still_can_be(guild):
    ash, sold = guild.horse("Ash", coat="bay", sire="Gone", dam="Dam"), guild.horse("Sold", coat="bay")
    batch = bring(guild, "horses", "name,coat,sex,sire,dam\nAsh,grey,mare,New Sire,New Dam\nSold,grey,,,")
    horses.save_horse(actor=Actor(guild.owner), horse=ash, values={"coat": "black"})
    horses.delete(actor=Actor(guild.owner), horse_or_rider=horse("Gone"))
    horses.save_horse(actor=Actor(guild.owner), horse=horse("Dam"), values={"dam": "Ash"})
    guild.transfer(sold, guild.rival_stable)
    importing.undo(actor=Actor(guild.owner), batch=batch)
    ash = fresh(ash)
    assert (ash.coat, ash.sex, ash.sire.name, ash.dam.name) == ("black", "", "New Sire", "New Dam")
    assert fresh(sold).coat == "grey"


@pytest.mark.parametrize("finished", [True, False])
def test_undo_keeps_an_opening_bonus_that_the_horse_has_raced_on(guild, finished):
    field, idle = guild.horses(5), guild.horse("Idle")
    batch = bring(guild, "horses", f"name,bonus\n{field[0].name},4\nIdle,3", by=guild.steward)
    race = guild.race(field)
    (guild.finish if finished else guild.start)(race)
    importing.undo(actor=Actor(guild.steward), batch=batch)
    assert (fresh(field[0]).opening_bonus, fresh(idle).bonus) == (4, 0)
    assert batch.undone["kept"] == [
        f"The changes to {field[0]} (opening bonus), which a later import or use relies on"
    ]
    importing.finish_undoing(actor=Actor(guild.steward), batch=batch)
    if not finished:
        guild.finish(race)
    assert list(field[0].results.values_list("bonus_before", "bonus_after")) == [(4, 6)]
