"""Addresses to hand to other people."""

from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

_shared_for_now = ""


class Link(NamedTuple):
    url: str

    @property
    def only_here(self) -> bool:
        """No other device can open it."""
        return is_local(self.url)

    @property
    def qr(self) -> SafeString:
        code = segno.make_qr(self.url, error="m")
        svg = code.svg_inline(
            omitsize=True, svgclass="qr", light="#fff", border=3, title="QR code of the link"
        )
        return mark_safe(svg.replace("<svg ", f'<svg data-link="{escape(self.url)}" ', 1))


def shared_address() -> str:
    """The address that links now use, or "" if the server knows of none that others can open."""
    return settings.PUBLIC_URL or _shared_for_now


def share_at(address: str) -> None:
    """For a server that has no public address of its own: its tunnel's, its address on the Wi-Fi, or ""."""
    global _shared_for_now
    _shared_for_now = address


def link_to(request: HttpRequest, path: str) -> Link:
    site, here = shared_address(), request.build_absolute_uri("/").rstrip("/")
    # A name by which another device has reached this one is better than our guess at an address on the Wi-Fi.
    if not (settings.PUBLIC_URL or site.startswith("https:") or is_local(here)):
        site = here
    return Link((site or here) + path)


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
