"""The manual's example of a fifth system, played on a real server with nothing else changed."""

import json

from websockets.sync.client import connect

from tests.support.games import named
from tests.support.manual import blocks
from tests.support.server import Server

# Stands for the line that the manual adds to RACING_SYSTEMS.
APP = """
from django.apps import AppConfig

class DashApp(AppConfig):
    name = "dash_app"

    def ready(self):
        from dash_system import Dash
        from races.systems import RACING_SYSTEMS

        RACING_SYSTEMS["dash"] = Dash()
"""
SETTINGS = 'from homestretch.settings import *\nINSTALLED_APPS = ["dash_app.DashApp", *INSTALLED_APPS]\n'


def test_the_dash_plays_live(tmp_path):
    rules, system = blocks("new-system.md", "python")
    system = system.replace("races.rules.dash", "dash_rules")
    for name, code in {"rules": rules, "system": system, "app": APP, "settings": SETTINGS}.items():
        (tmp_path / f"dash_{name}.py").write_text(code, encoding="utf-8")

    with Server(tmp_path, PYTHONPATH=str(tmp_path), DJANGO_SETTINGS_MODULE="dash_settings") as server:
        assert "The Dash" in server.http.get("/").text
        race = server.race(system="dash", entries=named(3))
        with connect(server.ws + race["json_socket"], proxy=None) as socket:

            def hear(wanted):
                return next(
                    frame for frame in iter(lambda: json.loads(socket.recv(30)), None) if wanted(frame)
                )

            assert sum(hear(lambda frame: frame["chances"])["chances"]) >= 1
            rider = {"Authorization": f"Bearer {race['rider_tokens'][0]}"}
            answer = {"prompt": race["awaiting"][0]["id"], "answer": "wild"}
            server.http.post(
                f"/api/v1/races/{race['id']}/answer", json=answer, headers=rider
            ).raise_for_status()
            first = server.act(race).json()["scores"]
            server.act(race, "undo")
            state = server.act(race).json()
            assert state["scores"] == first
            while not state["finished"]:
                state = server.act(race).json()
            assert hear(lambda frame: frame.get("finished"))["positions"] == state["positions"]

        assert max(state["scores"]) >= 20
        for page in ("", "replay/", "chart/", "dice/", "runner/1/", "picture.png"):
            assert server.http.get(race["url"] + page).status_code == 200
        record = server.http.get(f"/api/v1/races/{race['id']}/record")
        assert record.json()["choices"][:3] == ["wild", "steady", "steady"]
        (tmp_path / "dash.json").write_bytes(record.content)
        replayed = json.loads(server.run("replay", "--json", tmp_path / "dash.json").stdout)
        assert (replayed["scores"], replayed["seal"]) == (state["scores"], "verified")
