"""A page makes as many queries with 500 rows behind it as with 5."""

import copy

from django.db import connection
from django.test.utils import CaptureQueriesContext

from clubs.access import Actor
from clubs.models import Invitation, Membership, User
from live.models import Game, new_id
from races.models import Card, Entry, Race
from stables.bookkeeping import results
from stables.models import Batch, Horse, Injury, Result, Rider, Season, Stable
from stables.services.horses import offer
from tests.support.clubs import client_of, fresh
from tests.support.sheets import bring


def copies(row, numbers, **changes):
    """Unsaved copies of a row. Each change is a function of the copy's number."""
    rows = []
    for number in numbers:
        rows.append(made := copy.copy(row))
        made.pk = None
        for name, change in changes.items():
            setattr(made, name, change(number))
    return rows


def multiply(guild, numbers, *, horse, rival, rider, finished, live, waiting, imported):
    """For each number, one more of everything that some page lists."""
    club = guild.club

    def add(row, **changes):
        return dict(zip(numbers, type(row).objects.bulk_create(copies(row, numbers, **changes)), strict=True))

    named = {"name": "Extra {}".format, "name_key": "extra {}".format}
    users = add(guild.owner, username="extra{}".format)
    Membership.objects.bulk_create(Membership(club=club, user=user) for user in users.values())
    Invitation.objects.bulk_create(Invitation(club=club) for _ in numbers[:10])  # Each draws a QR code.
    Season.objects.bulk_create(Season(club=club, name=str(number)) for number in numbers)
    add(imported)
    stables = add(guild.stable, **named)
    horses = add(fresh(horse), **named, asked_bonus=lambda _: 1, offered_to=lambda _: stables[numbers[0]])
    riders = add(rider, **named)
    add(horse.injuries.first(), healed_at=lambda number: finished.finished_at if number % 2 else None)
    rooms = add(waiting.card.room, id=lambda _: new_id(), code=lambda _: "")
    add(waiting.card, room=rooms.get)
    for race in (live, finished):
        games = add(race.game, id=lambda _: new_id())
        add(race, game=games.get, card=lambda _: waiting.card)
    add(
        waiting.entries.first(),
        horse=horses.get,
        rider=riders.get,
        approved=lambda _: None,
        post=lambda _: None,
    )

    line, key = horse.results.get(race_key=finished.game_id), lambda number: games[number].id
    lines = copies(line, numbers, race_key=key) + copies(line, numbers, race_key=key, horse=lambda _: rival)
    lines += copies(line, numbers, race_key=key, horse=horses.get, rider=riders.get, stable=stables.get)
    results.add_race(club=club, results=lines)


def test_each_page_makes_the_same_queries_for_5_rows_as_for_500(guild):
    horse, rider, (rival, *others) = guild.horse(sire="Sire"), guild.rider(), guild.horses(4)
    Injury.objects.create(horse=horse, severity="lesser", cause="a stone")
    offer(actor=Actor(guild.owner), horse_or_rider=rider, to=guild.rival_stable)
    finished = guild.run([horse, rival, *others], riders=[rider], name="The Cup")
    live, waiting = guild.race(others), guild.race([horse, rival], name="The Cup")
    guild.start(live)
    imported = bring(guild, "results", f"horse,position\n{horse},9")
    subjects = {"horse": horse.pk, "rider": rider.pk, "stable": guild.stable.pk}
    pages = [
        "/home/",
        waiting.card.follow_url,
        live.card.follow_url,
        *map(guild.url, ["club", "members", "cards", "imports"]),
        guild.url("batch", imported.pk),
        *(guild.url("export", kind, "csv") for kind in ("horses", "riders", "rankings")),
        guild.url("card", waiting.card_id),
        *(guild.url("race", race.pk) for race in (waiting, live, finished)),
        guild.url("candidates", live.pk),
        guild.url("candidates", live.pk) + "?q=extra",
        *(guild.url(name, *subject) for name in ("subject", "performances") for subject in subjects.items()),
        *(f"{guild.url(name)}?kind={kind}" for name in ("rankings", "directory") for kind in subjects),
        guild.url("rankings") + "?sort=bonus&q=extra",
        guild.url("roster", guild.stable.pk, "horse"),
        guild.url("head-to-head", "horse", horse.pk) + f"?rival={rival.pk}",
        guild.url("head-to-head", "horse", horse.pk) + "?q=extra",
        guild.url("offer", "horse", horse.pk),
        guild.url("edit-stable", guild.stable.pk),
    ]
    clients = {"owner": client_of(guild.owner), "steward": client_of(guild.steward)}

    def queries():
        counts = {}
        for who, client in clients.items():
            for page in pages:
                connection.queries_log.clear()
                with CaptureQueriesContext(connection) as made:
                    assert client.get(page).status_code == 200, page
                counts[who, page] = len(made)
        return counts

    rows = {
        "horse": horse,
        "rival": rival,
        "rider": rider,
        "finished": finished,
        "live": live,
        "waiting": waiting,
        "imported": imported,
    }
    multiply(guild, range(5), **rows)
    few = queries()
    multiply(guild, range(5, 500), **rows)
    for model in (User, Season, Stable, Horse, Rider, Injury, Card, Race, Game, Entry, Result, Batch):
        assert model.objects.count() >= 500
    assert {page: (few[page], count) for page, count in queries().items() if count != few[page]} == {}
