"""A club with a member of each role, and short ways to fill it through the real services."""

from datetime import timedelta
from io import BytesIO
from itertools import count

from django.test import Client
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from clubs.access import Actor
from clubs.models import Role, User
from clubs.services import clubs
from live.services import games
from races.models import Race
from races.services import entries, programme, running
from stables.models import Horse, Rider
from stables.selectors import records
from stables.services import stables
from stables.services.horses import answer_offer, offer, save_horse, save_rider
from tests.support.games import Hosted

_serial = count(1)


def new_user(name="user"):
    return User.objects.create(username=f"{name}{next(_serial)}")


def client_of(user):
    """A test client, signed in unless the user is None."""
    client = Client()
    if user:
        client.force_login(user)
    return client


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def in_short(tally):
    """Starts, wins, seconds and thirds, as in `12: 4-2-1`."""
    return f"{tally.starts}: {tally.wins}-{tally.places}-{tally.shows}"


def record_of(subject):
    return in_short(records.with_records([subject])[0][1])


def picture(size=(40, 30), kind="PNG", **options):
    Image.new("RGB", size, "brown").save(upload := BytesIO(), kind, **options)
    upload.seek(0)
    upload.name = f"picture.{kind.lower()}"
    return upload


class Guild:
    """A club with a `steward`, a `host`, an `owner` who has a `stable`, and a `rival` who has a `rival_stable`."""

    def __init__(self, name="Willow Downs", *, approves_entries=True, **settings):
        self.steward = new_user("steward")
        self.club = clubs.found_club(actor=Actor(self.steward), name=name, **settings)
        self.club.approves_entries = approves_entries
        self.club.save()
        self.host, self.owner, self.rival = self.member(Role.HOST), self.member(), self.member()
        self.stable, self.rival_stable = self.new_stable(self.owner), self.new_stable(self.rival)

    def url(self, name, *arguments):
        return reverse(name, args=[self.club.slug, *arguments])

    def member(self, role=Role.OWNER):
        user = new_user(role.name.lower())
        clubs.join(user=user, token=clubs.invite(actor=Actor(self.steward), club=self.club, role=role).token)
        return user

    def new_stable(self, owner, name=None):
        return stables.save_stable(
            actor=Actor(owner), club=self.club, values={"name": name or f"Yard {next(_serial)}"}
        )

    def horse(self, name=None, *, stable=None, by=None, **values):
        """Added by its stable's owner, so an `opening_bonus` awaits approval unless `by` is the steward."""
        stable = stable or self.stable
        values = {"name": name or f"Horse {next(_serial)}", **values}
        return save_horse(
            actor=Actor(by or stable.owner), horse=Horse(club=self.club, stable=stable), values=values
        )

    def horses(self, number, **values):
        return [self.horse(**values) for _ in range(number)]

    def rider(self, name=None, *, stable=None, **values):
        stable = stable or self.stable
        values = {"name": name or f"Rider {next(_serial)}", **values}
        return save_rider(
            actor=Actor(stable.owner), rider=Rider(club=self.club, stable=stable), values=values
        )

    def transfer(self, horse_or_rider, to):
        offer(actor=Actor(fresh(horse_or_rider).stable.owner), horse_or_rider=horse_or_rider, to=to)
        answer_offer(actor=Actor(to.owner), horse_or_rider=horse_or_rider, accept=True)

    def card(self, **values):
        values = {"name": "Race night", "post_time": timezone.now() + timedelta(hours=1), **values}
        return programme.save_card(actor=Actor(self.host), club=self.club, values=values)

    def race(self, horses=(), *, riders=(), card=None, system="race-day", race_class=None, **values):
        """A typed-dice race with these horses accepted, and posts in their order."""
        values = {"sealed": False, "options": {"class": race_class} if race_class else {}, **values}
        race = Race(club=self.club, card=card or self.card(), system=system)
        race = programme.save_race(actor=Actor(self.host), race=race, values=values)
        mounts = dict(zip(horses, riders, strict=False))
        field = [
            entries.enter(actor=Actor(self.host), race=race, horse=horse, rider=mounts.get(horse))
            for horse in horses
        ]
        posts = {entry.pk: post for post, entry in enumerate(field, 1)}
        entries.set_posts(actor=Actor(self.host), race=race, posts=posts, modifiers={})
        return race

    def hosted(self, race):
        race.refresh_from_db()
        return Hosted(race.game, Actor(self.host))

    def start(self, race):
        running.start(actor=Actor(self.host), race=race)
        return self.hosted(race)

    def finish(self, race, positions=None):
        """Type the dice that bring a Race Day to these positions, given in post order. None is pulled up."""
        hosted = self.hosted(race) if fresh(race).game_id else self.start(race)
        while hosted.view.standing.round or any(hosted.view.standing.out):
            hosted.undo()
        bonuses = [entry["bonus"] for entry in hosted.game.entries]
        needs = {}
        for post, position in enumerate(positions or range(1, len(bonuses) + 1), 1):
            if position:
                needs[post] = -position - bonuses[post - 1]
            else:
                hosted.pull_up(post)
        totals = [need - min(needs.values()) + 6 for need in needs.values()]
        assert max(totals, default=0) <= 60, "the bonuses are too far apart for that finish"
        for call in range(6 if totals else 0):
            hosted.advance(*((total + call) // 6 for total in totals))
        race.refresh_from_db()
        return race

    def run(self, horses, positions=None, **values):
        """A finished Race Day. With no positions, the horses finish in the order given."""
        return self.finish(self.race(horses, **values), positions)

    def void(self, race, reason="A ringer ran."):
        games.void(game_id=race.game_id, actor=Actor(self.steward), reason=reason)
