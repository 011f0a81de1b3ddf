import os
import sys
import threading
import webbrowser
from typing import Any
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.urls import reverse

from dice.errors import Refused
from homestretch import environment
from homestretch.installation import prepare, sole_server
from homestretch.management.base import PlainCommand
from homestretch.server import network
from homestretch.sharing import cloudflared, control


class Command(PlainCommand):
    help = "Make the data folder, bring the database up to date, and serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in phones on your network")
        parser.add_argument("--port", default=8000, type=int, help="0 picks a free port")
        public = parser.add_mutually_exclusive_group()
        public.add_argument(
            "--share",
            action="store_true",
            help="get a temporary public address from Cloudflare; needs cloudflared",
        )
        public.add_argument("--url", help="the public address of a tunnel or proxy that you run yourself")
        parser.add_argument(
            "--open", action="store_true", dest="browse", help="open the site in your browser"
        )

    def handle(
        self, *args: Any, host: str, port: int, share: bool, url: str | None, browse: bool, **options: Any
    ) -> None:
        if url is not None:
            _use_public_url(environment.checked_url(url, "--url"))
        if share and settings.PUBLIC_URL:
            raise CommandError(
                f"HOMESTRETCH_URL already gives this site the address {settings.PUBLIC_URL}. "
                "Unset it, or leave out --share."
            )
        if share:
            cloudflared.find()
        host, port = network.free_address(host, port)
        with sole_server():
            prepare()
            environment.address_file().write_text(network.local_url(host, port))
            control.current = sharing = None if settings.PUBLIC_URL else control.Sharing(host, port, self.say)

            # Importing daphne starts Twisted, which no other command wants.
            from homestretch.asgi import application
            from homestretch.server.run import run
            from homestretch.sharing.visitors import through_tunnel

            def ready(listeners: control.Listeners) -> None:
                if sharing:
                    sharing.listeners = listeners
                start_page = self.announce(network.local_url(host, port), sharing)
                if share and sharing:
                    threading.Thread(target=self.share_online, args=[sharing], daemon=True).start()
                if browse:  # A browser that runs in the terminal would hold up the server.
                    threading.Thread(target=self.browse, args=[start_page], daemon=True).start()

            try:
                run(
                    through_tunnel(application, sharing) if sharing else application,
                    host,
                    port,
                    when_ready=ready,
                )
            finally:
                if sharing:
                    sharing.end()

    def announce(self, local: str, sharing: control.Sharing | None) -> str:
        """Says where the site is, and returns the address at which its owner should start."""
        self.say(f"Homestretch is at {local}")
        if not sharing:
            self.say(f"Its public address is {settings.PUBLIC_URL}")
        else:
            if sharing.wifi_url:
                self.say(f"Phones on this network can open {sharing.wifi_url}")
                if "utf" in sys.stdout.encoding.lower():
                    segno.make_qr(sharing.wifi_url).terminal(compact=True)
            local += f"{reverse('sharing')}?key={sharing.key}"
            self.say(f"To let friends in, open this private link, and keep it to yourself:\n  {local}")
        self.say(f"Its data is in {settings.DATA_FOLDER}. Press Ctrl+C to stop.")
        return local

    def share_online(self, sharing: control.Sharing) -> None:
        try:
            sharing.share_online()
        except Refused as refusal:
            self.say(str(refusal))

    def browse(self, url: str) -> None:
        if not webbrowser.open(url):
            self.say("No browser could be opened. Copy the address above into one.")

    def say(self, text: str) -> None:
        try:
            self.stdout.write(text)
            self.stdout.flush()
        except OSError:  # Nobody is reading any more, which is no reason to stop sharing.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _use_public_url(url: str) -> None:
    """As HOMESTRETCH_URL, but with no HSTS: a tunnel's address may be someone else's tomorrow."""
    settings.PUBLIC_URL, settings.CSRF_TRUSTED_ORIGINS, settings.SECURE_HSTS_SECONDS = url, [url], 0
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, str(urlsplit(url).hostname)]
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = environment.whole_number("HOMESTRETCH_PROXIES", 1)
