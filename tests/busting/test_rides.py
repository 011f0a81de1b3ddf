"""Rides through the services: wounds, rest, undo, and the club's corral."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from busting import selectors
from busting.models import HIGHEST_PRICE, Attempt, Bronc, Condition, Incident, TakenWound
from busting.rules.horseplay import Load
from busting.services import health, horseplay
from clubs.access import COOKIE, Actor
from dice.errors import Refused
from live import access
from live.models import new_id
from live.services import play
from tests.homestretch.test_queries import copies
from tests.support.broncs import (
    KNOCK_OUT,
    LIGHT_FALL,
    mount,
    new_bronc,
    new_buster,
    quick_ride,
    remount,
    rest,
    tame,
)
from tests.support.clubs import Guild, client_of, fresh
from tests.support.games import Hosted

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["quick", "club"])
def ride(request):
    """A typed ride, by a rider whose own Strength is 5."""
    if request.param == "quick":
        return quick_ride(rider_strength=5)
    guild = request.getfixturevalue("guild")
    return mount(guild, new_bronc(guild), new_buster(guild, brawn=5))


def condition(ride):
    return str(selectors.condition_of_game(ride.game))


def test_ruling_a_knocked_out_rider_cannot_mount_until_the_referee_passes_the_time(ride):
    assert condition(ride.advance(*KNOCK_OUT)) == "Strength 1 of 5, knocked out for 15 min"
    with pytest.raises(Refused, match=r"knocked out for 1 more minute\."):
        remount(rest(ride, 14))
    assert condition(remount(rest(ride, 1))) == "Strength 1 of 5"


def test_ruling_a_rider_at_0_strength_cannot_mount_until_an_hour_has_passed(ride):
    for _ in range(2):
        ride = remount(ride.advance(*LIGHT_FALL))
    assert condition(ride.advance(*LIGHT_FALL)) == "Strength 0 of 5"
    with pytest.raises(Refused, match="at 0 Strength"):
        remount(rest(ride, 59))
    assert condition(remount(rest(ride, 1))) == "Strength 1 of 5"


def test_ruling_a_remount_starts_at_turn_1_with_no_carry(ride):
    again = remount(ride.advance(11).advance(*LIGHT_FALL))
    assert (again.state["turns"], again.state["carry"]) == (0, 0)
    assert remount(ride).game == again.game


def test_the_rider_may_roll_get_off_and_remount(ride):
    own = Hosted(ride.game, ride.rider(1)).advance(15).do(play.intervene, kind="dismount", post=1)
    assert (own.state["outcome"], condition(own)) == ("dismounted", "Strength 5 of 5")
    assert remount(own).advance(15).state["turns"] == 1


def test_nobody_gets_off_to_dodge_a_riding_check(ride):
    with pytest.raises(Refused, match="between rounds"):
        ride.advance(1).do(play.intervene, kind="dismount", post=1)


def test_nobody_rests_in_the_saddle_even_by_way_of_an_earlier_ride(ride):
    with pytest.raises(Refused, match="in the saddle"):
        rest(ride, 60)
    remount(ride.advance(*LIGHT_FALL))
    with pytest.raises(Refused, match="in the saddle"):
        rest(ride, 60)


@pytest.mark.parametrize("minutes", [0, -60, 10**8])
def test_a_rest_is_from_a_minute_to_a_year(ride, minutes):
    with pytest.raises(Refused, match="one minute to a year"):
        rest(ride.advance(*LIGHT_FALL), minutes)


def test_undoing_a_fall_takes_back_the_wound_and_any_rest_towards_it(ride):
    rest(ride.advance(*KNOCK_OUT), 10).undo()
    assert selectors.condition_of_game(ride.game).health == (0, 0, 0)
    assert condition(ride.advance(*LIGHT_FALL)) == "Strength 3 of 5"
    assert [str(wound) for wound in TakenWound.objects.all()] == ["Light, abdomen"]


def test_a_fall_stands_once_the_horse_has_been_ridden_again(ride):
    remount(ride.advance(*LIGHT_FALL)).advance(15)
    with pytest.raises(Refused, match="another ride"):
        ride.undo()


def test_a_broken_horse_cannot_be_remounted(ride):
    with pytest.raises(Refused, match="already broken"):
        remount(tame(ride))


def test_a_fall_stands_once_the_rider_has_ridden_another_horse(guild):
    rider = new_buster(guild)
    first = rest(mount(guild, new_bronc(guild), rider).advance(*KNOCK_OUT), 600)
    mount(guild, new_bronc(guild), rider).advance(*KNOCK_OUT)
    with pytest.raises(Refused, match="has had another ride"):
        first.undo()
    assert condition(first) == "Strength 6 of 10, knocked out for 15 min"


def test_a_void_ride_frees_the_horse_and_the_rider(guild):
    bronc, rider = new_bronc(guild), new_buster(guild)
    ride = tame(mount(guild, bronc, rider))
    page, url = bronc.horse.get_absolute_url(), guild.url("void-ride", ride.game.id)
    steward = client_of(guild.steward)
    assert [url in client.get(page).text for client in (steward, client_of(guild.host))] == [True, False]
    assert url not in steward.post(url, {"reason": "The wrong horse."}, follow=True).text
    assert (bronc.attempts.get().outcome, fresh(bronc.horse).unbroken) == ("void", True)
    assert "The wrong horse." in steward.get(ride.view.url).text
    mount(guild, bronc, rider)


def test_a_steward_voids_no_ride_of_another_club(guild):
    other = Guild("Far Downs")
    ride = tame(mount(other, new_bronc(other), new_buster(other)))
    assert client_of(guild.steward).get(guild.url("void-ride", ride.game.id)).status_code == 404


@pytest.mark.parametrize("strength", [0, 5, 26])
def test_a_strength_outside_6_to_25_is_refused(guild, strength):
    for start in (quick_ride, lambda figure: new_bronc(guild, figure)):
        with pytest.raises(Refused, match=r"6|25"):
            start(strength)
    typed = {
        "name": "Ash",
        "strength": strength,
        "rider": "Slim",
        "riding": 9,
        "rider_strength": 9,
        "dice": "typed",
    }
    for url in ("/ride/", guild.url("add-bronc")):
        response = client_of(guild.host).post(url, typed)
        assert (response.status_code, list(response.context["form"].errors)) == (422, ["strength"])


def test_one_rider_to_a_bronc_and_one_bronc_to_a_rider(guild):
    bronc, rider = new_bronc(guild), new_buster(guild, "Calamity")
    ride = mount(guild, bronc, rider)
    for pair in ((bronc, new_buster(guild)), (new_bronc(guild), rider)):
        with pytest.raises(Refused, match="Calamity is still on Widowmaker"):
            mount(guild, *pair)
    ride.do(play.abandon)
    mount(guild, bronc, rider)


@pytest.mark.parametrize(
    ("load", "cause"), [({"cart": 50}, "is hauling"), ({"cargo": 14}, "overloaded: 26 slots")]
)
def test_a_bronc_that_is_hauling_or_has_no_room_for_a_rider_cannot_be_ridden(guild, load, cause):
    bronc, rider = new_bronc(guild), new_buster(guild)
    horseplay.set_load(actor=Actor(guild.host), horse=bronc.horse, load=Load(**load))
    with pytest.raises(Refused, match=cause):
        mount(guild, bronc, rider)
    horseplay.set_load(actor=Actor(guild.host), horse=bronc.horse, load=Load(cargo=13))
    mount(guild, bronc, rider)
    with pytest.raises(Refused, match="is still on"):
        horseplay.set_load(actor=Actor(guild.host), horse=bronc.horse, load=Load(**load))


def test_a_rider_needs_a_riding_skill_and_a_strength(guild):
    with pytest.raises(Refused, match="needs a Riding skill and a Strength"):
        mount(guild, new_bronc(guild), guild.rider(riding=12))


@pytest.mark.parametrize("dice", [[20, 20], [15] * 20], ids=["broken", "winded"])
def test_a_horse_races_only_once_broken_and_for_the_stable_that_the_referee_named(guild, dice):
    bronc = new_bronc(guild)
    with pytest.raises(Refused, match="is unbroken"):
        guild.race([bronc.horse, guild.horse()])
    ride = mount(guild, bronc, new_buster(guild), destination=guild.rival_stable)
    for die in dice:
        ride.advance(die)
    horse = fresh(bronc.horse)
    assert horse.stable == guild.rival_stable
    assert ride.view.url in client_of(guild.rival).get(horse.get_absolute_url()).text
    guild.run([horse, guild.horse()])
    with pytest.raises(Refused, match="has raced since"):
        ride.undo()


def test_a_taming_stands_from_the_start_of_the_horses_first_race(guild):
    bronc, rider = new_bronc(guild), new_buster(guild)
    ride = tame(mount(guild, bronc, rider))
    race = guild.race([fresh(bronc.horse), guild.horse()])
    guild.start(race)
    with pytest.raises(Refused, match="has raced since"):
        ride.undo()
    assert not fresh(bronc.horse).unbroken


def test_undoing_a_taming_puts_the_horse_back_in_the_corral(guild):
    bronc = new_bronc(guild)
    tame(mount(guild, bronc, new_buster(guild))).undo()
    horse = fresh(bronc.horse)
    assert (horse.unbroken, horse.stable.corral, bronc.attempts.get().outcome) == (True, True, "")


def test_the_corral_shows_the_price_the_attempts_and_the_riders_thrown(guild):
    bronc, host = new_bronc(guild, price=HIGHEST_PRICE), client_of(guild.host)
    remount(mount(guild, bronc, new_buster(guild)).advance(*LIGHT_FALL)).advance(*LIGHT_FALL)
    mount(guild, bronc, new_buster(guild)).advance(*LIGHT_FALL)
    mount(guild, bronc, new_buster(guild)).do(play.intervene, kind="dismount", post=1)
    tame(mount(guild, new_bronc(guild, name="Lamb"), new_buster(guild)))
    prices = (HIGHEST_PRICE, 1200, -1, "", HIGHEST_PRICE + 1)
    url = guild.url("set-price", bronc.horse_id)
    assert [host.post(url, {"price": price}).status_code for price in prices] == [302, 302, 422, 422, 422]
    page = client_of(guild.owner).get(guild.url("corral"))
    assert "Asking 1,200 · 4 attempts · has thrown 2 riders" in page.text
    assert page.context["page"].rows == [bronc]
    assert "<dt>Riders thrown</dt><dd>2</dd>" in host.get(bronc.horse.get_absolute_url()).text


def test_time_passes_for_every_hurt_rider_who_is_not_on_a_bronc(guild):
    resting, riding = (
        mount(guild, new_bronc(guild), new_buster(guild)).advance(*LIGHT_FALL) for _ in range(2)
    )
    remount(riding)
    health.pass_time(actor=Actor(guild.host), club=guild.club, minutes=60)
    assert [condition(resting), condition(riding)] == ["Strength 9 of 10", "Strength 8 of 10"]


def test_a_quick_ride_has_no_field_to_edit(client):
    game = quick_ride().game
    client.cookies[COOKIE] = access.host_token(game)
    for page in ("field/", "field/add/", "field/scratch/"):
        response = client.post(game.get_absolute_url() + page, {"version": 1, "name": "Late", "post": 1})
        assert response.status_code in (404, 422)


def test_each_page_makes_the_same_queries_for_5_rows_as_for_500(guild):
    bronc, rider = new_bronc(guild), new_buster(guild)
    game = mount(guild, bronc, rider).advance(*LIGHT_FALL).game
    attempt, hurt, wound = Attempt.objects.get(), Condition.objects.get(), TakenWound.objects.get()
    pages = [guild.url("corral"), guild.url("attempts", bronc.horse_id)]
    pages += [bronc.horse.get_absolute_url(), rider.get_absolute_url()]
    clients = [client_of(guild.owner), client_of(guild.host)]

    def queries_after_adding(numbers):
        def add(row, **changes):
            return dict(
                zip(numbers, type(row).objects.bulk_create(copies(row, numbers, **changes)), strict=True)
            )

        horses, riders = add(bronc.horse), add(rider)
        broncs = add(bronc, horse=horses.get)
        add(hurt, rider=riders.get)
        add(Incident(horse=bronc.horse, what="It jumped."))
        for others in ({"rider": riders.get}, {"bronc": broncs.get}):
            games = add(game, id=lambda _: new_id())
            add(attempt, game=games.get, **others)
        add(wound, game=games.get)
        counts = []
        for client in clients:
            for page in pages:
                connection.queries_log.clear()
                with CaptureQueriesContext(connection) as made:
                    assert client.get(page).status_code == 200
                counts.append((page, len(made)))
        return counts

    assert queries_after_adding(range(5)) == queries_after_adding(range(5, 500))
    assert Bronc.objects.count() > 500
