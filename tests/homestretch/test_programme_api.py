"""Making and changing cards and races through the club API."""

import pytest

from clubs.models import Club
from live.models import Room
from races.models import Card, Race
from tests.homestretch.test_club_api import Bot
from tests.support.clubs import Guild, fresh

FRIDAY = {"name": "Friday", "post_time": "2100-05-14T20:00:00+02:00"}


def test_a_bot_schedules_a_night_changes_it_and_runs_a_race(guild):
    Club.objects.update(time_zone="Europe/Oslo")
    bot = Bot(guild, guild.host)
    card = bot.post("/cards", 201, **FRIDAY)
    assert (card["entries_open"], card["automatic"], card["time_zone"]) == (True, False, "Europe/Oslo")
    path = f"/cards/{card['id']}"
    assert bot.get(path) == card
    changed = bot.patch(path, name=" Late\nnight ", automatic=True)
    assert changed == card | {"name": "Late night", "automatic": True}
    assert changed["post_time"] == "2100-05-14T18:00:00Z"

    races = [bot.post(f"{path}/races", 201, system=system) for system in ("flat", "hazard")]
    cup = bot.post(f"{path}/races", 201, system="race-day", name="Cup", options={"ties": "run-off"})
    assert [race["number"] for race in (*races, cup)] == [1, 2, 3]
    changed = bot.patch(f"/races/{cup['id']}", purse=500, options={"class": "equine"})
    assert changed == cup | {
        "purse": 500,
        "race_class": "equine",
        "options": cup["options"] | {"class": "equine"},
    }
    assert changed["options"]["ties"] == "run-off"
    bot.delete(f"/races/{races[0]['id']}")
    assert [race["name"] for race in bot.get(f"{path}/races")["items"]] == ["Race 1", "Cup"]

    for horse in guild.horses(5):
        bot.post(f"/races/{cup['id']}/entries", 201, horse=horse.pk)
    bot.post(f"/races/{cup['id']}/start")
    assert "Cup has started" in bot.patch(f"/races/{cup['id']}", 422, purse=1)["detail"]
    assert "Cup has started" in bot.delete(f"/races/{cup['id']}", 422)["detail"]
    assert "Cup has started" in bot.delete(path, 422)["detail"]
    assert Race.objects.count() == 2


def test_a_deleted_card_takes_its_races_and_room(guild):
    bot, race = Bot(guild, guild.host), guild.race(guild.horses(2))
    bot.delete(f"/cards/{race.card_id}")
    bot.delete(f"/cards/{race.card_id}", 404)
    assert (Race.objects.count(), Room.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"name": " "}, "name: This field cannot be blank"),
        ({"name": "x" * 81}, "name: Ensure this value has at most 80"),
        ({"post_time": "2100-05-14T20:00"}, "post_time: Give a date and time with its offset"),
        ({"post_time": "9999-12-31T23:59:59-12:00"}, "between the years 2000 and 2200"),
        ({"post_time": None}, "post_time: Give a date"),
        ({"time_zone": "Mars/Olympus"}, "time_zone: Give the name of a time zone"),
        ({"round_seconds": 0}, "round_seconds: Ensure this value is greater than or equal to 1"),
        ({"entries_open": "yes"}, "entries_open: Input should be a valid boolean"),
        ({"club": 2}, "club: Extra inputs"),
        ({"automatic": True, "post_time": "2001-01-01T00:00Z"}, "post_time: That time has passed"),
    ],
)
def test_a_bad_card_is_refused_with_the_cause(guild, values, cause):
    bot, card = Bot(guild, guild.host), guild.card()
    before = list(Card.objects.values())
    assert cause in bot.post("/cards", 422, **FRIDAY | values)["detail"]
    assert cause in bot.patch(f"/cards/{card.pk}", 422, **values)["detail"]
    assert (list(Card.objects.values()), Room.objects.count()) == (before, 1)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"system": "busting"}, "system: Give one of race-day, flat, hazard"),
        ({"system": "flat"}, "does not play that system"),
        ({"options": {"class": "stakes"}}, "A stakes race needs a name"),
        ({"options": {"laps": 3}}, "laps"),
        ({"purse": -1}, "purse: Ensure this value is greater than or equal to 0"),
        ({"purse": 10**30}, "purse: Ensure this value is less than"),
        ({"grade": "G9"}, "grade: Input should be"),
    ],
)
def test_a_bad_race_is_refused_with_the_cause(db, values, cause):
    guild = Guild(systems=["race-day"])
    path = f"/cards/{guild.card().pk}/races"
    assert cause in Bot(guild, guild.host).post(path, 422, **{"system": "race-day"} | values)["detail"]
    assert not Race.objects.exists()


def test_only_the_clubs_hosts_may(guild):
    race, other = guild.race(), Guild("Short Acre")
    owner = Bot(guild, guild.owner)
    for bot, status in ((Bot(guild), 401), (owner, 403), (Bot(other, other.host), 404)):
        bot.post(f"/cards/{race.card_id}/races", status, system="race-day")
        for path in (f"/cards/{race.card_id}", f"/races/{race.pk}"):
            bot.patch(path, status, name="Mine")
            bot.delete(path, status)
    owner.post("/cards", 403, **FRIDAY)
    assert (fresh(race).name, Card.objects.get().name) == ("", "Race night")
