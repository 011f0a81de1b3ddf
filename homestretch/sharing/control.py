"""How this server is shared now, and the switches that whoever started it may press."""

import secrets
import threading
from collections.abc import Callable
from ipaddress import ip_address
from typing import Protocol
from urllib.parse import urlsplit

from django.conf import settings

from clubs import links
from dice.errors import Refused
from homestretch.server import network
from homestretch.sharing import cloudflared
from homestretch.sharing.tunnel import Tunnel


class Listeners(Protocol):
    def open(self, host: str, port: int) -> int: ...
    def close(self, host: str, port: int) -> None: ...


class Sharing:
    """Its methods may be called from any thread but the event loop's."""

    listeners: Listeners
    tunnel: Tunnel | None = None
    wifi = online = last_online = ""
    """This computer's address on the Wi-Fi, and the tunnel's URL now and when it last had one."""
    moved = False
    """The tunnel came back at a new address, so the links that people have are dead."""
    version = 0

    def __init__(self, host: str, port: int, say: Callable[[str], None]) -> None:
        self.host, self.port, self.say = host, port, say
        self.key = secrets.token_urlsafe(24)
        self.always_on_wifi = not ip_address(host).is_loopback
        self.usual_hosts = list(settings.ALLOWED_HOSTS)
        self.switching, self.publishing = threading.Lock(), threading.Lock()
        if self.always_on_wifi:
            self.wifi = self.wifi_choices()[0]
            self.usual_hosts = ["*"]  # Phones may know this computer by any of its addresses or names.
        self._publish()

    @property
    def wifi_url(self) -> str:
        return self.wifi and network.url(self.wifi, self.port)

    def wifi_choices(self) -> list[str]:
        return network.reached_at(self.host) if self.always_on_wifi else network.own_addresses()

    def share_on_wifi(self, address: str = "") -> None:
        with self.switching:
            if not (choices := self.wifi_choices()):
                raise Refused("This computer is not on a network. Join the Wi-Fi, and try again.")
            if (address := address or choices[0]) not in choices:
                raise Refused("This computer no longer has that address. Choose another.")
            if not self.always_on_wifi and address != self.wifi:
                try:
                    self.listeners.open(address, self.port)
                except OSError as error:
                    raise Refused(f"Cannot share at {address} port {self.port}: {error.strerror}.") from error
                if self.wifi:
                    self.listeners.close(self.wifi, self.port)
            self.wifi = address
            self._publish()

    def stop_wifi(self) -> None:
        if self.always_on_wifi:
            raise Refused("Homestretch was started with --host, so it is on this network until it stops.")
        with self.switching:
            if self.wifi:
                self.listeners.close(self.wifi, self.port)
            self.wifi = ""
            self._publish()

    def share_online(self) -> None:
        with self.switching:
            if not self.tunnel:
                program = cloudflared.find()
                self.tunnel = Tunnel(program, self.listeners.open("127.0.0.1", 0), self._tunnel_changed)
                self.say("Asking Cloudflare for a public address...")
                self._publish()
                self.tunnel.start()

    def stop_online(self) -> None:
        with self.switching:
            if self.tunnel:
                self.tunnel.stop()
                self.listeners.close("127.0.0.1", self.tunnel.port)
                self.tunnel, self.online, self.last_online, self.moved = None, "", "", False
                self.say("It is no longer shared online.")
                self._publish()

    def end(self) -> None:
        """For when the server has stopped."""
        if tunnel := self.tunnel:
            tunnel.stop()

    def _tunnel_changed(self, tunnel: Tunnel) -> None:
        before, self.online = self.last_online, tunnel.address if tunnel.open else ""
        self.last_online = self.online or before
        self.moved |= bool(before) and self.last_online != before
        self._publish()
        if tunnel.trouble:
            self.say(f"Not online. {tunnel.trouble} Trying again...")
        elif not before:
            self.say(
                f"Friends anywhere can open {self.online}\n"
                "That address is public: anyone who has it can open this site. It is temporary, and changes "
                f"each time that you share. It carries at most {cloudflared.MOST_AT_ONCE} open pages."
            )
        elif self.online == before:
            self.say(f"It is back online at {self.online}")
        else:
            self.say(
                f"The public address has changed to {self.online}\nOld links are dead, so send a new one."
            )

    def _publish(self) -> None:
        with self.publishing:
            names = (self.wifi, urlsplit(self.online).hostname)
            settings.ALLOWED_HOSTS = [*self.usual_hosts, *filter(None, names)]
            links.share_at(self.online or self.wifi_url)
            self.version += 1


current: Sharing | None = None
"""Set by `homestretch serve`, unless the site has a public address of its own."""
