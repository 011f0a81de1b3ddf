"""Every URL against every kind of visitor. A new URL needs a line in TABLE, and whatever it names in `scene`."""

import json
import re
from collections import defaultdict
from typing import NamedTuple

import pytest
from django.db import connection, transaction
from django.urls import get_resolver

from chat.services import webhooks
from clubs.access import COOKIE, Actor
from clubs.models import Role
from clubs.services import accounts, clubs
from homestretch.admin import site
from live import access
from live.services import play, players, rooms
from live.services.games import create, run_again
from races.selectors import fields
from stables.models import Injury
from stables.pictures import shrink
from stables.services import horses
from tests.support import discord
from tests.support.betting import bet, guest, with_betting
from tests.support.broncs import LIGHT_FALL, mount, new_bronc, new_buster, ride_entry
from tests.support.championships import amend, championship, feed
from tests.support.clubs import Guild, client_of, new_user, picture
from tests.support.games import Hosted, named
from tests.support.sheets import bring, draft

STEWARD = {"steward"}
HOSTS = STEWARD | {"host"}
KEEPERS = STEWARD | {"owner"}
MEMBERS = HOSTS | {"owner", "rival"}
SIGNED_IN = MEMBERS | {"outsider", "other steward"}
RIDER_LINK, HOST_LINK = {"rider's link"}, {"host's link"}
PLAYER, GUEST = {"player"}, {"guest"}
"""Both are in the quick rooms. The player rides the first runner of each."""
ANYONE = SIGNED_IN | RIDER_LINK | HOST_LINK | PLAYER | GUEST | {"bettor", "anonymous"}
READERS = {"members, or anyone if the club is public"}


class Row(NamedTuple):
    method: str
    path: str
    allowed: set
    data: dict
    status: int | None
    """What those who are allowed get. By default any success, and then a POST must also write."""
    others: int | None = None
    """What the rest get, if they are refused in words."""


def get(path, allowed, status=None):
    return [Row("GET", path, allowed, {}, status)]


def post(path, allowed, data=None, status=None, others=None):
    return [Row("POST", path, allowed, data or {}, status, others)]


def patch(path, allowed, data):
    return [Row("PATCH", path, allowed, data, None)]


def put(path, allowed, data):
    return [Row("PUT", path, allowed, data, None)]


def delete(path, allowed):
    return [Row("DELETE", path, allowed, {}, None)]


def form(path, allowed, data):
    return get(path, allowed) + post(path, allowed, data)


def game(action, data=None, status=None, *, also=frozenset(), method=post):
    """An action on a club's race and on a quick one. `{version}` and `{prompt}` are that game's."""
    return [
        row._replace(
            data={name: str(value).replace("{", "{" + kind + "_") for name, value in (data or {}).items()}
        )
        for kind, allowed in (("live", HOSTS), ("quick", HOST_LINK))
        for row in method(f"/watch/{{{kind}}}/{action}", allowed | also_in(kind, also), status=status)
    ]


def also_in(kind, others):
    return set(others) - PLAYER if kind == "live" else set(others) - MEMBERS


C = "/c/{club}"
API = "/api/v1/races"
CLUB_API = "/api/v1/clubs/{club}"
ADMIN = [f"/admin/{model._meta.app_label}/{model._meta.model_name}/" for model in site._registry]
SILKS = {"name": "New Yard", "silk": "red", "pattern": "sash", "trim": "white", "cap": "red"}
CARD = {"name": "Friday", "post_time": "2100-01-01T20:00", "time_zone": "UTC"}
RACE = {"class": "open", "ties": "dead-heat", "dice": "sealed"}
HEATS = {"heats": 1, "first": 2, "card": "{card}", "final_card": "{card}"}
FINAL = {"system": "race-day"}
RIDE = {"name": "Dynamite", "rider": "Slim", "riding": 12, "rider_strength": 10, "dice": "sealed"}
BET = {"key": "another", "kind": "win", "post": 1, "stake": 5}
SCREENS = ("", "board/", "share/", "overlay/", "screen/", "frame/")
LIMITS = {
    f"{stat}_{end}": number
    for stat in ("body", "agility", "control", "rider_control", "threat")
    for end, number in (("least", 2), ("most", 15))
}

# fmt: off
TABLE = [
    get("/", ANYONE),
    get("/healthz", ANYONE),
    # Only the holder of the link that `serve` prints, whom tests/faults/test_sharing.py plays.
    get("/sharing/?key=", set()),
    form("/sharing/box/", set(), {"do": "online"}),
    get("/sharing/address/", ANYONE),
    get("/sharing/qr/?path=/go/", ANYONE),
    get("/lobby/", ANYONE),
    get("/help/", ANYONE),
    get("/help/glossary/", ANYONE),
    get("/rules/", ANYONE),
    get("/rules/hazard/", ANYONE),
    get("/home/", SIGNED_IN),
    form("/clubs/new/", SIGNED_IN, {"name": "New Downs", "systems": "race-day"}),
    get("/join/?key={invitation_key}", ANYONE),
    post("/join/", SIGNED_IN, status=422),
    get("/accounts/delete/", SIGNED_IN),
    post("/accounts/delete/", SIGNED_IN, status=422),

    get("/accounts/login/", ANYONE),
    get("/accounts/logout/", ANYONE),
    get("/accounts/signup/", ANYONE),
    get("/accounts/inactive/", ANYONE),
    get("/accounts/reauthenticate/", SIGNED_IN),
    get("/accounts/reauthenticate/code/", SIGNED_IN),
    get("/accounts/reauthenticate/code/confirm/", SIGNED_IN),
    get("/accounts/password/change/", SIGNED_IN),
    get("/accounts/password/set/", SIGNED_IN),
    get("/accounts/login/code/confirm/", SIGNED_IN),
    *(get(f"/accounts/{page}/", ANYONE, 200) for page in ("email", "confirm-email", "confirm-email/key")),
    *(get(f"/accounts/password/reset/{page}", ANYONE, 200) for page in ("", "done/", "key/done/", "key/1-key/")),
    get("/accounts/3rdparty/", SIGNED_IN),
    get("/accounts/3rdparty/signup/", set()),
    get("/accounts/3rdparty/login/cancelled/", ANYONE),
    get("/accounts/3rdparty/login/error/", set()),
    *(get(f"/accounts/social/{page}/", ANYONE, 301) for page in ("login/cancelled", "login/error", "signup", "connections")),
    get("/accounts/discord/login/", ANYONE, 404),
    get("/accounts/discord/login/callback/", ANYONE, 404),

    get(C + "/", READERS),
    form(C + "/settings/", STEWARD, {"name": "Renamed", "systems": "race-day"}),
    form(C + "/delete/", STEWARD, {"name": "Willow Downs"}),
    form(C + "/seasons/new/", STEWARD, {"name": "Spring"}),
    form(C + "/discord/", STEWARD, {"address": discord.new_address()}),
    post(C + "/discord/test/", STEWARD),
    post(C + "/discord/remove/", STEWARD),
    get(C + "/members/", MEMBERS),
    post(C + "/members/{membership}/", STEWARD, {"role": 2}),
    post(C + "/members/{membership}/", KEEPERS, {"remove": ""}),
    post(C + "/invitations/", STEWARD, {"role": 1}),
    post(C + "/invitations/{invitation}/withdraw/", STEWARD),

    get(C + "/rankings/", READERS),
    get(C + "/directory/", READERS),
    get(C + "/imports/", MEMBERS),
    post(C + "/imports/", MEMBERS, {"kind": "horses"}, 422),
    get(C + "/imports/{draft}/", KEEPERS | HOSTS),
    post(C + "/imports/{draft}/", KEEPERS, {"confirm": ""}),
    post(C + "/imports/{imported}/approve/", HOSTS),
    post(C + "/imports/{draft}/undo/", KEEPERS | HOSTS, {"throw_away": ""}),
    post(C + "/imports/{imported}/undo/", KEEPERS | HOSTS),
    get(C + "/templates/horses.csv", MEMBERS),
    get(C + "/export/results.csv", READERS),
    get(C + "/export/horses.csv?stable={stable}", READERS),
    form(C + "/stables/new/", MEMBERS, SILKS),
    form(C + "/stables/{stable}/edit/", KEEPERS, SILKS),
    get(C + "/stables/{stable}/", READERS),
    get(C + "/stables/{stable}/horses/", READERS),
    form(C + "/stables/{stable}/horses/new/", KEEPERS, {"name": "Newcomer"}),
    post(C + "/stables/{stable}/riders/new/", KEEPERS, {"name": "Newcomer"}),
    get(C + "/horses/{horse}/", READERS),
    get(C + "/riders/{rider}/", READERS),
    get(C + "/horses/{horse}/results/", READERS),
    get(C + "/horses/{horse}/versus/?rival={spare}", READERS),
    get(C + "/horses/{horse}/picture/", READERS),
    form(C + "/horses/{horse}/results/new/", KEEPERS | HOSTS, {"position": 1, "stable": "{stable}"}),
    form(C + "/horses/{old_timer}/results/{old_result}/", KEEPERS | HOSTS, {"position": 2, "stable": "{stable}"}),
    post(C + "/horses/{old_timer}/results/{old_result}/", KEEPERS | HOSTS, {"delete": ""}),
    form(C + "/horses/{horse}/earlier/", KEEPERS | HOSTS, {"starts": 3}),
    get(C + "/horses/{horse}/merge/", STEWARD),
    get(C + "/horses/{horse}/merge/?twin={old_timer}", STEWARD),
    post(C + "/horses/{horse}/merge/", STEWARD, {"twin": "{old_timer}"}),
    form(C + "/horses/{horse}/edit/", KEEPERS, {"name": "Renamed"}),
    post(C + "/riders/{rider}/edit/", KEEPERS, {"name": "Renamed"}),
    post(C + "/horses/{horse}/retire/", KEEPERS),
    post(C + "/horses/{spare}/delete/", KEEPERS),
    form(C + "/horses/{horse}/offer/", KEEPERS, {"to": "{rival_stable}"}),
    post(C + "/horses/{spare}/offer/", KEEPERS, {"cancel": ""}),
    post(C + "/horses/{spare}/offer/answer/", STEWARD | {"rival"}, {"accept": ""}),
    post(C + "/horses/{horse}/injuries/{injury}/heal/", KEEPERS | HOSTS),
    post(C + "/horses/{spare}/bonus/", HOSTS, {"seen": 4, "approve": ""}),

    get(C + "/cards/", READERS),
    get(C + "/crest/", READERS, status=404),
    form(C + "/crest/edit/", STEWARD, {"description": "We ride on Fridays."}),
    post(C + "/horses/{spare}/enter/{race}/", KEEPERS | HOSTS),
    post(C + "/horses/{horse}/withdraw/{race}/", KEEPERS | HOSTS),
    post(CLUB_API + "/cards", HOSTS, {"name": "Friday", "post_time": "2100-01-01T20:00Z"}),
    post(CLUB_API + "/cards/{card}/races", HOSTS, {"system": "race-day"}),
    *(patch(CLUB_API + path, HOSTS, {"name": "Renamed"}) for path in ("/cards/{card}", "/races/{race}")),
    [Row("DELETE", CLUB_API + path, HOSTS, {}, None) for path in ("/cards/{card}", "/races/{race}")],
    get(C + "/cards/{card}/", READERS),
    *(get("/follow/{card_key}/" + page, ANYONE) for page in ("", "overlay/", "screen/")),
    post(C + "/cards/{card}/clock/", HOSTS, {"on": ""}),
    form(C + "/cards/new/", HOSTS, CARD),
    form(C + "/cards/{card}/edit/", HOSTS, CARD),
    post(C + "/cards/{card}/entries/", HOSTS),
    post(C + "/cards/{card}/accept/", HOSTS, {"seen": "{entry}:{fingerprint}"}),
    post(C + "/cards/{card}/fill/", HOSTS),
    post(C + "/cards/{card}/copy/", HOSTS),
    post(C + "/cards/{card}/delete/", HOSTS),
    form(C + "/cards/{card}/add/race-day/", HOSTS, RACE),
    get(C + "/races/{race}/", READERS),
    form(C + "/races/{race}/edit/", HOSTS, RACE),
    post(C + "/races/{race}/delete/", HOSTS),
    post(C + "/races/{race}/earlier/", HOSTS),
    get(C + "/races/{race}/candidates/", MEMBERS),
    post(C + "/races/{race}/enter/", KEEPERS | HOSTS, {"horse": "{spare}"}),
    post(C + "/races/{race}/accept/", HOSTS, {"seen": "{entry}:{fingerprint}"}),
    post(C + "/races/{race}/entries/{entry}/withdraw/", KEEPERS | HOSTS),
    post(C + "/races/{race}/entries/{entry}/scratch/", HOSTS),
    post(C + "/races/{race}/draw/", HOSTS),
    post(C + "/races/{race}/posts/", HOSTS),
    post(C + "/races/{race}/fill/", HOSTS),
    post(C + "/races/{race}/start/", HOSTS),
    post(C + "/races/{abandoned}/reopen/", HOSTS),
    form(C + "/races/{finished}/void/", STEWARD, {"reason": "A ringer"}),
    form(C + "/house-rules/", STEWARD, {"faces": "20"}),
    form(C + "/races/{finished}/amend/", STEWARD, {"post": 1, "reason": "Barging"}),
    post(C + "/races/{finished}/amend/{amendment}/back/", STEWARD),
    form(C + "/races/{final}/qualifying/", HOSTS, {"first": 1, "heats": "{finished}"}),
    post(C + "/races/{final}/choose/", HOSTS, {"horse": "{tied}"}),
    *(get(C + "/championships/" + page, READERS) for page in ("", "{series}/", "{series}/standings.csv")),
    *(form(C + f"/championships/{page}/", HOSTS, {"name": "Cup", "points": "3 1"}) for page in ("new", "{series}/edit")),
    post(C + "/championships/{series}/edit/", HOSTS, {"delete": ""}),
    post(C + "/championships/{series}/crown/", HOSTS),
    form(C + "/championships/{series}/heats/race-day/", HOSTS, RACE | HEATS | {"names": "{two_names}"}),

    form("/quick/", ANYONE, {"system": "race-day", "names": "Ash, Elm", "dice": "sealed"}),
    post("/quick/sample/", ANYONE),
    post("/designer/race-day/", ANYONE, status=200),
    post("/designer/race-day/advice/", ANYONE, status=200),
    post("/designer/race-day/advice/", HOSTS, {"race": "{race}"}, 200),
    get("/watch/{gate}/field/", HOST_LINK),
    post("/watch/{gate}/field/", HOST_LINK, status=422),
    post("/watch/{gate}/field/rival/", HOST_LINK, {"version": 1, "difficulty": "even"}),
    post(API + "/{gate}/rivals", HOST_LINK, {"version": 1}),
    post("/watch/{gate}/field/add/", HOST_LINK, {"version": 1, "name": "Late"}),
    post("/watch/{gate}/field/scratch/", HOST_LINK, {"version": 1, "post": 1}),
    *(get("/watch/{live}/" + page, ANYONE) for page in ("", "board/", "share/", "panel/")),
    *(get("/watch/{live}/" + page, ANYONE) for page in ("runner/1/", "dice/", "record.json")),
    *(get("/watch/{live}/" + page, ANYONE) for page in ("picture.png", "chart/")),
    get("/watch/{live}/enter/?key={rider_token}", ANYONE),
    get("/watch/{live}/enter/?key={host_token}", set()),
    *(get("/watch/{live}/" + page, ANYONE) for page in ("overlay/", "screen/", "frame/", "replay/", "odds/")),
    get("/watch/{over}/next/", ANYONE),
    get("/watch/{live}/runner/1/picture/", ANYONE),
    get("/watch/{finished_game}/next/", READERS),
    *(get("/watch/{live}/copy/" + style, ANYONE) for style in ("text/", "bbcode/", "markdown/")),
    post("/watch/{over}/again/", HOST_LINK, status=302),
    post("/watch/{live}/again/", HOSTS, status=422),
    game("links/", method=get),
    game("advance/", {"version": "{version}", "dice": "1 2 3"}),
    game("read-dice/", {"dice": "1 2 3"}, 200),
    game("answer/", {"prompt": "{prompt}", "throw": "1"}, 422, also=RIDER_LINK | PLAYER | {"owner"}),
    game("typed-dice/", method=get),
    game("correct/", {"version": "{version}", "slot": "1:1:call:1", "face": 9}),
    game("speakers/forget/"),
    game("undo/", {"version": "{version}"}),
    game("everyone-rolls/", {"on": "on"}),
    post(API + "/{quick}/everyone-rolls", HOST_LINK, {"on": True}),
    game("intervene/", {"version": "{version}", "kind": "pull-up", "post": 1}),
    game("abandon/", {"version": "{version}"}),
    game("time-limit/", {"seconds": 30}),
    game("say/", {"text": "What a race!"}),

    get("/go/", ANYONE),
    post("/go/", ANYONE, {"code": "{code}"}, 302),
    *(get(f"/room/{room}/{page}", ANYONE) for room in ("{lobby}", "{card_key}") for page in SCREENS),
    form("/room/{lobby}/join/", ANYONE, {"name": "Newcomer"}),
    post("/room/{lobby}/join/", ANYONE - PLAYER, {"claim": "{free_seat}"}, 302, others=422),
    post("/room/{quick_room}/join/", HOST_LINK | PLAYER, {"name": "Newcomer"}, 302, others=422),
    post("/room/{lobby}/settings/", HOST_LINK, {"joining": "locked"}),
    post("/room/{card_key}/settings/", HOSTS, {"code_wanted": "yes"}),
    post("/room/{lobby}/players/{player}/rename/", HOST_LINK, {"name": "Renamed"}),
    post("/room/{lobby}/players/{player}/remove/", HOST_LINK | PLAYER),
    post("/room/{lobby}/players/{guest}/remove/", HOST_LINK | GUEST),
    form("/room/{lobby}/limits/hazard/", HOST_LINK, LIMITS),
    post("/room/{ended_room}/next/", HOST_LINK, {"system": "flat"}),
    form("/room/{ended_room}/ride/", HOST_LINK, RIDE | {"rider": "Runner 2"}),
    form("/room/{card_key}/horse/", MEMBERS, {"name": "Newcomer", "shape": "horse", "race": "{race}"}),
    post("/room/{lobby}/betting/", HOST_LINK, {"on": "yes"}),
    post("/room/{card_key}/betting/", HOSTS, {"on": "yes"}),
    *(get(f"/room/{{betting_room}}/{page}/", ANYONE) for page in ("slip", "ledger")),
    post("/room/{betting_room}/bets/", ANYONE - HOST_LINK, BET | {"game": "{betting}", "price": "{price}", "name": "Wren"}),
    post("/room/{betting_room}/bets/take-back/", {"bettor"}, {"game": "{betting}", "bet": "{bet}"}),
    post(API + "/{betting}/bets", {"bettor"}, BET),
    post(API + "/{betting}/bets/{bet}/take-back", {"bettor"}),
    get("/api/v1/rooms/{betting_room}/ledger", ANYONE - {"anonymous"}),
    get(C + "/betting/", READERS),
    form(C + "/betting/adjust/", STEWARD, {"membership": "{membership}", "amount": 5, "why": "A prize"}),
    get("/api/v1/rooms/{lobby}", ANYONE),
    patch("/api/v1/rooms/{lobby}", HOST_LINK, {"joining": "locked"}),
    patch("/api/v1/rooms/{card_key}", HOSTS, {"code_hidden": True}),
    post("/api/v1/rooms/{lobby}/players", ANYONE, {"name": "Newcomer"}),

    form("/ride/", ANYONE, RIDE),
    get("/horseplay/", ANYONE),
    post("/horseplay/", ANYONE, {"do": "roll", "kind": "jump", "score": 10}, 200),
    get(C + "/corral/", READERS),
    form(C + "/corral/new/", HOSTS, {"name": "Dynamite"}),
    post(C + "/corral/time/", HOSTS, {"minutes": 60}),
    get(C + "/horses/{bronc}/attempts/", READERS),
    form(C + "/horses/{bronc}/mount/", HOSTS, {"rider": "{buster}", "dice": "sealed"}),
    post(C + "/horses/{bronc}/price/", HOSTS, {"price": 40}),
    post(C + "/horses/{bronc}/reveal/", HOSTS),
    form(C + "/rides/{fall}/void/", STEWARD, {"reason": "The wrong horse"}),
    form(C + "/horses/{horse}/horseplay/", KEEPERS | HOSTS, {"do": "roll", "kind": "jump", "score": 10}),
    form(C + "/horses/{horse}/injure/", KEEPERS | HOSTS, {"severity": "lesser", "cause": "a nail"}),
    post(C + "/horses/{stray}/fetch/", KEEPERS | HOSTS),
    post("/watch/{fall}/rest/", HOSTS, {"version": "{fall_version}", "minutes": 60}),
    post("/watch/{fall}/reveal/", HOSTS),
    post("/watch/{fall}/close/", HOSTS),
    post("/watch/{fall}/again/", HOSTS | RIDER_LINK | {"owner"}),
    get("/watch/{fall}/record.json", HOSTS),
    post("/watch/{quick_fall}/rest/", HOST_LINK, {"version": "{quick_fall_version}", "minutes": 60}),
    post("/watch/{quick_fall}/reveal/", HOST_LINK),
    post("/watch/{ride}/pace/", HOST_LINK | RIDER_LINK, {"seconds": 2}),
    post("/watch/{gate}/pace/", HOST_LINK, {"seconds": 2}),
    post("/watch/{live}/pace/", HOSTS),
    post("/api/v1/rides", ANYONE, {"name": "Dynamite", "rider": "Slim", "riding": 12}),
    get("/api/v1/rides/{quick_fall}/referee", HOST_LINK),
    post("/api/v1/rides/{quick_fall}/reveal", HOST_LINK),
    post("/api/v1/rides/{quick_fall}/rest", HOST_LINK, {"version": "{quick_fall_version}", "minutes": 60}),
    get("/api/v1/rides/{fall}/referee", HOSTS),
    get(API + "/{quick_fall}/record", HOST_LINK),
    post(API + "/{quick_fall}/again", HOST_LINK | RIDER_LINK),
    post(API + "/{ride}/pace", HOST_LINK | RIDER_LINK, {"seconds": 2}),
    post(API + "/{quick}/pace", HOST_LINK, {"seconds": None}),
    post(API + "/{quick}/say", HOST_LINK, {"text": "What a race!"}),
    post(API + "/{quick}/again", HOST_LINK, status=422),
    post("/api/v1/horseplay/save", ANYONE, {"kind": "jump", "score": 10}, 200),
    post("/api/v1/horseplay/load", ANYONE, {"riders": 1}, 200),

    get("/api/v1/", ANYONE, 404),
    get("/api/v1/docs", ANYONE),
    get("/api/v1/openapi.json", ANYONE),
    post(API, ANYONE, {"system": "race-day", "entries": [{"name": "Ash"}, {"name": "Elm"}]}),
    get(API + "/{live}", ANYONE),
    get(API + "/{live}/record", ANYONE),
    post(API + "/{quick}/advance", HOST_LINK, {"version": "{quick_version}", "dice": [1, 2, 3]}),
    post(API + "/{quick}/correct", HOST_LINK, {"version": "{quick_version}", "index": 0, "face": 9}),
    post(API + "/{quick}/undo", HOST_LINK, {"version": "{quick_version}"}),
    post(API + "/{quick}/events", HOST_LINK, {"version": "{quick_version}", "kind": "pull-up"}),
    post(API + "/{quick}/abandon", HOST_LINK, {"version": "{quick_version}"}),
    post(API + "/{quick}/answer", HOST_LINK | RIDER_LINK | PLAYER, {"prompt": "{quick_prompt}", "answer": 1}, 422),
    *(post(API + "/{live}/" + action, HOSTS, {"version": "{live_version}"}) for action in ("undo", "abandon")),
    post(API + "/{live}/advance", HOSTS, {"version": "{live_version}", "dice": [1, 2, 3]}),

    form("/tokens/", SIGNED_IN, {"name": "Another"}),
    post("/tokens/{token}/revoke/", {"owner"}),
    get("/api/v1/clubs", ANYONE),
    *(get(CLUB_API + path, READERS) for path in ("", "/seasons", "/stables", "/horses", "/riders", "/cards", "/races")),
    *(get(CLUB_API + path, READERS) for path in ("/stables/{stable}", "/horses/{horse}", "/riders/{rider}")),
    *(get(CLUB_API + path, READERS) for path in ("/horses/{horse}/results", "/rankings/stables")),
    *(get(CLUB_API + path, READERS) for path in ("/cards/{card}", "/cards/{card}/races", "/races/{race}")),
    *(get(CLUB_API + path, READERS) for path in ("/races/{race}/entries", "/races/{finished}/results")),
    post(CLUB_API + "/stables", MEMBERS, SILKS),
    patch(CLUB_API + "/stables/{stable}", KEEPERS, SILKS),
    *(post(CLUB_API + path, KEEPERS, {"name": "Newcomer", "stable": "{stable}"}) for path in ("/horses", "/riders")),
    *(patch(CLUB_API + path, KEEPERS, {"name": "Renamed"}) for path in ("/horses/{horse}", "/riders/{rider}")),
    post(CLUB_API + "/races/{race}/entries", KEEPERS | HOSTS, {"horse": "{spare}"}),
    post(CLUB_API + "/races/{race}/entries/{entry}/withdraw", KEEPERS | HOSTS),
    post(CLUB_API + "/races/{race}/entries/{entry}/accept", HOSTS, {"fingerprint": "{fingerprint}"}),
    post(CLUB_API + "/races/{race}/entries/{entry}/scratch", HOSTS),
    post(CLUB_API + "/races/{race}/start", HOSTS),
    *(get(CLUB_API + "/championships" + path, READERS) for path in ("", "/{series}", "/{series}/standings")),
    post(CLUB_API + "/championships", HOSTS, {"name": "Cup"}),
    patch(CLUB_API + "/championships/{series}", HOSTS, {"best_of": 2}),
    *(delete(CLUB_API + "/championships/{series}" + path, HOSTS) for path in ("", "/races/{finished}")),
    put(CLUB_API + "/championships/{series}/races/{race}", HOSTS, {"double": True}),
    post(CLUB_API + "/championships/{series}/heats", HOSTS, HEATS | {"horses": "{two_horses}", "final": FINAL}),
    get(CLUB_API + "/races/{final}/qualifying", READERS),
    put(CLUB_API + "/races/{final}/qualifying", HOSTS, {"races": []}),

    # The admin is the operator's alone: see test_admin.
    *(get("/admin/" + page, set()) for page in ("", "login/", "logout/", "password_change/", "password_change/done/")),
    *(get("/admin/" + page, set()) for page in ("autocomplete/", "jsi18n/", "r/1/1/", "clubs/")),
    *(get(model + page, set()) for model in ADMIN for page in ("", "add/", "1/change/", "1/history/", "1/delete/")),
]
# fmt: on
ROWS = [row for rows in TABLE for row in rows]


def scene(public):
    """The names that the table uses, and each visitor's client and API token."""
    guild = Guild(public=public)
    webhooks.connect(actor=Actor(guild.steward), club=guild.club, address=discord.new_address())
    horse, spare, rider = guild.horse(races_as_picture=True), guild.horse(opening_bonus=4), guild.rider()
    field = [horse, guild.horse(stable=guild.rival_stable), guild.horse()]
    horses.set_picture(actor=Actor(guild.owner), horse_or_rider=horse, webp=shrink(picture()))
    horses.offer(actor=Actor(guild.owner), horse_or_rider=spare, to=guild.rival_stable)
    finished, abandoned, card = guild.run(field), guild.race(field), guild.card()
    guild.start(abandoned).do(play.abandon)
    guild.race(card=card)
    race = guild.race(field, card=card)
    entry = fields.field_of(race)[0]
    invitation = clubs.invite(actor=Actor(guild.steward), club=guild.club, role=Role.OWNER)
    live, quick = guild.start(guild.race(field)).advance(1, 2, 3), Hosted.new(sealed=False).advance(1, 2, 3)
    # With the same key, so that one API token serves for both.
    gate = Hosted(create(system="race-day", options={}, entries=named(3), sealed=True, key=quick.game.key))
    over = Hosted.new().do(play.abandon)
    run_again(game_id=over.game.id, actor=over.actor)

    rows = {
        "membership": guild.owner.memberships.get(),
        "injury": Injury.objects.create(horse=horse, severity="lesser", cause="a stone"),
        "stable": guild.stable,
        "rival_stable": guild.rival_stable,
        "invitation": invitation,
        "draft": draft(guild, "horses", "name\nNewcomer"),
        "imported": (imported := bring(guild, "results", "horse,position\nOld Timer,1")),
        "old_result": imported.results.get(),
        "old_timer": imported.results.get().horse,
        "horse": horse,
        "spare": spare,
        "rider": rider,
        "card": card,
        "entry": entry,
        "race": race,
        "finished": finished,
        "abandoned": abandoned,
        "live": live.game,
        "quick": quick.game,
        "gate": gate.game,
        "over": over.game,
    }
    names = {name: row.pk for name, row in rows.items()} | {
        "club": guild.club.slug,
        "card_key": card.room_id,
        "invitation_key": invitation.token,
        "fingerprint": entry.fingerprint,
        "rider_token": access.rider_tokens(live.game)[0],
        "host_token": access.host_token(live.game),
    }
    for kind, hosted in (("live", live), ("quick", quick)):
        names |= {f"{kind}_version": hosted.game.version, f"{kind}_prompt": hosted.state["awaiting"][0]["id"]}

    users = {name: getattr(guild, name) for name in MEMBERS}
    users |= {"outsider": new_user(), "other steward": Guild("Elsewhere").steward}
    clients = {name: client_of(users.get(name)) for name in sorted(ANYONE)}
    links = {
        "rider's link": [access.rider_tokens(hosted.game)[0] for hosted in (quick, live, gate, over)],
        "host's link": [access.host_token(hosted.game) for hosted in (quick, gate, over)],
    }
    names |= busting_scene(guild, quick, links)
    names |= championship_scene(guild, finished)
    names |= rooms_scene(quick, links) | {"finished_game": finished.game_id}
    for name, keys in links.items():
        clients[name].cookies[COOKIE] = ".".join(keys)
    personal = {name: accounts.issue_token(user=user, name="Bot") for name, user in users.items()}
    names["token"] = guild.owner.tokens.get().pk
    return names, clients, personal | {name: keys[0] for name, keys in links.items()}


def championship_scene(guild, finished):
    """Two horses tie for the last place in a final."""
    heat = guild.run(field := guild.horses(7), [1, 2, 3, 4, 5, 6, 6])
    return {
        "series": championship(guild, [finished, heat]).pk,
        "final": feed(guild, guild.race(race_class="equine"), [heat], first=6).pk,
        "tied": field[-1].pk,
        "amendment": amend(guild, finished, 2).pk,
        "two_horses": [horse.pk for horse in field[:2]],
        "two_names": f"{field[0]}\n{field[1]}",
    }


def rooms_scene(quick, links):
    """The rooms share the quick race's key, so that one API token hosts them all."""
    shared = {"system": "race-day", "options": {}, "sealed": True, "key": quick.game.key}
    lobby, ended = (create(**shared, entries=named(3)) for _ in range(2))
    Hosted(ended).do(play.abandon)
    joined = {}
    for game in (lobby, quick.game):
        rooms.configure(room_id=game.room_id, actor=quick.actor, joining="racers")
        joined[game] = (
            players.claim(room_id=game.room_id, actor=Actor(), seat_key=game.seats.first().key),
            players.join(room_id=game.room_id, actor=Actor(), name="Onlooker"),
        )
    rooms.configure(room_id=quick.game.room_id, actor=quick.actor, joining="locked")
    for at, name in enumerate(("player", "guest")):
        links[name] = [joined[game][at].token for game in (quick.game, lobby)]
    betting = with_betting(Hosted(create(**shared, entries=named(3))))
    links["bettor"] = (bettor := guest(betting)).tokens
    placed = bet(betting, bettor)
    return {
        "betting": betting.game.id,
        "betting_room": betting.game.room_id,
        "bet": placed.pk,
        "price": placed.price,
        "lobby": lobby.room_id,
        "code": lobby.room.code,
        "free_seat": lobby.seats.last().key,
        "player": joined[lobby][0].pk,
        "guest": joined[lobby][1].pk,
        "quick_room": quick.game.room_id,
        "ended_room": ended.room_id,
    }


def busting_scene(guild, quick, links):
    """The rides share the quick race's key and first seat, so that one API token serves for them all."""
    bronc, buster, stray = new_bronc(guild), new_buster(guild), guild.horse(fled=True)
    fall = mount(guild, bronc, buster).advance(*LIGHT_FALL).game
    links["rider's link"].append(access.rider_tokens(fall)[0])
    shared = {"system": "busting", "options": {}, "entries": [ride_entry()], "key": quick.game.key}
    ride, quick_fall = (
        create(**shared, seats=quick.game.seats.all()[:1], sealed=sealed) for sealed in (True, False)
    )
    quick_fall = Hosted(quick_fall).advance(*LIGHT_FALL).game
    rows = {"bronc": bronc.horse, "buster": buster, "stray": stray}
    games = {"fall": fall, "ride": ride, "quick_fall": quick_fall}
    return {name: row.pk for name, row in (rows | games).items()} | {
        f"{name}_version": played.version for name, played in games.items()
    }


def filled(row, names):
    """The row's path and data in this scene."""
    return row.path.format(**names), {
        key: names[value[1:-1]]
        if str(value)[1:-1] in names
        else value.format(**names)
        if type(value) is str
        else value
        for key, value in row.data.items()
    }


def attempt(row, names, client, token):
    """The response, and the writes that it took. Afterwards all is as it was."""
    path, data = filled(row, names)
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    writes, cookies = [], client.cookies.__class__(client.cookies)

    def note(execute, sql, *rest):
        if re.match(r"INSERT|UPDATE|DELETE", sql) and "django_session" not in sql:
            writes.append(sql[:60])
        return execute(sql, *rest)

    client.raise_request_exception = False
    with transaction.atomic(), connection.execute_wrapper(note):
        if row.method == "GET":
            response = client.get(path, headers=headers)
        elif path.startswith("/api/"):
            response = client.generic(row.method, path, json.dumps(data), "application/json", headers=headers)
        else:
            response = client.post(path, data)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response, writes


def fault(row, allowed, response, writes):
    status = response.status_code
    refused = status in (401, 403) or response.get("Location", "").startswith("/accounts/login/")
    if "private" not in response.get("Cache-Control", ""):
        return "may be kept by a shared cache"
    if not allowed and row.others:
        return None if status == row.others else f"got {status}"
    if not allowed:
        return f"got {status}" if not refused else f"wrote {writes}" if writes else None
    if refused or (status != row.status if row.status else status >= 400):
        return f"is allowed, but got {status} {response.get('Location', '')}"
    if row.method != "GET" and not (row.status or writes):
        return "is allowed, but nothing was written"
    return None


@pytest.mark.django_db
@pytest.mark.parametrize("public", [False, True], ids=["private", "public"])
def test_each_visitor_may_do_what_the_table_says_and_a_refusal_writes_nothing(public):
    names, clients, bearers = scene(public)
    faults = defaultdict(list)
    for row in ROWS:
        allowed = (ANYONE if public else MEMBERS) if row.allowed is READERS else row.allowed
        # A public club lets outsiders further in. It makes no difference to members, or outside the club.
        of_club = any(name in row.path for name in ("{club}", "{live}", "{finished_game}", "{card_key}"))
        for visitor in sorted(ANYONE - MEMBERS if of_club else ()) if public else clients:
            outcome = attempt(row, names, clients[visitor], bearers.get(visitor))
            if found := fault(row, visitor in allowed, *outcome):
                faults[f"{row.method} {row.path}: {found}"].append(visitor)
    assert not faults, "\n".join(f"{found} {visitors}" for found, visitors in faults.items())


@pytest.mark.django_db
def test_a_steward_cannot_reach_another_clubs_rows_through_their_own_club():
    names, _, _ = scene(public=True)
    elsewhere = Guild("Afar")
    client, token = client_of(elsewhere.steward), accounts.issue_token(user=elsewhere.steward, name="Bot")
    for row in ROWS:
        if row.path.startswith((C, CLUB_API)) and row.path.count("{") > 1:
            response, writes = attempt(row, names | {"club": elsewhere.club.slug}, client, token)
            assert (response.status_code, writes) == (404, []), row.path


def routes(patterns, above=()):
    for entry in patterns:
        chain = (*above, entry.pattern)
        yield from routes(entry.url_patterns, chain) if hasattr(entry, "url_patterns") else [chain]


def matches(chain, path):
    for pattern in chain:
        if not (found := pattern.match(path)):
            return False
        path = found[0]
    return True


def test_every_url_is_in_the_table():
    names = defaultdict(lambda: "2" * 20)
    paths = {row.path.format_map(names).partition("?")[0][1:] for row in ROWS}
    missing = [
        "".join(map(str, chain))
        for chain in routes(get_resolver().url_patterns)
        if not any(matches(chain, path) for path in paths)
    ]
    assert not missing, f"Add to TABLE: {missing}"
