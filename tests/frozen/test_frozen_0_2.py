"""What version 0.2.0 stored: the sample club, with house rules, an amendment, and bets on a race that is half run."""

import csv
import gzip
import json
from contextlib import nullcontext
from pathlib import Path

import pytest

from dice.record import replay
from live.engine import systems
from tests.support.server import Server, scratch_database

FROZEN = Path(__file__).parent / "0.2.0"
FACTS = json.loads((FROZEN / "facts.json").read_text(encoding="utf-8"))


def test_its_record_with_house_rules_replays():
    record = json.loads((FROZEN / "record.json").read_text(encoding="utf-8"))
    summary = replay(record, systems.rulebook()).summary()
    assert (record["options"]["faces"], summary["seal"], summary["positions"]) == (
        20,
        "verified",
        FACTS["positions"],
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["database", "backup"])
def test_its_database_and_backup_open_whole(kind, tmp_path):
    with scratch_database(blank=True) if kind == "backup" else nullcontext() as url:
        server = Server(tmp_path, DATABASE_URL=url)
        if kind == "backup":
            restored = server.run("restore", FROZEN / "backup.zip")
            assert restored.returncode == 0, restored.stderr
        else:
            (tmp_path / "homestretch.sqlite3").write_bytes(
                gzip.decompress((FROZEN / "homestretch.sqlite3.gz").read_bytes())
            )
        with server:
            for path, rows in FACTS["sheets"].items():
                found = csv.DictReader(server.http.get(path).content.decode("utf-8-sig").splitlines())
                assert [{column: row[column] for column in rows[0]} for row in found] == rows, path
            for path, words in FACTS["pages"].items():
                assert words in server.http.get(path).text, path
            while not (state := server.act(FACTS["running"]).raise_for_status().json())["finished"]:
                pass
            assert state["positions"] == FACTS["positions"]
            players = server.http.get(f"/api/v1/rooms/{state['room']}").json()["players"]
            assert {player["name"]: player["balance"] for player in players} == FACTS["balances"]
