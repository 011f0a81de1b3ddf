"""A stand-in for Discord's webhooks on loopback, which keeps to Discord's documented limits and answers."""

import json
import math
import re
import secrets
import threading
import time
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


def new_address():
    """What a steward would paste. Only its id and token are ever used."""
    return (
        f"https://discord.com/api/webhooks/{10**17 + secrets.randbelow(10**17)}/{secrets.token_urlsafe(51)}"
    )


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Channel:
    """One webhook, which takes `limit` requests in `window` seconds."""

    def __init__(self, limit=1000, window=2.0):
        self.address = new_address()
        self.id, self.token = self.address.split("/")[-2:]
        self.limit, self.window, self.used, self.resets = limit, window, 0, 0.0
        self.script = deque()
        """Answers to give first, each a status, a body and headers."""
        self.open = threading.Event()
        """While this is clear, requests hang."""
        self.open.set()
        self.requests, self.statuses, self.posts = 0, [], []
        self.paused_until, self.too_soon = 0.0, 0

    @property
    def texts(self):
        return [post["content"] for post in self.posts]

    @property
    def headings(self):
        return [text.partition("\n")[0].strip("*").partition(" · ")[2] for text in self.texts]

    def pause(self, seconds):
        """Answer the next request with a 429 that no header gave warning of."""
        self.script.append(self._limited(seconds))

    def answer(self, body, query):
        self.requests += 1
        self.too_soon += time.monotonic() < self.paused_until
        self.open.wait(30)
        status, reply, headers = self.script.popleft() if self.script else self._take(body, query)
        if status == 429:
            self.paused_until = time.monotonic() + float(
                reply["retry_after"] if isinstance(reply, dict) else headers["Retry-After"]
            )
        self.statuses.append(status)
        return status, reply, headers

    def _take(self, body, query):
        now = time.monotonic()
        if now >= self.resets:
            self.used, self.resets = 0, now + self.window
        if self.used == self.limit:
            return self._limited(self.resets - now)
        self.used += 1
        headers = {
            "X-RateLimit-Limit": self.limit,
            "X-RateLimit-Remaining": self.limit - self.used,
            "X-RateLimit-Reset-After": f"{self.resets - now + 0.001:.3f}",
        }
        if not body.get("content", "").strip():
            return 400, {"code": 50006, "message": "Cannot send an empty message"}, headers
        if len(body["content"].encode("utf-16-le")) > 4000:
            return 400, {"code": 50035, "message": "Invalid Form Body"}, headers
        self.posts.append(body | {"query": query})
        return (200, body, headers) if query.get("wait") == ["true"] else (204, "", headers)

    def _limited(self, seconds):
        reply = {"message": "You are being rate limited.", "retry_after": seconds, "global": False}
        return 429, reply, {"Retry-After": math.ceil(seconds)}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        url = urlsplit(self.path)
        found = re.fullmatch(r"/api/v10/webhooks/(\d+)/([\w-]+)", url.path)
        channel = found and self.server.channels.get(found[1])
        if not channel:
            status, reply, headers = 404, {"code": 10015, "message": "Unknown Webhook"}, {}
        elif found[2] != channel.token:
            status, reply, headers = 401, {"code": 50027, "message": "Invalid Webhook Token"}, {}
        else:
            status, reply, headers = channel.answer(body, parse_qs(url.query))
        content = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Length": len(content), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.api = f"http://127.0.0.1:{self.server_port}/api"
        self.channels = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def channel(self, **limits):
        channel = Channel(**limits)
        self.channels[channel.id] = channel
        return channel
