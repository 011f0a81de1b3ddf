"""What version 0.1.0 stored. Every later version must open it, so these files are never made again."""

import csv
import gzip
import json
from contextlib import nullcontext
from pathlib import Path

import pytest

from dice.record import replay
from live.engine import systems
from tests.support.server import Server, scratch_database

FROZEN = Path(__file__).parent / "0.1.0"
FACTS = json.loads((FROZEN / "facts.json").read_text(encoding="utf-8"))
RECORDS = {
    "Ember Lane": ("3", "2", "0", "0", "6", "600"),
    "Étoile Brûlée": ("2", "1", "1", "0", "3", "200"),
    "飛馬": ("2", "0", "0", "2", "2", "110"),
    "Salt Marsh": ("2", "0", "0", "0", "-2", "60"),
    "'=Tin Lantern": ("2", "0", "0", "0", "-2", "30"),
    "Old Flame": ("0",) * 6,
    "Widowmaker": ("0",) * 6,
}


@pytest.mark.parametrize("system", FACTS["games"])
def test_its_race_records_replay_and_match_their_seals(system):
    record = json.loads((FROZEN / "records" / f"{system}.json").read_text(encoding="utf-8"))
    expected = FACTS["games"][system]["summary"] | {"finished": True, "seal": "verified"}
    assert replay(record, systems.rulebook()).summary().items() >= expected.items()


@pytest.fixture(params=["database", "backup"])
def opened(request, tmp_path):
    with scratch_database(blank=True) if request.param == "backup" else nullcontext() as url:
        server = Server(tmp_path, DATABASE_URL=url)
        if request.param == "backup":
            restored = server.run("restore", FROZEN / "backup.zip")
            assert restored.returncode == 0, restored.stderr
        else:
            (tmp_path / "homestretch.sqlite3").write_bytes(
                gzip.decompress((FROZEN / "homestretch.sqlite3.gz").read_bytes())
            )
        with server:
            yield server


@pytest.mark.slow
def test_its_database_and_backup_open_whole(opened, tmp_path):
    http, club = opened.http, "/c/frozen-downs"
    (sheet := tmp_path / "again.csv").write_text("date,race,horse,position\n2024,Old Mile,Ember Lane,PU\n")
    stable = next(csv.DictReader(http.get(f"{club}/export/horses.csv").text.splitlines()))["stable"]
    again = opened.run("import", "results", sheet, "--club", "Frozen Downs", "--stable", stable)
    assert "Added nothing. Changed 0, already there 1" in again.stdout
    rows = csv.DictReader(http.get(f"{club}/export/horses.csv").content.decode("utf-8-sig").splitlines())
    figures = ("starts", "wins", "places", "shows", "bonus", "earnings")
    assert {row["name"]: tuple(row[name] for name in figures) for row in rows} == RECORDS
    horse = http.get(f"{club}/horses/{FACTS['horse']}/").text
    assert all(words in horse for words in ("Old Flame", "Old Mile", "A ringer ran.", "May Cup"))
    assert http.get(f"{club}/horses/{FACTS['horse']}/picture/").content[8:12] == b"WEBP"
    assert "Calamity on Widowmaker" in (bronc := http.get(f"{club}/horses/{FACTS['bronc']}/").text)
    assert "17, good" not in bronc

    for game in FACTS["games"].values():
        state = http.get(f"/api/v1/races/{game['id']}").json()
        assert state.items() >= (game["summary"] | {"line": game["line"]}).items()
        assert http.get(f"{state['url']}replay/").status_code == 200

    running = FACTS["running"]
    while not (state := opened.act(running | {"host_token": FACTS["token"]}).raise_for_status().json())[
        "finished"
    ]:
        pass
    assert state["positions"] == running["positions"]
    assert http.get(f"/api/v1/races/{running['id']}/record").json()["dice"] == running["dice"]

    http.get("/accounts/login/")
    form = {
        "login": "steward",
        "password": "frozen password",
        "csrfmiddlewaretoken": http.cookies["csrftoken"],
    }
    http.post("/accounts/login/", data=form)
    assert "17, good" in http.get(f"{club}/horses/{FACTS['bronc']}/").text
