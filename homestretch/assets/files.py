"""Every static file, read once, and the few into which a page's many are joined."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage

from homestretch.assets.modules import joined

EVERY_PAGE = ("site", "art", "club", "championship")
STYLES = {
    "joined/page.css": EVERY_PAGE,
    "joined/live.css": (*EVERY_PAGE, "race", "room", "betting"),
    "joined/stream.css": (*EVERY_PAGE, "race", "room", "betting", "stream"),
}
SCRIPT = "joined/site.js"
BEFORE_MODULES = ("django_htmx/htmx-2.min.js", "django_htmx/ext/hx-ws-2.min.js", "js/loader.js")


@cache
def _paths() -> dict[str, Path]:
    """Nothing else is ever read, whatever an address says."""
    found = [(name, storage) for finder in finders.get_finders() for name, storage in finder.list([])]
    return {Path(name).as_posix(): Path(storage.path(name)) for name, storage in reversed(found)}


def exists(name: str) -> bool:
    return name == SCRIPT or name in STYLES or name in _paths()


@cache
def content(name: str) -> bytes:
    if name in STYLES:
        return b"\n".join(content(f"css/{sheet}.css") for sheet in STYLES[name])
    return _script() if name == SCRIPT else _paths()[name].read_bytes()


def _script() -> bytes:
    folder = settings.ASSETS / "static" / "js"
    sources = {
        path.relative_to(folder).with_suffix("").as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(folder.glob("*/*.js"))
    }
    return b";\n".join(
        [*map(content, BEFORE_MODULES), f"{joined(sources)}startModules(document);\n".encode()]
    )


@cache
def fingerprint(name: str) -> str:
    return sha256(content(name)).hexdigest()[:12]


class Fingerprinted(StaticFilesStorage):
    """A file's address changes when it does, so a browser may keep it for good."""

    def url(self, name: str | None) -> str:
        return super().url(name) + (f"?v={fingerprint(name)}" if name and exists(name) else "")
