"""Addresses to hand to other people."""

from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe


class Link(NamedTuple):
    url: str

    @property
    def only_here(self) -> bool:
        """No other device can open it."""
        return _is_local(self.url)

    @property
    def qr(self) -> SafeString:
        code = segno.make_qr(self.url, error="m")
        return mark_safe(
            code.svg_inline(omitsize=True, svgclass="qr", light="#fff", border=3, title="QR code of the link")
        )


def link_to(request: HttpRequest, path: str) -> Link:
    here = request.build_absolute_uri("/").rstrip("/")
    return Link((settings.PUBLIC_URL or (_is_local(here) and settings.NETWORK_URL) or here) + path)


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def shared_address() -> str:
    return ""
