"""Until a horse is broken or revealed, nothing that follows from its Strength leaves the referee."""

import random
import re
from itertools import count, product
from unittest.mock import patch

import pytest
from django.db import transaction
from django.urls import get_resolver

from busting.models import Bronc
from busting.services import rides
from clubs.access import COOKIE, Actor
from dice.errors import Refused
from dice.record import replay
from live import access
from live.engine import systems
from live.realtime import frames
from live.selectors.history import record_of
from live.services import play
from tests.support.broncs import (
    KNOCK_OUT,
    LIGHT_FALL,
    mount,
    new_bronc,
    new_buster,
    quick_ride,
    remount,
    tame,
)
from tests.support.clubs import Guild, client_of

pytestmark = pytest.mark.django_db
SEED = "5e" * 32
NOISE = re.compile(
    r'[0-9a-f]{64}|[0-9A-Za-z]{64}|nonce="[^"]*"|<time.*?</time>',
    flags=re.DOTALL,
)


def routes(patterns=None, above=""):
    for entry in patterns or get_resolver().url_patterns:
        route = above + str(entry.pattern)
        yield from routes(entry.url_patterns, route) if hasattr(entry, "url_patterns") else [route]


def game_paths(game):
    """Every address that names a game or its room, including any that is added later."""
    found = [
        re.sub(r"<game:\w+>", game.room_id if "<game:room" in route else game.id, route)
        for route in routes()
        if "<game:" in route
    ]
    return ["/" + re.sub(r"<[^>]+>", "1", path) for path in found]


def club_paths(guild, horse, rider):
    """Every address in the club that needs no more than this horse or rider."""
    paths = [horse.stable.get_absolute_url(), guild.url("roster", horse.stable_id, "horse")]
    for route, subject in product(routes(), (horse, rider)):
        # The form for a new stable suggests silks at random.
        if route.startswith("c/<slug>/") and not route.endswith("stables/new/"):
            path = re.sub(r"<\w+:kind>", subject.kind, route.replace("<slug>", guild.club.slug))
            path = "/" + path.replace(f"{subject.kind}s/<int:pk>", f"{subject.kind}s/{subject.pk}")
            paths += [] if "<" in path or path in paths else [path]
    return paths


def received(ride, visitors, paths):
    seen = [("frame", NOISE.sub("", frame.text)) for frame in frames.current(ride.game.room_id)[1]]
    for (who, (client, token)), path in product(visitors.items(), paths):
        response = client.get(path, headers={"Authorization": f"Bearer {token}"} if token else {})
        body = response.getvalue().decode(errors="backslashreplace")
        text = f"{response.status_code} {response.get('Location', '')}\n{body}"
        seen.append((NOISE.sub("", f"{who} {path}"), NOISE.sub("", text)))
    return seen


def ride_to_a_fall(strength, guild, bronc, rider, sealed):
    """All that onlookers receive along the way, and the referee's panel. The ids and the seed are fixed."""
    ids = count(2)
    with (
        transaction.atomic(),
        patch("live.models.keys.get_random_string", lambda length, letters: letters[next(ids)] * length),
        patch("live.services.rooms.get_random_string", lambda length, letters: letters[:length]),
        patch("live.services.games.new_seed", lambda: SEED),
    ):
        if guild:
            Bronc.objects.filter(pk=bronc.pk).update(strength=strength)
            ride, referee = mount(guild, bronc, rider, sealed=sealed), client_of(guild.host)
        else:
            ride, referee = quick_ride(strength, sealed=sealed), client_of(None)
            referee.cookies[COOKIE] = access.host_token(ride.game)
        token, phone = access.rider_tokens(ride.game)[0], client_of(None)
        phone.cookies[COOKIE] = token
        visitors = {"spectator": (client_of(None), None), "rider": (phone, token)}
        seen = received(ride, visitors, game_paths(ride.game))
        throws = iter([(17,), (3,), (2,), KNOCK_OUT])
        while not ride.game.over:
            ride.advance(*(() if sealed else next(throws)))
            seen += received(ride, visitors, [ride.game.get_absolute_url()])
        assert ride.view.standing.outcome == "thrown"
        seen += received(ride, visitors, game_paths(ride.game))
        if guild:
            paths = game_paths(ride.game) + club_paths(guild, bronc.horse, rider)
            seen += received(ride, {"owner": (client_of(guild.owner), None)}, paths)
        panel = received(ride, {"referee": (referee, None)}, game_paths(ride.game))
        transaction.set_rollback(True)
    return seen, panel


@pytest.mark.parametrize("sealed", [False, True], ids=["typed", "sealed"])
@pytest.mark.parametrize("in_club", [False, True], ids=["quick", "club"])
def test_rides_on_strengths_16_and_20_look_the_same_to_all_but_the_referee(in_club, sealed):
    guild = Guild(public=True) if in_club else None
    bronc = rider = None
    if guild:
        # Its neighbours' Strength lies between the two, so any sorting by it would show.
        _, bronc, _ = (new_bronc(guild, 18, name=name) for name in ("Aster", "Middle", "Zephyr"))
        rider = new_buster(guild)
    (weak, weak_panel), (strong, strong_panel) = (
        ride_to_a_fall(strength, guild, bronc, rider, sealed) for strength in (16, 20)
    )
    assert sum(text.startswith("200") for _, text in weak) > 20
    for (where, one), (_, other) in zip(weak, strong, strict=True):
        assert one.splitlines() == other.splitlines(), where
        # Both horses are good, so what follows from the quality would be the same in each.
        assert not re.search(r'id="secrets"|: good|, good|<th>Total|\d, total -?\d+:|chance_', one), where
    assert weak_panel != strong_panel


@pytest.mark.parametrize("sealed", [False, True], ids=["typed", "sealed"])
def test_a_rider_cannot_learn_the_modifier_by_trying_dice_in_the_preview(client, sealed):
    readings = []
    for strength in (6, 25):
        ride = quick_ride(strength, sealed=sealed)
        client.cookies[COOKIE] = access.rider_tokens(ride.game)[0]
        readings.append(client.post(f"{ride.view.url}read-dice/", {"dice": "9 5"}).text)
    assert readings[0] == readings[1]


def test_ruling_a_secret_strength_is_2d10_plus_5():
    with patch("random.SystemRandom.randint", side_effect=[1, 1, 10, 10]) as rolled:
        assert [rides.secret_strength(), rides.secret_strength()] == [7, 25]
    assert {call.args for call in rolled.call_args_list} == {(1, 10)}


def test_the_strength_and_its_salt_owe_nothing_to_the_seed():
    entry, games, state = {"name": "Dynamite", "rider": "Slim", "riding": 12}, [], random.getstate()
    with patch("live.services.games.new_seed", lambda: SEED):
        for _ in range(30):
            random.setstate(state)
            games.append(rides.start_quick(entry=entry, options={}, sealed=True))
    assert len({game.entries[0]["strength"] for game in games}) > 3
    assert len({access.secret_salt(game) for game in games}) == 30


def test_after_a_reveal_anyone_can_check_the_strength_against_its_commitment():
    ride = quick_ride(25, riding=1, sealed=True).do(play.intervene, kind="dismount", post=1)
    shown = ride.state["secret_seal"]
    assert shown["salt"] is None
    rides.reveal(game_id=ride.game.id, actor=ride.actor)
    assert ride.state["secret_seal"]["sha256"] == shown["sha256"]
    record = record_of(game=ride.game, actor=Actor())
    assert record["secret_seal"] == ride.state["secret_seal"]
    assert replay(record, systems.rulebook()).seal == "verified"
    record["entries"][0]["strength"] = 24
    with pytest.raises(Refused, match="not the strength"):
        replay(record, systems.rulebook())


@pytest.mark.parametrize("how", ["taming", "reveal from the first", "reveal from the last"])
@pytest.mark.parametrize("in_club", [False, True], ids=["quick", "club"])
def test_a_reveal_or_a_taming_opens_every_ride_on_the_horse(
    guild, django_capture_on_commit_callbacks, in_club, how
):
    first = mount(guild, new_bronc(guild), new_buster(guild)) if in_club else quick_ride()
    second = remount(first.advance(*LIGHT_FALL)).advance(*LIGHT_FALL)
    last = mount(guild, first.game.attempt.bronc, new_buster(guild)) if in_club else remount(second)
    every = (first, second, last)
    assert all(ride.view.secret for ride in every)
    assert len({ride.view.secret_seal for ride in every}) == 1
    with django_capture_on_commit_callbacks(execute=True):
        if how == "taming":
            tame(last)
        else:
            rides.reveal(game_id=(first if "first" in how else last).game.id, actor=first.actor)
    assert [ride.state["entries"][0].get("strength") for ride in every] == [13] * 3
    if how != "taming":
        assert not remount(last.advance(*LIGHT_FALL)).view.secret
    if in_club:
        page = client_of(guild.rival).get(first.game.attempt.bronc.horse.get_absolute_url())
        assert "13, fair" in page.text
