"""A club that is hard to fit on a phone: full fields, and every name as long as it may be."""

import json
from itertools import count

from django.conf import settings
from django.template.loader import render_to_string

from chat.services import webhooks
from clubs.access import Actor
from clubs.models import Role, User
from clubs.services import accounts, clubs
from live import access
from live.services import games as games_services
from live.services.games import create
from races.models import Race
from races.services import entries
from stables.models import Batch, Injury
from stables.services import importing
from stables.services.horses import offer
from tests.support import discord
from tests.support.broncs import KNOCK_OUT, mount, new_bronc, ride_entry
from tests.support.championships import amend, championship
from tests.support.clubs import Guild, client_of
from tests.support.games import Hosted
from tests.support.sheets import bring, draft

WORDS = (
    "Whistlejacket of Northumberland and the Extraordinary Thunderstorm over Montgomery Meadows at Midnight"
)
HORSE = {"body": 14, "agility": 14, "control": 14, "threat": 2}
RIDER = {"strength": 12, "intelligence": 12, "agility": 12, "control": 16, "riding": 12, "brawn": 10}
OPTIONS = {"race-day": {}, "flat": {"aids": True, "jumps": [None, 5, None, 10]}, "hazard": {}}
ERRORS = ("400", "403_csrf", "422", "429", "500", "503")

_serial = count(1)


def spaced(length):
    return f"{next(_serial)} {WORDS} {WORDS}"[:length].strip()


def solid(length):
    return f"{next(_serial)}{WORDS.title().replace(' ', '') * 3}"[:length]


def either(number, length):
    return solid(length) if number % 4 == 0 else spaced(length)


def seeded(hosted):
    hosted.game.seed = "7" * 64
    hosted.game.save()
    return hosted


def fill_stables(guild):
    for user in (guild.steward, guild.owner):
        user.username = solid(User._meta.get_field("username").max_length)
        user.save()
    guild.stable = guild.new_stable(guild.steward, spaced(60))
    guild.rival_stable = guild.new_stable(guild.owner, solid(60))
    horses, riders = [], []
    for number in range(20):
        stable = guild.stable if number % 3 else guild.rival_stable
        breeding = {"sire": solid(60), "dam": spaced(60), "notes": solid(200)} if number < 2 else {}
        horses.append(guild.horse(either(number, 60), stable=stable, **HORSE, **breeding))
        riders.append(guild.rider(either(number, 60), stable=stable, **RIDER))
    return horses, riders


def put_on_races(guild, horses, riders):
    """For each system a race that is over, one that is running and one still to run."""
    names = {}
    # The races that are over come last, because a hazard race may leave its horses unfit to enter.
    cards = {
        "next": guild.card(name=solid(80), entries_open=True),
        "live": guild.card(name=solid(80)),
        "over": guild.card(name=spaced(80)),
    }
    short = guild.race(card=cards["next"], name=solid(80))
    entries.enter(actor=Actor(guild.owner), race=short, horse=horses[0], rider=riders[0])
    void = guild.run(horses[:3], card=cards["over"], name=spaced(80))
    games_services.void(game_id=void.game_id, actor=Actor(guild.steward), reason=solid(300))
    for when, card in cards.items():
        for number, (system, options) in enumerate(OPTIONS.items()):
            conditions = {"name": either(number, 80), "purse": 1_000_000, "options": options, "sealed": True}
            field = (horses, riders) if when != "live" else fill_field(guild)
            race = guild.race(field[0], riders=field[1], card=card, system=system, **conditions)
            names[f"{when}_{system}"] = race.pk
            if when != "next":
                hosted = seeded(guild.start(race))
                hosted.finish() if when == "over" else hosted.advance().advance()
                names[f"{when}_{system}_game"] = hosted.game.pk
                names[f"{when}_{system}_seat"] = access.rider_tokens(hosted.game)[0]
        names |= {f"{when}_card": card.pk, f"{when}_key": card.room_id}
    return names | {"short": short.pk, "void": void.pk, "void_game": void.game_id}


def fill_field(guild):
    """Horses and riders that are in no other running race."""
    return (
        [guild.horse(either(number, 60), **HORSE) for number in range(20)],
        [guild.rider(either(number, 60), **RIDER) for number in range(20)],
    )


def quick_games():
    figures = {"body": 12, "agility": 12, "control": 12, "rider_control": 14, "threat": 2}
    field = [{"name": either(number, 80), **figures} for number in range(20)]
    ride = ride_entry() | {"name": solid(60), "rider": spaced(60)}
    games = {
        "gate": create(system="hazard", options={}, entries=field, sealed=False, title=solid(100)),
        "ride": create(system="busting", options={}, entries=[ride], sealed=False),
    }
    Hosted(games["ride"]).advance(20)
    names = {}
    for name, game in games.items():
        names[name], names[f"{name}_host"] = game.pk, access.host_token(game)
        names[f"{name}_seat"] = access.rider_tokens(game)[0]
    return names


def imports(guild):
    lines = [f"{either(row, 60)},{either(row, 200)},{row + 1},2020-01-{row + 13},x" for row in range(4)]
    sheet = "\n".join([f"horse,race,position,date,{solid(60)}", *lines])
    done = bring(guild, "results", sheet, by=guild.owner, stable=guild.rival_stable)
    preview = draft(guild, "results", f"{sheet}\n{solid(60)},,{solid(60)},never,x", by=guild.steward)
    importing.claim(actor=Actor(guild.steward), batch=preview, state=Batch.State.READING)
    importing.work(preview)
    undone = bring(guild, "results", sheet, by=guild.steward, stable=guild.rival_stable)
    importing.undo(actor=Actor(guild.steward), batch=undone)
    result, other = done.results.order_by("pk")[:2]
    for batch in (done, preview, undone):
        batch.name = solid(196) + ".csv"
        batch.save(update_fields=["name"])
    return {
        "imported": done.pk,
        "preview": preview.pk,
        "undone": undone.pk,
        "old": result.horse_id,
        "old_result": result.pk,
        "twin": other.horse_id,
    }


def main():
    """Fills the database. Prints what addresses are made of, the sessions' cookies and the error pages."""
    guild = Guild(solid(80), public=True)
    other = clubs.found_club(actor=Actor(guild.steward), name=spaced(80), public=True)
    horses, riders = fill_stables(guild)
    names = put_on_races(guild, horses, riders) | quick_games() | imports(guild)
    bronc = new_bronc(guild, name=solid(60), price=1_000_000)
    fall = mount(guild, bronc, riders[0]).advance(*KNOCK_OUT)
    asking = guild.horse(solid(60), stable=guild.rival_stable, opening_bonus=4)
    offer(actor=Actor(guild.owner), horse_or_rider=asking, to=guild.stable)
    Injury.objects.create(horse=asking, severity="lesser", cause=solid(200))
    accounts.issue_token(user=guild.steward, name=solid(60))
    webhooks.connect(actor=Actor(guild.steward), club=guild.club, address=discord.new_address())
    run = list(guild.club.races.exclude(finished_at=None))
    amend(guild, Race.objects.get(pk=names["over_race-day"]), 1, reason=solid(300))
    names |= {
        "series": championship(guild, run, name=solid(80), best_of=2, complete=True).pk,
        "club": f"/c/{guild.club.slug}",
        "new_club": f"/c/{other.slug}",
        "invitation": clubs.invite(actor=Actor(guild.steward), club=guild.club, role=Role.OWNER).token,
        "solid_stable": guild.rival_stable.pk,
        "stable": guild.stable.pk,
        "solid_horse": horses[0].pk,
        "horse": horses[1].pk,
        "rider": riders[0].pk,
        "asking": asking.pk,
        "bronc": bronc.horse_id,
        "fall": fall.game.pk,
    }
    sessions = {
        role: client_of(getattr(guild, role)).cookies[settings.SESSION_COOKIE_NAME].value
        for role in ("steward", "owner")
    }
    errors = {
        name: render_to_string(f"{name}.html", {"cause": f"{solid(80)} has started."}) for name in ERRORS
    }
    print(json.dumps({"names": names, "sessions": sessions, "errors": errors}))
