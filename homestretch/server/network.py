"""Where the server listens, and the addresses at which people can reach it."""

import errno
import socket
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


def addresses(host: str, port: int) -> tuple[str, str]:
    """The address for this computer, and the one for others on its network (empty if they cannot reach it)."""

    def url(address: str) -> str:
        return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"

    bound = ip_address(host)
    if not bound.is_unspecified:
        return url(host), "" if bound.is_loopback else url(host)
    local = "127.0.0.1" if bound.version == 4 else "::1"
    return url(local), url(_network_address() or socket.gethostname())


def _network_address() -> str | None:
    """This computer's likeliest address on a home network: 192.168 first, and container bridges last."""
    found = [
        ip_address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    return min(
        usable, key=lambda text: (not text.startswith("192.168."), text.startswith("172.")), default=None
    )
