"""A quick room, and people in it who each have a browser."""

from django.test import Client

from live.models import Room
from live.selectors.rooms import games_of
from tests.support.games import Hosted


class Evening:
    def __init__(self, system="race-day", names="", dice="sealed"):
        self.host = Client()
        opened = self.host.post(
            "/quick/", {"system": system, "dice": dice, "names": names, "for_players": "", "as_typed": "on"}
        )
        self.url = opened["Location"]
        self.id = self.url.split("/")[2]

    @property
    def room(self):
        return Room.objects.get(pk=self.id)

    @property
    def on(self):
        return Hosted(games_of(self.id)[0])

    @property
    def names(self):
        return [entry["name"] for entry in self.on.game.entries]

    def join(self, name, **more):
        phone = Client()
        response = self.try_joining(phone, name=name, **more)
        assert response.status_code == 302, response.context["form"].errors
        return phone

    def try_joining(self, phone=None, **data):
        return (phone or Client()).post(f"{self.url}join/", data)

    def player(self, name):
        return self.room.players.get(name=name, removed=False)

    def press(self, path, by=None, **data):
        return (by or self.host).post(f"{self.url}{path}", data, headers={"HX-Request": "true"})

    def facts(self):
        return Client().get(f"/api/v1/rooms/{self.id}").json()
