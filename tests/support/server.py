"""A real `homestretch serve` in a process of its own, with a database of its own."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg
from filelock import FileLock

COMMAND = [sys.executable, "-c", "from homestretch.cli import main; main()"]
SQLITE_FILE = "homestretch.sqlite3"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


def _on_postgresql(statement):
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as admin:
        admin.execute(statement)


def _url_of(name):
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


def _template(kind):
    """A migrated, empty database. Migrating takes seconds, so one worker does it and all copy the outcome."""
    folder = Path(os.environ["HOMESTRETCH_DATA"]) / kind
    with FileLock(folder.with_suffix(".lock")):
        if not (note := folder / "template").exists():
            name, url = str(folder / SQLITE_FILE), None
            if kind == "postgresql":
                _on_postgresql(f"CREATE DATABASE {(name := f'template_{uuid.uuid4().hex}')}")
                url = _url_of(name)
            command = [*COMMAND, "migrate", "--skip-checks", "--verbosity=0"]
            subprocess.run(command, env=environment(folder, DATABASE_URL=url), check=True)
            note.write_text(name)
    return note.read_text()


def drop_template():
    if (note := Path(os.environ["HOMESTRETCH_DATA"]) / "postgresql/template").exists():
        _on_postgresql(f"DROP DATABASE {note.read_text()}")


def migrated(data):
    """This data folder, given a migrated SQLite database if it has none."""
    if not (data / SQLITE_FILE).exists():
        data.mkdir(exist_ok=True)
        shutil.copy(_template("sqlite"), data)
    return data


@contextmanager
def scratch_database(*, blank=False):
    """The URL of a new PostgreSQL database when the suite runs on PostgreSQL, and otherwise None."""
    if not os.environ.get("DATABASE_URL"):
        yield None
        return
    name = f"scratch_{uuid.uuid4().hex}"
    _on_postgresql(f"CREATE DATABASE {name} TEMPLATE {'template1' if blank else _template('postgresql')}")
    try:
        yield _url_of(name)
    finally:
        _on_postgresql(f"DROP DATABASE {name} WITH (FORCE)")


def environment(data, **extra):
    ours = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL", "HOMESTRETCH_URL")
    inherited = {name: value for name, value in os.environ.items() if name not in ours}
    return (
        inherited | {"HOMESTRETCH_DATA": str(data)} | {name: value for name, value in extra.items() if value}
    )


class Server:
    def __init__(self, data, *flags, command=None, **env):
        self.flags, self.command = flags, command or COMMAND
        self.data, self.env = data, environment(data, **env)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.ws = f"ws://127.0.0.1:{self.port}"
        self.log = data / f"server-{self.port}.log"
        self.http = httpx.Client(base_url=self.url, timeout=30, trust_env=False)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self.http.close()

    def start(self):
        if "DATABASE_URL" not in self.env:
            migrated(self.data)
        with self.log.open("a") as log:
            command = [*self.command, "serve", "--port", str(self.port), *self.flags]
            self.process = subprocess.Popen(
                command, env=self.env, stdout=subprocess.PIPE, stderr=log, text=True
            )
        assert self.url in self.process.stdout.readline(), self.log.read_text()

    def says(self, words):
        """The next line of its output that has these words."""
        (overdue := threading.Timer(60, self.process.terminate)).start()
        found = next((line for line in self.process.stdout if words in line), None)
        overdue.cancel()
        assert found, self.log.read_text()
        return found

    def stop(self, *, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.communicate(timeout=20)

    def assert_no_traceback(self):
        log = self.log.read_text()
        assert "Traceback" not in log, log

    def run(self, *arguments):
        """Another `homestretch` command on the same installation."""
        return subprocess.run([*COMMAND, *map(str, arguments)], env=self.env, capture_output=True, text=True)

    def race(self, names=("Ember Lane", "Quiet Thunder", "Salt Marsh"), **body):
        body = {"system": "race-day", "entries": [{"name": name} for name in names], **body}
        return self.http.post("/api/v1/races", json=body).raise_for_status().json()

    def act(self, race, action="advance", *, version=None, **body):
        path = f"/api/v1/races/{race['id']}"
        version = version or self.http.get(path).json()["version"]
        headers = {"Authorization": f"Bearer {race['host_token']}"}
        return self.http.post(f"{path}/{action}", json={"version": version, **body}, headers=headers)
