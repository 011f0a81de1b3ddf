"""A form that was left open while someone else changed the same thing."""

from datetime import UTC, datetime

import pytest

from clubs.access import COOKIE, Actor
from clubs.models import Role
from live import access
from races.models import Course
from races.selectors import fields
from races.services import automatic_cards, entries, programme, quick
from stables.models import Batch, Horse
from stables.services import seasons, stables
from stables.services.horses import save_horse
from tests.live.test_pasting import RIDER
from tests.support.clubs import client_of, fresh
from tests.support.forms import Page, form_at
from tests.support.games import Hosted, named
from tests.support.sheets import bring, confirm, draft

pytestmark = pytest.mark.django_db


def test_a_cards_form_leaves_another_hosts_pause_closing_and_new_time(guild):
    card = guild.card(
        automatic=True, post_time=datetime(2100, 1, 1, 20, tzinfo=UTC), time_zone="Europe/Paris"
    )
    client, later = client_of(guild.host), datetime(2100, 1, 2, 20, tzinfo=UTC)
    form = form_at(client, guild.url("edit-card", card.pk), "name")
    other = guild.member(Role.HOST)
    automatic_cards.switch(actor=Actor(other), card=card, on=False)
    programme.save_card(
        actor=Actor(other), club=guild.club, card=card, values={"entries_open": False, "post_time": later}
    )
    # The page's script has put the time into the browser's zone.
    form.send(client, name="Friday", post_time="2100-01-01T15:00", time_zone="America/New_York")
    card = fresh(card)
    assert (card.name, card.automatic, card.entries_open) == ("Friday", False, False)
    assert (card.post_time, card.time_zone) == (later, "Europe/Paris")


def test_when_both_changed_one_field_the_form_says_so_and_a_second_save_decides(guild):
    horse, client = guild.horse("Ash", notes="one\ntwo", body=5), client_of(guild.owner)
    form = form_at(client, guild.url("edit-horse-or-rider", "horse", horse.pk), "name")
    save_horse(actor=Actor(guild.steward), horse=horse, values={"name": "Elm", "notes": "three", "body": 9})
    refused = form.send(client, name="Oak")
    assert "Someone else changed this to “Elm”" in refused.text
    assert fresh(horse).name == "Elm"
    Page(refused).forms[0].send(client)
    assert (fresh(horse).name, fresh(horse).notes, fresh(horse).body) == ("Oak", "three", 9)


def test_the_forms_of_a_club_a_stable_a_race_its_posts_and_a_load(guild):
    client, horses = client_of(guild.steward), guild.horses(2)
    riders = [guild.rider(strength=9, intelligence=9, agility=9) for _ in horses]
    race = guild.race(horses, riders=riders, system="flat")
    first, second = fields.field_of(race)
    settings = form_at(client, guild.url("club-settings"), "name")
    stable = form_at(client, guild.url("edit-stable", guild.stable.pk), "name")
    conditions = form_at(client, guild.url("edit-race", race.pk), "name")
    posts = form_at(client, race.get_absolute_url(), f"post-{first.pk}")
    load = form_at(client, guild.url("horse-horseplay", horses[0].pk), "load-cargo")

    seasons.change_settings(
        actor=Actor(guild.steward),
        club=guild.club,
        name="Downs",
        public=True,
        systems=["flat"],
    )
    stables.save_stable(
        actor=Actor(guild.steward), club=guild.club, stable=guild.stable, values={"owner": guild.rival}
    )
    programme.save_race(
        actor=Actor(guild.host), race=race, values={"options": {"rounds": 2, "jumps": [5]}, "sealed": True}
    )
    entries.set_posts(actor=Actor(guild.host), race=race, posts={first.pk: 2, second.pk: 1}, modifiers={})
    load.send(client, do="load", load__cargo=3)

    settings.send(client, currency="gold")
    stable.send(client, name="New Yard")
    conditions.send(client, purse=50)
    posts.send(client, **{f"modifier-{first.pk}": 4})
    load.send(client, do="load", load__road_hours=2)
    club, race = fresh(guild.club), fresh(race)
    assert (club.name, club.public, club.systems, club.currency) == ("Downs", True, ["flat"], "gold")
    assert (fresh(guild.stable).name, fresh(guild.stable).owner) == ("New Yard", guild.rival)
    assert (race.options["jumps"], race.sealed, race.purse) == ([5, None], True, 50)
    assert (fresh(first).post, fresh(first).modifier) == (2, 4)
    assert [fresh(horses[0]).load_sheet.load[name] for name in ("cargo", "road_hours")] == [3, 2]


@pytest.fixture
def grid(client):
    hosted = Hosted.new("flat", named(3, **RIDER))
    client.cookies[COOKIE] = access.host_token(hosted.game)
    return hosted, form_at(client, hosted.view.url + "field/", "form-0-name")


def test_the_grid_keeps_a_runner_that_was_added_and_does_not_bring_back_one_that_was_scratched(client, grid):
    hosted, form = grid
    quick.add(game=fresh(hosted.game), actor=hosted.actor, version=1, name="Late")
    quick.scratch(game=fresh(hosted.game), actor=hosted.actor, version=2, post=1)
    for _ in range(2):
        answer = form.send(client, form__1__str=14)
    field = [(entry["name"], entry["str"]) for entry in hosted.state["entries"]]
    assert field == [("Runner 2", 14), ("Runner 3", 10), ("Late", 10)]
    assert "Someone else removed Runner 1" in client.get(answer["Location"]).text


def test_more_rows_adds_rows_and_keeps_what_was_typed_in_unnamed_ones(client, grid):
    again = Page(grid[1].send(client, do="rows", form__4__str=17, form__4__crop="on")).forms[0]
    assert (again.values["form-TOTAL_FORMS"], again.values["form-4-str"], again.values["form-8-str"]) == (
        "9",
        "17",
        "10",
    )
    assert ("form-4-crop" in again.values, "form-8-crop" in again.values) == (True, False)
    assert "needs a name" in again.send(client).text
    assert again.send(client, form__4__name="Late").status_code == 302
    assert grid[0].state["entries"][3] | {"crop": True, "str": 17} == grid[0].state["entries"][3]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"form-0-str": ""}, "STR: Give a number"), ({"form-2-post": 1}, "Runner 1 has lane 1 too")],
)
def test_the_grid_settles_nothing_in_silence(client, grid, change, cause):
    assert cause in grid[1].send(client, **change).text
    assert grid[0].view.version == 1


def test_a_course_is_replaced_only_after_asking(client):
    def keep(**more):
        sent = {"design": "save", "course_name": "Aintree", "ties": "dead-heat", **more}
        return client.post("/designer/flat/", sent, headers={"HX-Request": "true"}).status_code

    assert [keep(rounds=3), keep(rounds=3), keep(rounds=4)] == [200, 200, 428]
    assert Course.objects.get().options["rounds"] == 3
    assert (keep(rounds=4, confirmed="yes"), Course.objects.get().options["rounds"]) == (200, 4)


def test_throwing_a_preview_away_never_undoes_its_import(guild):
    client = client_of(guild.owner)
    saved, unwanted = draft(guild, "horses", "name\nAsh"), draft(guild, "horses", "name\nElm")
    assert 'name="throw_away"' in client.get(saved.get_absolute_url()).text
    confirm(saved)
    answers = [
        client.post(guild.url("undo-batch", batch.pk), {"throw_away": ""}, follow=True).text
        for batch in (saved, unwanted)
    ]
    assert "no longer a preview" in answers[0]
    assert "has been thrown away" in answers[1]
    assert list(Batch.objects.values_list("state", flat=True)) == ["done"]
    assert [horse.name for horse in Horse.objects.all()] == ["Ash"]


def test_after_a_sale_the_seller_is_told_and_the_buyer_is_not_offered_the_sellers_record(guild):
    bring(guild, "horses", "name,starts,wins\nAsh,5,2")
    ash = Horse.objects.get()
    assert "Edit the earlier record" in client_of(guild.owner).get(ash.get_absolute_url()).text
    guild.transfer(ash, guild.rival_stable)
    late = client_of(guild.owner).post(guild.url("offer", "horse", ash.pk), {"cancel": ""}, follow=True)
    assert "Ash is no longer on offer" in late.text
    assert "Edit the earlier record" not in client_of(guild.rival).get(ash.get_absolute_url()).text
    assert "Edit the earlier record" in client_of(guild.host).get(ash.get_absolute_url()).text
