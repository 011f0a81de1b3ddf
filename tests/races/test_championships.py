"""Points, standings and champions."""

import csv
import io
from datetime import timedelta
from fractions import Fraction

import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import call_command

from chat.models import Message
from chat.services import webhooks
from clubs.access import Actor
from dice.errors import Refused
from dice.points import points_shown
from races.services import programme
from races.services.championships import delete_championship
from stables.services import merging
from tests.support import discord
from tests.support.championships import champions, championship, standings
from tests.support.clubs import Guild, client_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def guild():
    return Guild()


def test_ties_share_points_a_double_race_doubles_and_one_that_is_out_gets_none(guild):
    a, b, c, d = horses = guild.horses(4)
    series = championship(guild, [guild.run(horses, [1, 1, 3, None])], double=[guild.run([c, d])])
    assert standings(series) == [(1, c, "24"), (2, d, "12"), (3, a, "8"), (3, b, "8")]


@pytest.mark.parametrize(
    ("points", "shown"), [("20/3", "6.7"), ("25/4", "6.3"), ("8", "8"), ("200000", "200000")]
)
def test_points_are_shown_to_one_decimal(points, shown):
    assert points_shown(Fraction(points)) == shown


def test_thirds_are_kept_exact(guild):
    a, b, c, d, e = guild.horses(5)
    races = [*(guild.run([a, b, c], [1, 1, 1]) for _ in range(3)), guild.run([d, e]), guild.run([d, e])]
    assert standings(championship(guild, races))[:4] == [
        (1, a, "20"),
        (1, b, "20"),
        (1, c, "20"),
        (4, d, "20"),
    ]


def test_only_the_best_races_count_and_stables_keep_the_points_of_their_day(guild):
    a, b = guild.horse(), guild.horse(stable=guild.rival_stable)
    races = [guild.run([a, b]), guild.run([b, a])]
    guild.transfer(a, guild.rival_stable)
    series = championship(guild, [*races, guild.run([a, b])], best_of=2)
    assert standings(series) == [(1, a, "20"), (2, b, "16")]
    assert standings(series, "stable") == [(1, guild.rival_stable, "26"), (2, guild.stable, "10")]


def test_a_series_has_no_champion_until_the_host_says_that_it_is_over(guild):
    a, b = guild.horses(2)
    series = championship(guild, [guild.run([a, b])])
    assert not champions(series)
    assert "Crown the champion" in client_of(guild.host).get(series.get_absolute_url()).text
    client_of(guild.host).post(guild.url("crown-champion", series.pk))
    assert champions(series) == {a}


def test_the_last_race_crowns_and_an_undo_or_a_void_moves_the_title(guild):
    a, b = guild.horses(2)
    last, spare = guild.race([b, a]), guild.race([a, b])
    series = championship(guild, [guild.run([a, b]), spare], double=[last], complete=True)
    guild.finish(last)
    assert not champions(series)
    programme.delete_race(actor=Actor(guild.host), race=spare)
    assert not champions(series), "deleting a race crowns nobody"
    championship(guild, of=series, complete=True)
    assert champions(series) == {b}
    guild.hosted(last).undo()
    assert not champions(series)
    guild.void(guild.finish(last))
    assert champions(series) == {a}


def test_the_form_offers_the_next_race_night_however_many_follow_it(guild):
    race = guild.race()
    for week in range(1, 30):
        guild.race(card=guild.card(post_time=race.card.post_time + timedelta(weeks=week)))
    assert f'name="race-{race.pk}"' in client_of(guild.host).get(guild.url("new-championship")).text


def test_merging_two_records_adds_their_points(guild):
    a, twin, b = guild.horses(3)
    series = championship(guild, [guild.run([a, b]), guild.run([twin, b])], complete=True)
    assert champions(series) == {b}
    merging.merge(actor=Actor(guild.steward), keep=a, twin=twin)
    assert champions(series) == {a}


@pytest.mark.parametrize(
    ("points", "cause"), [([], "1 to 20 places"), ([1001], "0 to 1,000"), ([3, 4], "lower place cannot")]
)
def test_bad_points_are_refused(guild, points, cause):
    with pytest.raises(Refused, match=cause):
        championship(guild, points=points)


def test_another_clubs_race_cannot_count(guild):
    with pytest.raises(Refused, match="not one of this club's"):
        championship(guild, [Guild("Elsewhere").race()])


def test_only_a_steward_deletes_one_that_has_a_champion(guild):
    series = championship(guild, [race := guild.run(guild.horses(2))], complete=True)
    with pytest.raises(PermissionDenied):
        delete_championship(actor=Actor(guild.host), championship=series)
    delete_championship(actor=Actor(guild.steward), championship=series)
    assert guild.club.races.get() == race


def test_the_form_reads_points_as_people_type_them_and_leaves_a_race_that_it_never_showed(guild):
    first, host = guild.race(), client_of(guild.host)
    form = {"name": "Cup", "points": " 25-18, 15 ;12.", f"race-{first.pk}": "2"}
    host.post(guild.url("new-championship"), form)
    series = championship(guild, [second := guild.race()], of=guild.club.championships.get())
    host.post(guild.url("edit-championship", series.pk), form)
    assert series.points == [25, 18, 15, 12]
    assert dict(series.legs.values_list("race", "double")) == {first.pk: True, second.pk: False}
    refused = host.post(guild.url("new-championship"), form | {"points": "10, 6.5"})
    assert "“6.5” is not a whole number" in refused.text


def test_standings_reach_the_big_screen_the_home_page_and_discord(guild):
    a, b = guild.horse("@everyone"), guild.horse("<b>Bold")
    series = championship(guild, [race := guild.race([a, b])], complete=True)
    webhooks.connect(actor=Actor(guild.steward), club=guild.club, address=discord.new_address())
    guild.finish(race, [2, 1])
    for page in (f"{race.card.follow_url}screen/", guild.club.get_absolute_url(), series.get_absolute_url()):
        text = client_of(guild.owner).get(page).text
        assert "Winter Crown" in text
        assert "&lt;b&gt;Bold" in text
        assert "<b>Bold" not in text
    *_, result, last = Message.objects.order_by("pk")
    assert result.subject.endswith("the result")
    assert last.subject == "Winter Crown · final standings"
    assert "is the champion" in last.text


def test_the_page_and_the_command_export_the_same_standings(guild, capfdbinary, monkeypatch):
    monkeypatch.setattr("homestretch.management.base.prepare", lambda: None)  # It would close the connection.
    a, b, c = guild.horse("=1+1"), guild.horse("Bee"), guild.horse("Cee")
    series = championship(guild, [guild.run([a, b, c], [1, 2, 2])], points=[10, 6, 1])
    page = client_of(guild.owner).get(guild.url("export-standings", series.pk, "csv")).content
    call_command("export", "standings", club=guild.club.name, championship="winter crown")
    assert capfdbinary.readouterr().out.decode() == page.decode("utf-8-sig")
    heading, first, second, _ = csv.reader(io.StringIO(page.decode("utf-8-sig")))
    assert heading == ["rank", "horse", "stable", "points", "starts", "wins", "Race night: Race 1"]
    assert (first[1], second[:2], second[3:]) == ("'=1+1", ["2", "Bee"], ["3.5", "1", "0", "3.5"])
