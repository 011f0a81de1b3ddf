import sys
from typing import Any

import segno
from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from homestretch.installation import prepare, sole_server
from homestretch.server import network


class Command(BaseCommand):
    help = "Make the data folder, bring the database up to date, and serve the site."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets in phones on your network")
        parser.add_argument("--port", default=8000, type=int, help="0 picks a free port")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        host, port = network.free_address(host, port)
        with sole_server():
            prepare()
            self.serve(host, port)

    def serve(self, host: str, port: int) -> None:
        local, settings.NETWORK_URL = network.addresses(host, port)
        if settings.NETWORK_URL and not settings.PUBLIC_URL:
            # Phones may know this computer by any of its addresses or names.
            settings.ALLOWED_HOSTS = ["*"]

        # Importing daphne starts Twisted, which no other command wants.
        from homestretch.asgi import application
        from homestretch.server.run import run

        run(application, host, port, when_ready=lambda: self.announce(local))

    def announce(self, local: str) -> None:
        self.stdout.write(f"Homestretch is at {local}")
        if settings.PUBLIC_URL:
            self.stdout.write(f"Its public address is {settings.PUBLIC_URL}")
        elif settings.NETWORK_URL:
            self.stdout.write(f"Phones on this network can open {settings.NETWORK_URL}")
            if "utf" in sys.stdout.encoding.lower():
                segno.make_qr(settings.NETWORK_URL).terminal(compact=True)
        self.stdout.write(f"Its data is in {settings.DATA_FOLDER}. Press Ctrl+C to stop.")
        self.stdout.flush()
