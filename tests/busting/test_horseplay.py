"""Horseplay from a horse's page, with what comes of it, and the load sheet."""

import pytest

from busting.models import Incident
from busting.rules.horseplay import Load
from busting.services import horseplay
from clubs.access import Actor
from dice.errors import Refused
from stables.services import horses
from tests.support.clubs import client_of, fresh

pytestmark = pytest.mark.django_db


@pytest.fixture
def horse(guild):
    return guild.horse("Bracken", body=11, agility=14, control=8, threat=4)


@pytest.fixture
def post(guild, horse):
    client, url = client_of(guild.host), guild.url("horse-horseplay", horse.pk)
    return lambda do="roll", **typed: client.post(url, {"do": do, **typed}).text


def load(post, **figures):
    return post("load", **{f"load-{name}": value for name, value in figures.items()})


def test_the_chance_is_shown_beforehand_and_nothing_is_kept(post):
    assert "<b>50%</b>" in post("chance", kind="jump", dv=4)
    assert not Incident.objects.exists()


def test_a_loose_horse_that_spooks_flees_until_it_is_fetched(guild, horse, post):
    assert "stands its ground" in post(kind="spook-loose", die=8)
    assert not fresh(horse).fled
    post(kind="spook-loose", die=9)
    assert "Fetch it first" in post(kind="jump", die=9)
    with pytest.raises(Refused, match="has fled"):
        guild.race([fresh(horse)])
    client_of(guild.owner).post(guild.url("fetch-horse", horse.pk))
    assert not fresh(horse).fled
    assert [incident.what for incident in horse.incidents.all()] == [
        "Bracken was fetched back.",
        "Spook, loose: Bracken flees, and stays nearby until fetched.",
        "Spook, loose: Bracken stands its ground.",
    ]


@pytest.mark.parametrize(("die", "injuries"), [(13, []), (14, ["Moderate injury (thrown by Bracken)"])])
def test_a_ridden_horse_saves_on_its_riders_control_or_throws_them_and_flees(
    guild, horse, post, die, injuries
):
    rider = guild.rider("Wren", control=13)
    post(kind="spook-ridden", other="wren", die=die)
    assert [str(injury) for injury in rider.injuries.all()] == injuries
    assert fresh(horse).fled == bool(injuries)


@pytest.mark.parametrize(("die", "hurt"), [(4, True), (5, False), (10, False), (11, True)])
def test_a_trample_is_the_victims_body_against_the_horses_threat(guild, post, die, hurt):
    victim = guild.horse("Moss", body=10)
    post(kind="trample", other="Moss", die=die)
    assert [str(injury) for injury in victim.injuries.all()] == [
        "Moderate injury (trampled by Bracken)"
    ] * hurt


@pytest.mark.parametrize("kind", ["jump", "dodge", "outpace"])
def test_agility_saves_are_at_the_referees_dv_or_a_rivals_threat(guild, horse, post, kind):
    guild.horse("Moss", threat=7)
    post(kind=kind, dv=4, die=5)
    post(kind=kind, other="Moss", die=7)
    assert [incident.roll.partition("gility save: ")[2] for incident in horse.incidents.all()] == [
        "needed 8 to 14, rolled 7 (typed)",
        "needed 5 to 14, rolled 5 (typed)",
    ]


def test_injuries_fill_the_slots_and_no_more_until_one_is_healed(guild, post):
    victim = guild.horse("Moss", body=10, injury_slots=1)
    horseplay.injure(actor=Actor(guild.owner), horse=victim, severity="lesser", cause="a stone")
    with pytest.raises(Refused, match="every injury slot"):
        horseplay.injure(actor=Actor(guild.owner), horse=victim, severity="lesser", cause="a nail")
    post(kind="trample", other="Moss", die=20)
    horses.heal(actor=Actor(guild.owner), injury=victim.injuries.get())
    guild.race([fresh(victim), guild.horse()])


def test_a_name_or_a_figure_that_is_missing_is_asked_for(post):
    assert "No other rider in the club has that name" in post(kind="spook-ridden", other="Nobody")
    assert "BODY is needed" in post(kind="trample")
    assert not Incident.objects.exists()


def test_two_riders_just_fit_and_an_overload_is_refused(horse, post):
    assert "25 of 25 slots" in load(post, riders=2, cargo=1)
    assert "too heavy: 26 slots" in load(post, riders=2, cargo=2)
    assert fresh(horse).load_sheet.load["cargo"] == 1


def test_ruling_a_horse_that_is_hauling_is_neither_ridden_nor_raced(guild, horse, post):
    assert "hauling cannot be ridden" in load(post, riders=1, cart=50)
    assert "60 of 75 slots" in load(post, cargo=60, cart=50)
    assert "nobody is riding it" in post(kind="spook-ridden", score=10)
    with pytest.raises(Refused, match="is hauling"):
        guild.race([fresh(horse)])
    load(post, cart=0)
    assert not fresh(horse).hauling


@pytest.mark.parametrize(("how", "hours"), [({"riders": 1}, 6.5), ({"cart": 50}, 9), ({}, 9)])
def test_a_riding_horse_halves_the_hours_on_roads_but_not_in_rough_country(how, hours):
    assert Load(road_hours=5, rough_hours=4, **how).hours == hours


def test_standalone_horseplay_keeps_nothing(client):
    page = client.post("/horseplay/", {"do": "roll", "kind": "trample", "score": 10, "dv": 4, "die": 4})
    assert "tramples the victim" in page.text
    assert not Incident.objects.exists()
