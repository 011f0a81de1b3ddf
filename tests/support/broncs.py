"""Broncs and rides for tests. The dice suit the default ride: Strength 13, Riding 12, with tack."""

from busting.services import health, rides
from clubs.access import Actor
from live.services import games
from tests.support.games import Hosted

LIGHT_FALL = (1, 20, 11, 1)
KNOCK_OUT = (1, 20, 20, 6, 15)


def ride_entry(strength=13, riding=12):
    return {"name": "Widowmaker", "strength": strength, "rider": "Calamity", "riding": riding}


def quick_ride(strength=13, *, riding=12, sealed=False, **more):
    return Hosted(rides.start_quick(entry=ride_entry(strength, riding), options={}, sealed=sealed, **more))


def new_bronc(guild, strength=13, *, price=0, **values):
    values = {"name": "Widowmaker", **values}
    return rides.add_bronc(
        actor=Actor(guild.host), club=guild.club, values=values, strength=strength, price=price
    )


def new_buster(guild, name=None, **values):
    return guild.rider(name, **{"riding": 12, "brawn": 10, **values})


def mount(guild, bronc, rider, *, destination=None, sealed=False):
    game = rides.mount(
        actor=Actor(guild.host),
        bronc=bronc,
        rider=rider,
        destination=destination or rider.stable,
        options={},
        sealed=sealed,
    )
    return Hosted(game, Actor(guild.host))


def remount(ride):
    return Hosted(games.run_again(game_id=ride.game.id, actor=ride.actor), ride.actor)


def rest(ride, minutes):
    return ride.do(health.rest_after, minutes=minutes)


def tame(ride):
    return ride.advance(20).advance(20)
