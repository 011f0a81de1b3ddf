"""`backup`, `restore`, and the copy kept before a migration, each as a real command on a real installation."""

import hashlib
import json
import random
import shutil
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Event
from zipfile import ZipFile

import pytest
from django.db.migrations.loader import MigrationLoader

from homestretch.backup import archive
from tests.support.fuzzing import Acceptance
from tests.support.server import COMMAND, Server, environment, migrated

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]

MID_RACE = """
from datetime import UTC, datetime
from django.contrib.auth.models import Permission
from clubs.models import Club
from clubs.access import Actor
from live.services import play
from live.models import Event
from stables.pictures import shrink
from stables.services.crests import present_club
from stables.services.horses import set_picture
from stables.models import Picture
from tests.support.broncs import mount, new_bronc, new_buster
from tests.support.clubs import Guild, client_of, picture

guild = Guild("Wiłłow \\\\N Downs 🐎")
horses = guild.horses(3, notes="A tab\\t, a line\\n, a \\\\ and 100%s")
guild.run(horses)
set_picture(actor=Actor(guild.owner), horse_or_rider=horses[0], webp=shrink(picture()))
present_club(actor=Actor(guild.steward), club=guild.club, description="", upload=picture())
Picture.objects.create(webp=b"").delete()
guild.host.user_permissions.add(Permission.objects.last())
client_of(guild.host)
mount(guild, new_bronc(guild), new_buster(guild), sealed=True)
riders = [guild.rider(strength=7, intelligence=10, agility=10, crop=True, spurs=True) for _ in horses]
race = guild.start(guild.race(horses, riders=riders, system="flat", sealed=True, options={"aids": True}))
race.advance()
prompt = race.view.awaiting[0]
play.answer(game_id=race.game.id, actor=race.rider(prompt.post), prompt_id=prompt.id, picks=[2])
assert race.view.awaiting
Club.objects.update(created_at=datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC))
Event.objects.filter(pk=1).update(at=datetime(2020, 1, 2, 3, 4, 5, 120, tzinfo=UTC))
print("null")
"""

FINISH = """
from clubs.access import Actor
from live.selectors.history import record_of
from races.models import Race
from stables.models import Picture
from tests.support.games import Hosted

game = Race.objects.get(system="flat").game
host = Actor(game.club.memberships.get(role=2).user)
record = record_of(game=Hosted(game, host).finish().game, actor=host)
print(json.dumps({"record": record, "next picture": Picture.objects.create(webp=b"").pk}))
"""

# Through the ORM and today's models, so that it shares nothing with the code under test.
EVERYTHING = """
from django.apps import apps

tables = {
    model._meta.label: list(model._base_manager.order_by("pk").values())
    for model in apps.get_models(include_auto_created=True)
    if model._meta.label != "sessions.Session"
}
print(json.dumps(tables, default=repr))
"""

SCHEMA = """
from django.db import connection

with connection.cursor() as cursor:
    found = {
        table: sorted(connection.introspection.get_constraints(cursor, table))
        for table in connection.introspection.table_names()
    }
    cursor.execute("SELECT app, name FROM django_migrations ORDER BY 1, 2")
    print(json.dumps([found, cursor.fetchall()]))
"""


class Installation:
    def __init__(self, data, url=None):
        self.data, self.url, self.env = data, url, environment(data, DATABASE_URL=url)
        self.file = data / "homestretch.sqlite3"

    def run(self, *arguments):
        command = [*COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=120)

    def does(self, *arguments):
        done = self.run(*arguments)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def refuses(self, *arguments):
        done = self.run(*arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
        return done.stderr

    def ask(self, script):
        command = [sys.executable, "-c", f"import django, json; django.setup()\n{script}"]
        env = self.env | {"DJANGO_SETTINGS_MODULE": "homestretch.settings"}
        done = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def sql(self, statement):
        with closing(sqlite3.connect(self.file, autocommit=True)) as database:
            return database.execute(statement).fetchall()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """On SQLite, in mid-race. Tests that change it take `club`."""
    made = Installation(migrated(tmp_path_factory.mktemp("original")))
    made.ask(f"from homestretch.installation import prepare; prepare()\n{MID_RACE}")
    made.backup = made.data / "backup.zip"
    made.does("backup", made.backup)
    made.everything = made.ask(EVERYTHING)
    return made


@pytest.fixture
def club(original, tmp_path):
    return Installation(shutil.copytree(original.data, tmp_path / "club"))


@pytest.fixture
def empty(tmp_path, blank_database):
    """With no tables. On PostgreSQL, when the suite is."""
    (tmp_path / "empty").mkdir()
    return Installation(tmp_path / "empty", blank_database)


@pytest.fixture
def unused(tmp_path, migrated_database):
    """The same, but with its tables."""
    return Installation(migrated(tmp_path / "unused"), migrated_database)


def rewritten(source, target, change):
    """A backup whose manifest and members have been through `change`, in a sound ZIP."""
    with ZipFile(source) as file:
        members = {name: file.read(name) for name in file.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    with ZipFile(target, "w") as file:
        for name, content in {**members, "manifest.json": json.dumps(manifest)}.items():
            file.writestr(name, content)
    return target


def rows_of(backup, table):
    with archive.verified(backup) as (file, manifest):
        columns = manifest.tables[table].columns
        return [
            dict(zip(columns, row, strict=True)) for rows in archive.read_table(file, table) for row in rows
        ]


def roll_back(installation):
    """Unapply the last migration of an app that is not ours, and return its name."""
    graph = MigrationLoader(None).graph
    *_, before, last = (
        name for app, name in graph.forwards_plan(*graph.leaf_nodes("account")) if app == "account"
    )
    installation.does("migrate", "account", before, "--skip-checks")
    return last


# Round trips


def test_a_race_backed_up_in_the_middle_finishes_with_the_same_dice(original, club, empty):
    assert "Restored" in empty.does("restore", original.backup)
    there, here = empty.ask(FINISH), club.ask(FINISH)
    assert there == here
    assert 2 in there["record"]["choices"]
    assert there["next picture"] == 4, "a deleted row's id is not given out again"


def test_every_table_is_equal_there_and_back(original, empty, tmp_path):
    for table in (
        "stables.Picture",
        "stables.Crest",
        "stables.Result",
        "busting.Bronc",
        "clubs.User_user_permissions",
    ):
        assert original.everything[table]
    empty.does("restore", original.backup)
    assert empty.ask(EVERYTHING) == original.everything

    empty.does("backup", second := tmp_path / "second.zip")
    back = Installation(tmp_path / "back")
    back.does("restore", second)
    assert back.ask(EVERYTHING) == original.everything
    # SQLite compares times as text, so they must come back spelt as Django spells them.
    times = "SELECT at FROM live_event UNION SELECT created_at FROM clubs_club ORDER BY 1"
    assert back.sql(times) == original.sql(times)


def test_an_installation_that_was_only_served_is_empty(original, empty):
    with Server(empty.data, DATABASE_URL=empty.url) as server:
        server.http.get("/").raise_for_status()
    schema = empty.ask(SCHEMA)
    empty.does("restore", original.backup)
    assert empty.ask(SCHEMA) == schema
    assert empty.ask(EVERYTHING) == original.everything


def test_an_older_backup_is_migrated_forward(original, club, unused, tmp_path):
    last = roll_back(club)
    club.does("backup", older := tmp_path / "older.zip")
    with archive.verified(older) as (_, manifest):
        assert ("account", last) not in manifest.migrations
    schema = unused.ask(SCHEMA)
    unused.does("restore", older)
    assert unused.ask(SCHEMA) == schema
    assert unused.ask(EVERYTHING) == original.everything


def test_a_later_version_runs_its_own_migrations_over_the_rows(original, empty, tmp_path):
    (app := tmp_path / "later" / "migrations").mkdir(parents=True)
    (app / "__init__.py").touch()
    (tmp_path / "later" / "__init__.py").touch()
    (tmp_path / "later" / "settings.py").write_text(
        "from homestretch.settings import *\nINSTALLED_APPS = [*INSTALLED_APPS, 'later']"
    )
    (tmp_path / "later" / "models.py").touch()

    def migration(name, after, sql):
        (app / f"{name}.py").write_text(
            "from django.db import migrations\nclass Migration(migrations.Migration):\n"
            f"    dependencies = {after!r}\n    operations = [migrations.RunSQL({sql!r})]"
        )

    migration(
        "a", MigrationLoader(None).graph.leaf_nodes(), "UPDATE stables_horse SET offered_to_id = stable_id"
    )
    migration("b", [("later", "a")], "ALTER TABLE no_such_table ADD COLUMN height integer")
    empty.env |= {"PYTHONPATH": str(tmp_path), "DJANGO_SETTINGS_MODULE": "later.settings"}
    empty.env["PYTHONDONTWRITEBYTECODE"] = "1"
    assert "no_such_table" in empty.refuses("restore", original.backup)

    migration("b", [("later", "a")], "ALTER TABLE stables_horse ADD COLUMN height integer")
    empty.does("restore", original.backup)
    assert all(horse["offered_to_id"] for horse in empty.ask(EVERYTHING)["stables.Horse"])


def test_every_migration_can_run_inside_a_restores_transaction():
    assert all(migration.atomic for migration in MigrationLoader(None).disk_migrations.values())


def test_a_backup_taken_while_rounds_are_played_is_consistent(unused, tmp_path):
    stop = Event()

    def play(server):
        while not stop.is_set():
            race = server.race()
            while not server.act(race).raise_for_status().json()["finished"]:
                pass

    backups = [tmp_path / f"{number}.zip" for number in range(3)]
    with Server(unused.data, DATABASE_URL=unused.url) as server, ThreadPoolExecutor(1) as pool:
        playing = pool.submit(play, server)
        try:
            for backup in backups:
                unused.does("backup", backup)
        finally:
            stop.set()
        playing.result()
    counts = []
    for backup in backups:
        events = rows_of(backup, "live_event")
        versions = {game["id"]: game["version"] for game in rows_of(backup, "live_game")}
        assert (
            dict.fromkeys(versions, 1) | {event["game_id"]: event["version"] for event in events} == versions
        )
        counts.append(len(events))
    assert counts[0] < counts[1] < counts[2]


def test_a_write_in_the_middle_of_a_backup_neither_waits_nor_shows(original, empty, tmp_path):
    empty.does("restore", original.backup)
    backup = tmp_path / "during.zip"
    empty.ask(f"""
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from homestretch.backup import tables, taking
from stables.models import Horse

def read(model, read=tables.read):
    ThreadPoolExecutor(1).submit(Horse.objects.update, retired=True).result(5)
    tables.read = read
    return read(model)

tables.read = read
print(taking.take(Path({str(backup)!r})).rows)
""")
    assert {horse["retired"] for horse in rows_of(backup, "stables_horse")} == {0}


# The file


def test_the_file_is_private_and_holds_no_sessions_or_secret_key(original):
    assert stat.S_IMODE(original.backup.stat().st_mode) == 0o600
    [(session,)] = original.sql("SELECT session_key FROM django_session")
    with ZipFile(original.backup) as file:
        assert json.loads(file.read("manifest.json"))["format"] == 1
        content = b"".join(map(file.read, file.namelist())).decode()
    assert session not in content
    assert (original.data / "secret-key").read_text() not in content


def test_backup_replaces_only_a_backup(club):
    assert "in place of the backup" in club.does("backup", club.data / "backup.zip")
    before = club.file.read_bytes()
    assert "is not a Homestretch backup" in club.refuses("backup", club.file)
    assert club.file.read_bytes() == before
    assert "is a folder" in club.refuses("backup", club.data)
    assert "Cannot write" in club.refuses("backup", club.data / "nowhere" / "backup.zip")


def test_a_failed_backup_leaves_the_last_one(original, club):
    club.sql("DROP TABLE stables_tally")
    assert "stables_tally" in club.refuses("backup", club.data / "backup.zip")
    assert (club.data / "backup.zip").read_bytes() == original.backup.read_bytes()
    assert not list(club.data.glob("*.partial"))


def test_backup_refuses_an_installation_that_was_never_used(empty, tmp_path):
    assert "nothing to back up" in empty.refuses("backup", tmp_path / "backup.zip")
    assert not (tmp_path / "backup.zip").exists()


# Refusals to restore


def test_restore_overwrites_nothing(original, empty):
    empty.does("restore", original.backup)
    assert "already holds data" in empty.refuses("restore", original.backup)
    assert empty.ask(EVERYTHING) == original.everything


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest, _: manifest.update(format=2, tables=None), "newer version"),
        (lambda manifest, _: manifest["migrations"].append(["races", "9999_later"]), "races.9999_later"),
        (lambda manifest, _: manifest.pop("kind"), "not a Homestretch backup"),
        (lambda manifest, _: manifest.pop("tables"), "damaged"),
        (lambda _, members: members.pop("tables/live_game.jsonl"), "damaged"),
        (lambda _, members: members.update({"tables/live_game.jsonl": b""}), "live_game does not match"),
    ],
    ids=["newer format", "newer schema", "foreign", "bad manifest", "missing table", "altered table"],
)
def test_a_bad_backup_is_refused_before_the_database_is_opened(original, tmp_path, change, cause):
    target = Installation(tmp_path / "data")
    assert cause in target.refuses("restore", rewritten(original.backup, tmp_path / "bad.zip", change))
    assert not target.file.exists()


def test_what_is_not_a_whole_backup_is_named_for_what_it_is(original, tmp_path):
    target = Installation(tmp_path / "data")
    (cut := tmp_path / "cut.zip").write_bytes(original.backup.read_bytes()[:-100])
    assert "cut short" in target.refuses("restore", cut)
    assert "not a Homestretch backup" in target.refuses("restore", __file__)
    assert "is an SQLite database" in target.refuses("restore", original.file)
    assert "Cannot read" in target.refuses("restore", tmp_path / "absent.zip")
    assert not target.file.exists()


def test_a_flipped_bit_is_refused_or_harmless(original, tmp_path):
    sound, lot = original.backup.read_bytes(), random.Random(1)
    with archive.verified(original.backup) as (_, expected):
        pass
    inputs = Acceptance()
    for _ in range(200):
        content = bytearray(sound)
        content[lot.randrange(len(content))] ^= 1 << lot.randrange(8)
        (path := tmp_path / "flipped.zip").write_bytes(content)
        with inputs.unless_refused(), archive.verified(path) as (_, manifest):
            assert manifest == expected
    inputs.assert_at_least(0.1)
    assert inputs.accepted < inputs.tried / 2


def test_a_restore_that_fails_midway_leaves_an_empty_installation(original, unused, tmp_path):
    def orphan_everything(manifest, members):
        members["tables/clubs_club.jsonl"] = b""
        manifest["tables"]["clubs_club"].update(rows=0, sha256=hashlib.sha256().hexdigest())

    before = unused.ask(SCHEMA), unused.ask(EVERYTHING)
    bad = rewritten(original.backup, tmp_path / "bad.zip", orphan_everything)
    assert "nothing was changed" in unused.refuses("restore", bad)
    assert (unused.ask(SCHEMA), unused.ask(EVERYTHING)) == before
    unused.does("restore", original.backup)


# Migrating


def test_serve_keeps_a_copy_before_it_migrates(club):
    last = roll_back(club)
    with Server(club.data) as server:
        [copy] = club.data.glob("*-before-*")
        assert str(copy) in server.log.read_text()
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    applied = f"SELECT count(*) FROM django_migrations WHERE name = '{last}'"
    assert club.sql(applied) == [(1,)]
    club.file = copy
    assert club.sql(applied) == [(0,)]
    assert club.sql("SELECT count(*) FROM stables_picture") == [(2,)]


def test_no_copy_is_kept_of_a_new_or_current_database(club):
    with Server(club.data):
        assert not list(club.data.glob("*-before-*"))


def test_serve_refuses_a_database_from_a_newer_version(club):
    club.sql(
        "INSERT INTO django_migrations (app, name, applied) VALUES ('races', '9999_later', '2030-01-01')"
    )
    assert "A newer version of Homestretch" in club.refuses("serve", "--port", 0)
