import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from busting.services import rides
from clubs.access import OPERATOR, Actor
from clubs.models import PersonalToken, Role
from clubs.services import accounts, clubs
from live.models import Game
from tests.support.clubs import Guild, client_of, fresh


class Bot:
    def __init__(self, guild, user=None):
        self.root = f"/api/v1/clubs/{guild.club.slug}"
        self.token = user and accounts.issue_token(user=user, name="Bot")
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.token}"} if user else {}
        )

    def call(self, method, path, status, body):
        url = path if path.startswith("/api/") else self.root + path
        response = getattr(self.client, method)(url, body, content_type="application/json")
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    def get(self, path="", status=200, **query):
        return self.call("get", path, status, query)

    def post(self, path, status=200, **body):
        return self.call("post", path, status, body)

    def patch(self, path, status=200, **body):
        return self.call("patch", path, status, body)

    def delete(self, path, status=204):
        return self.call("delete", path, status, "")


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(guild):
    browser = client_of(guild.owner)
    assert "/tokens/" in browser.get("/home/").text
    made = browser.post("/tokens/", {"name": "My bot"})
    secret = re.search(r"hsp_[\w-]+", made.text)[0]
    assert "no-store" in made["Cache-Control"]
    assert secret not in browser.get("/tokens/").text + str(PersonalToken.objects.values().get())
    assert browser.post("/tokens/", {"name": "My bot"}).status_code == 422

    bot, url = Client(headers={"Authorization": f"Bearer {secret}"}), f"/api/v1/clubs/{guild.club.slug}"
    assert bot.get(url).json()["role"] == "owner"
    assert browser.get(url).status_code == 401
    browser.post(f"/tokens/{PersonalToken.objects.get().pk}/revoke/")
    assert bot.get(url).status_code == 401


def test_a_token_follows_its_users_present_role(guild):
    bot, race = Bot(guild, guild.host), guild.race(guild.horses(2), sealed=True)
    state = bot.post(f"/races/{race.pk}/start")
    advance = f"/api/v1/races/{state['id']}/advance"
    state = bot.post(advance, version=state["version"])
    clubs.set_role(actor=Actor(guild.steward), membership=guild.host.memberships.get(), role=Role.OWNER)
    bot.post(advance, 403, version=state["version"])
    accounts.set_active(actor=OPERATOR, user=guild.host, active=False)
    bot.get(status=401)


def test_a_race_from_new_horses_to_rankings(guild):
    owner, host = Bot(guild, guild.owner), Bot(guild, guild.host)
    stable = owner.post("/stables", 201, name="Bot Yard", silk="red")
    assert (stable["owner"], stable["silk"]) == (guild.owner.username, "red")
    rider = owner.post("/riders", 201, name="Wren", stable=stable["id"], strength=12)
    horses = [owner.post("/horses", 201, name=f"Ash {n}", stable=stable["id"], sire="Oak") for n in range(7)]
    race = guild.race(race_class="equine", purse=1000)
    at = f"/races/{race.pk}"
    mounts = [{"horse": horse["id"]} for horse in horses]
    field = [owner.post(f"{at}/entries", 201, **mounts[0], rider=rider["id"])]
    field += [owner.post(f"{at}/entries", 201, **mount) for mount in mounts[1:6]]
    assert "is full" in owner.post(f"{at}/entries", 422, **mounts[6])["detail"]
    owner.post(f"{at}/entries/{field.pop()['id']}/withdraw", 204)
    late = owner.post(f"{at}/entries", 201, **mounts[6])
    assert host.post(f"{at}/entries/{late['id']}/scratch")["status"] == "scratched"
    host.post(f"{at}/entries/{late['id']}/accept", 422, fingerprint=late["fingerprint"])

    changed = owner.patch(f"/horses/{horses[0]['id']}", body=14)
    assert (changed["body"], changed["name"], changed["sire"]["name"]) == (14, "Ash 0", "Oak")
    host.post(f"{at}/entries/{field[0]['id']}/accept", 422, fingerprint=field[0]["fingerprint"])
    for entry in host.get(f"{at}/entries")["items"][:5]:
        assert (
            host.post(f"{at}/entries/{entry['id']}/accept", fingerprint=entry["fingerprint"])["status"]
            == "accepted"
        )

    state = host.post(f"{at}/start")
    assert [live["game"] for live in owner.get("/races")["items"]] == []
    assert owner.call("get", "/races", 200, {"status": "live"})["items"][0]["game"] == state["id"]
    while not state["finished"]:
        state = host.post(
            f"/api/v1/races/{state['id']}/advance", version=state["version"], dice=[1, 2, 3, 4, 5]
        )
    results = owner.get(f"{at}/results")["items"]
    assert [line["position"] for line in results] == [1, 2, 3, 4, 5]
    winner = owner.get(f"/horses/{results[0]['horse']['id']}")
    assert winner["record"] == {"starts": 1, "wins": 1, "places": 0, "shows": 0, "earnings": 600}
    assert winner["bonus"] == results[0]["bonus_after"] > 0
    top = owner.get("/rankings/horses", division="race-day:equine", sort="earnings", size=2)["items"][0]
    assert (top["rank"], top["id"], top["bonus"]) == (1, winner["id"], winner["bonus"])
    assert owner.get("/rankings/horses", size=2, page=2)["items"][0]["rank"] == 3
    assert len(owner.get(f"/riders/{rider['id']}/results")["items"]) == 1
    assert owner.get(f"/cards/{race.card_id}/races")["items"][0]["status"] == "finished"


def test_an_owners_opening_bonus_awaits_a_host(guild):
    horse = Bot(guild, guild.owner).post("/horses", 201, name="Ash", stable=guild.stable.pk, opening_bonus=9)
    assert (horse["bonus"], horse["asked_bonus"]) == (0, 9)


@pytest.mark.parametrize(
    "body",
    [
        *({"name": ""}, {"name": None}, {"name": "x" * 61}, {"notes": "a\0b"}, {"species": "\ud800"}),
        *({"body": 21}, {"body": "9"}, {"burden": None}, {"birth_year": 10**30}, {"coat": "tartan"}),
        *({"bonus": 50}, {"stable": 1}, {"unbroken": False}, {"sire": "Ash"}, {"species": "blob"}),
    ],
    ids=ascii,
)
def test_a_bad_change_is_refused(guild, body):
    horse = guild.horse("Ash")
    before = type(horse).objects.values().get()
    assert Bot(guild, guild.owner).patch(f"/horses/{horse.pk}", 422, **body)["detail"]
    assert type(horse).objects.values().get() == before


def test_bad_references_are_refused(guild):
    bot, other = Bot(guild, guild.steward), Guild("Afar")
    bot.post("/horses", 422, name="Ash", stable=other.stable.pk)
    bot.post(f"/races/{guild.race().pk}/entries", 422, horse=other.horse().pk)
    bot.get(f"/horses/{10**30}", 404)
    for query in ({"page": 0}, {"size": 101}, {"stable": 10**30}):
        bot.get("/horses", 422, **query)
    for query in ({"sort": "bonus"}, {"season": 10**30}, {"division": "polo"}):
        bot.get("/rankings/riders", 422, **query)


def test_only_public_clubs_and_ones_own_are_listed(guild):
    Guild("Open Downs", public=True)
    listed = {club["name"]: club["role"] for club in Bot(guild, guild.host).get("/api/v1/clubs")["items"]}
    assert listed == {"Open Downs": None, "Willow Downs": "host"}
    assert [club["name"] for club in Bot(guild).get("/api/v1/clubs")["items"]] == ["Open Downs"]


def test_lists_are_searched_and_paged(guild):
    bot = Bot(guild, guild.owner)
    for name in ("Salt Marsh", "Old Salt", "Ember"):
        guild.horse(name)
    pages = [bot.get("/horses", q="SALT", size=1, page=page) for page in (1, 2)]
    assert [(page["items"][0]["name"], page["next_page"]) for page in pages] == [
        ("Old Salt", 2),
        ("Salt Marsh", None),
    ]


def test_lists_count_nothing_and_cost_the_same_for_any_number_of_rows(guild):
    bot = Bot(guild, guild.owner)
    for _ in range(3):
        race = guild.run(guild.horses(3, sire="Oak"), riders=[guild.rider() for _ in range(3)])
    paths = ["/api/v1/clubs", "/stables", "/horses", "/riders", "/cards", "/races", "/rankings/horses"]
    paths += [f"/races/{race.pk}/entries", f"/races/{race.pk}/results", f"/stables/{guild.stable.pk}/results"]
    for path in paths:
        costs = []
        for size in (1, 100):
            with CaptureQueriesContext(connection) as queries:
                assert bot.get(path, size=size)["items"]
            assert not any("COUNT(" in query["sql"] for query in queries)
            costs.append(len(queries))
        assert costs[0] == costs[1], path


def test_no_secret_is_given_out(guild):
    bot, race = Bot(guild, guild.steward), guild.race(guild.horses(2), sealed=True)
    bronc = rides.add_bronc(
        actor=Actor(guild.host), club=guild.club, values={"name": "Dynamite"}, strength=23, price=0
    )
    told = str(
        [
            bot.post(f"/races/{race.pk}/start"),
            bot.get(f"/races/{race.pk}"),
            bot.get(f"/races/{race.pk}/entries"),
        ]
    )
    game = Game.objects.get(pk=fresh(race).game_id)
    assert game.seed not in told
    assert game.key not in told
    assert "strength" not in str(bot.get(f"/horses/{bronc.horse_id}"))
