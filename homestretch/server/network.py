"""Where the server listens, and the addresses at which people can reach it."""

import errno
import socket
from contextlib import suppress
from ipaddress import ip_address

import ifaddr
from django.core.management import CommandError


def free_address(host: str, port: int) -> tuple[str, int]:
    """The numeric address and port to listen on, once it is known that they can be had."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as trial:
            host, port = trial.getsockname()[:2]
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use. Stop what is using it, or add --port {port + 1}."
            ) from error
        raise CommandError(f"Cannot listen on {host} port {port}: {error}.") from error
    return host, port


def url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def local_url(host: str, port: int) -> str:
    """The address at which this computer finds a server that listens on `host`."""
    return url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)


def reached_at(host: str) -> list[str]:
    """Where other devices may find a server that listens on `host`, the likeliest first."""
    return (own_addresses() or [socket.gethostname()]) if ip_address(host).is_unspecified else [host]


def own_addresses() -> list[str]:
    """This computer's addresses on its networks: the default route's first, then 192.168, and container bridges last."""
    found = [
        ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    usable = {str(address) for address in found if not (address.is_loopback or address.is_link_local)}
    default = _default_route_address()
    return sorted(
        usable,
        key=lambda text: (text != default, not text.startswith("192.168."), text.startswith("172."), text),
    )


def _default_route_address() -> str | None:
    """Connecting a UDP socket sends nothing, but makes the system choose the address that it would send from."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as trial:
        trial.connect(("192.0.2.1", 9))  # Reserved for examples, so only the default route leads there.
        return str(trial.getsockname()[0])
    return None
