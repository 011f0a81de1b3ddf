import json
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support.server import COMMAND, environment, free_port


def homestretch(data, *arguments, **env):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(data, **env), capture_output=True, text=True, timeout=60)


def test_the_worked_examples_replay_with_no_database(tmp_path):
    cases = Path(__file__).parent / "cases"
    rows = [line.split("\t") for line in (cases / "EXPECTED.txt").read_text().splitlines() if "\t" in line]
    assert {name for name, _ in rows} == {path.name for path in cases.glob("*.json")}
    done = homestretch(tmp_path / "data", "replay", "--json", *(cases / name for name, _ in rows))
    assert done.returncode == 0, done.stderr
    for (name, expected), line in zip(rows, done.stdout.splitlines(), strict=True):
        assert json.loads(line).items() >= json.loads(expected).items(), name
    assert not (tmp_path / "data").exists()


def test_replay_names_each_bad_file_and_still_plays_the_good_one(tmp_path):
    files = {
        "good.json": '\ufeff{"format": 1, "system": "race-day", "entries": [{"name": "A"}, {"name": "B"}], "dice": [1, 2]}',
        "prose.json": "They're off!",
        "deep.json": "[" * 200_000,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    done = homestretch(tmp_path, "replay", *(tmp_path / name for name in [*files, "absent.json"]))
    assert done.returncode == 1
    assert "1st #2 B (2)" in done.stdout
    causes = ["This is not JSON", "nested too deeply", "No such file"]
    assert all(cause in line for cause, line in zip(causes, done.stderr.splitlines(), strict=True))


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"DATABASE_URL": "nonsense"}, "DATABASE_URL should look like"),
        ({"DATABASE_URL": f"postgres://nobody@127.0.0.1:{free_port()}/none"}, "Cannot use the database"),
        ({"HOMESTRETCH_URL": "races.example.org"}, "HOMESTRETCH_URL should look like"),
        ({"HOMESTRETCH_DATA": f"{__file__}/data"}, "Cannot write to the data folder"),
    ],
    ids=["malformed database", "absent database", "address", "folder"],
)
def test_serve_says_in_one_line_what_is_wrong(tmp_path, env, cause):
    done = homestretch(tmp_path, "serve", "--port", 0, **env)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    assert cause in done.stderr


def test_serve_says_when_its_port_is_taken(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = homestretch(tmp_path, "serve", "--port", taken.getsockname()[1])
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "is in use" in done.stderr


def test_sharing_without_cloudflared_gives_the_line_that_installs_it(tmp_path):
    done = homestretch(tmp_path, "serve", "--share", "--port", 0, PATH=str(tmp_path))
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(("sudo curl", "brew install", "winget install"))


def test_a_name_that_the_console_cannot_spell_is_escaped(tmp_path):
    record = json.loads((Path(__file__).parent / "cases/race-day-two-calls.json").read_text())
    record["entries"][0]["name"] = "Łucja"
    (path := tmp_path / "race.json").write_text(json.dumps(record))
    assert r"\u0141ucja" in homestretch(tmp_path, "replay", path, PYTHONIOENCODING="ascii").stdout
