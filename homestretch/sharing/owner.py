"""Whoever started the server. They are known by a secret that `serve` prints, and never by where they are."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from django.utils.functional import SimpleLazyObject

from clubs.links import link_to
from homestretch.sharing import control

COOKIE = settings.SERVER_KEY_COOKIE


def is_key(key: str) -> bool:
    return control.current is not None and constant_time_compare(key, control.current.key)


def owns_server(request: HttpRequest) -> bool:
    return is_key(request.COOKIES.get(COOKIE, ""))


def context(request: HttpRequest) -> dict[str, Any]:
    """For templates. `changeable_site` is where links lead now, if that may change while a page is open."""
    if not control.current:
        return {}
    return {
        "owns_server": owns_server(request),
        "changeable_site": SimpleLazyObject(lambda: link_to(request, "").url),
    }
