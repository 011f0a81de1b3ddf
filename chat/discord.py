"""Discord's side of a webhook: its addresses, and what its answers mean. Nothing here lets a token out."""

import logging
import math
import re
from functools import cache
from importlib.metadata import version
from typing import Any, Literal, NamedTuple

import httpx
from django.conf import settings

from dice.errors import Refused

# With no version in the path, Discord answers as version 6 did, with `retry_after` in milliseconds.
VERSION = "v10"
SUPPRESS_EMBEDS = 1 << 2
TIMEOUT = httpx.Timeout(4, read=12)
LONGEST_WAIT = 24 * 3600
FORUM_CHANNEL = 220001

_ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?"
    r"/webhooks/(\d{17,20})/([\w-]{20,200})/?(?:\?wait=\w+)?",
    re.ASCII,
)


class Answer(NamedTuple):
    verdict: Literal["sent", "limited", "down", "refused", "gone"]
    trouble: str = ""
    """In our own words, never Discord's or the HTTP library's, which may quote the address."""
    wait: float = 0
    """Seconds that Discord asks for before the next request."""


def read_address(address: str) -> tuple[str, str]:
    """The webhook's id and token. The rest of the address is checked, and thrown away."""
    if found := _ADDRESS.fullmatch(address.strip()):
        return found[1], found[2]
    if "thread_id=" in address:
        raise Refused("Messages go to a channel, not a thread. Leave out ?thread_id=…", field="address")
    raise Refused(
        "That is not a Discord webhook’s address, which starts https://discord.com/api/webhooks/ "
        "and goes on with a number and a long token.",
        field="address",
    )


def send(discord_id: str, token: str, text: str) -> Answer:
    api = settings.DISCORD_API
    body = {"content": text, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}
    try:
        response = _client(api).post(f"{api}/{VERSION}/webhooks/{discord_id}/{token}?wait=true", json=body)
    except httpx.TimeoutException:
        return Answer("down", "Discord took too long to answer.")
    except (httpx.HTTPError, httpx.InvalidURL):
        return Answer("down", "Discord could not be reached.")
    return _meaning(response)


def _meaning(response: httpx.Response) -> Answer:
    status, headers, body = response.status_code, response.headers, _body(response)
    spent = headers.get("X-RateLimit-Remaining") == "0"
    wait = _seconds(headers.get("X-RateLimit-Reset-After")) if spent else 0
    if response.is_success:
        return Answer("sent", wait=wait)
    if status == 429:
        # A limit at Discord's edge comes as a page of HTML, with the header alone.
        asked = _seconds(body.get("retry_after")) or _seconds(headers.get("Retry-After"))
        return Answer("limited", "Discord asked for a pause (429).", max(asked, wait) or 5)
    if status in (401, 404):
        return Answer("gone", f"Discord no longer knows this webhook ({status}).")
    if body.get("code") == FORUM_CHANNEL:
        return Answer("refused", "This is a forum channel’s webhook. Give a text channel’s.", wait)
    if status in (400, 413):
        return Answer("refused", f"Discord refused this message ({status}).", wait)
    return Answer("down", f"Discord answered with an error ({status}).", wait)


def _body(response: httpx.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _seconds(value: Any) -> float:
    try:
        seconds = float(value)
    except (TypeError, ValueError):
        return 0
    return min(max(seconds, 0), LONGEST_WAIT) if math.isfinite(seconds) else 0


@cache
def _client(api: str) -> httpx.Client:
    site = settings.PUBLIC_URL or "http://localhost"
    return httpx.Client(
        # Discord asks for this form, and may block any other.
        headers={"User-Agent": f"DiscordBot ({site}, {version('homestretch')})"},
        timeout=TIMEOUT,
        follow_redirects=False,
        limits=httpx.Limits(max_connections=None),
        trust_env=api.startswith("https:"),  # Over plain HTTP, a proxy would read the token.
    )


def _names_no_webhook(record: logging.LogRecord) -> bool:
    return "/webhooks/" not in record.getMessage()


# At INFO, httpx logs the address of every request.
logging.getLogger("httpx").addFilter(_names_no_webhook)
