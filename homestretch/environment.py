"""Turns the environment's few variables into settings, or says in one line what is wrong with them."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from homestretch.files import written_whole


def data_folder() -> Path:
    chosen = os.environ.get("HOMESTRETCH_DATA") or platformdirs.user_data_dir("homestretch", appauthor=False)
    return Path(chosen).expanduser().resolve()


def address_file() -> Path:
    """Holds the local address at which `serve` last ran, for the links that other commands print."""
    return data_folder() / "address"


def make_data_folder() -> None:
    folder = data_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {folder}: {error.strerror}. Set HOMESTRETCH_DATA to another."
        ) from error


@cache
def secret_key() -> str:
    if key := os.environ.get("HOMESTRETCH_SECRET_KEY"):
        return key
    path = data_folder() / "secret-key"
    if not path.exists():
        make_data_folder()
        try:
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    with written_whole(path) as draft:
                        draft.write_text(secrets.token_urlsafe(50))
        except OSError as error:
            raise ImproperlyConfigured(f"Cannot write the secret key to {path}: {error.strerror}.") from error
    return path.read_text().strip()


def public_url() -> str:
    url = os.environ.get("HOMESTRETCH_URL", "").strip()
    return url and checked_url(url, "HOMESTRETCH_URL")


def checked_url(url: str, name: str) -> str:
    """As a browser would give it for an Origin: in lower case, with no slash and no needless port."""
    with suppress(ValueError):
        parts = urlsplit(url.strip().rstrip("/").lower())
        usual_port = {"http": 80, "https": 443}.get(parts.scheme)
        extras = parts.path or parts.query or parts.fragment or "@" in parts.netloc or " " in parts.netloc
        if usual_port and parts.hostname and parts.port != 0 and not extras:
            return parts.geturl().removesuffix(f":{usual_port}")
    raise ImproperlyConfigured(f"{name} should look like https://races.example.org, not {url or 'nothing'}.")


def whole_number(name: str, default: int) -> int:
    if not (text := os.environ.get(name, "").strip() or str(default)).isdecimal():
        raise ImproperlyConfigured(f"{name} should be a whole number, not {text}.")
    return int(text)


def is_open(name: str) -> bool:
    if (text := os.environ.get(name, "").strip().lower() or "open") not in ("open", "closed"):
        raise ImproperlyConfigured(f"{name} should be open or closed, not {text}.")
    return text == "open"


def database() -> dict[str, Any]:
    config: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data_folder() / "homestretch.sqlite3",
    }
    if url := os.environ.get("DATABASE_URL"):
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:
            config = {"ENGINE": ""}
    match config["ENGINE"].rpartition(".")[2]:
        case "sqlite3":
            options = {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL",
            }
            # The server keeps its threads, so they can keep their connections.
            return config | {"OPTIONS": options, "CONN_MAX_AGE": None}
        case "postgresql":
            options = {
                "connect_timeout": 5,
                "pool": {"min_size": 2, "max_size": 16, "timeout": 8, "reconnect_timeout": 5},
            }
            return config | {"OPTIONS": options | config.get("OPTIONS", {}), "CONN_HEALTH_CHECKS": True}
    raise ImproperlyConfigured("DATABASE_URL should look like postgres://user:password@host:5432/name.")


def channel_layer() -> dict[str, Any]:
    if url := os.environ.get("REDIS_URL"):
        if not url.startswith(("redis://", "rediss://", "unix://")):
            raise ImproperlyConfigured("REDIS_URL should look like redis://host:6379/0.")
        return {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [url]}}
    return {"BACKEND": "channels.layers.InMemoryChannelLayer"}
