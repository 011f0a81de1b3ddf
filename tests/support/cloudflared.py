"""A stand-in for `cloudflared tunnel`, with Caddy on loopback for Cloudflare's edge. Run as a script, it is the program.

As in cloudflared's source, it logs its address at once, serves /quicktunnel and /ready on --metrics, and has a
new name at each start. Names under .test stand for trycloudflare.com's, and lead to 127.0.0.1.
"""

import argparse
import ctypes
import json
import os
import signal
import socket
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

ROOT_CERTIFICATE = "caddy/pki/authorities/local/root.crt"
CADDYFILE = """{
    admin off
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
}
%s {
    reverse_proxy %s {
        trusted_proxies 127.0.0.0/8
    }
}
"""
ON_LOOPBACK = """
import socket
look_up = socket.getaddrinfo
socket.getaddrinfo = lambda host, *rest, **more: look_up("127.0.0.1" if str(host).endswith(".test") else host, *rest, **more)
"""
# Two more loopback addresses play this computer's addresses on its networks.
SERVER = f"""{ON_LOOPBACK}
import os; os.environ["DJANGO_SETTINGS_MODULE"] = "tests.support.server_settings"
import signal; signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts deaf to it.
from clubs import links
from homestretch.server import network
network.own_addresses = lambda: ["127.0.0.2", "127.0.0.3"]
links.is_local = lambda url: "127.0.0.1" in url
from homestretch.cli import main; main()
"""


def install(folder):
    """The environment of a server that finds this in place of the real one."""
    program = folder / "cloudflared"
    program.write_text(f'#!/bin/sh\ncd {folder}\nexec {sys.executable} -P {__file__} "$@"\n')
    program.chmod(0o755)
    path = f"{folder}{os.pathsep}{os.environ['PATH']}"
    return {"PATH": path, "SSL_CERT_FILE": str(folder / ROOT_CERTIFICATE), "no_proxy": "*"}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["tunnel"])
    parser.add_argument("--no-autoupdate", action="store_true")
    for name in ("--config", "--metrics", "--url"):
        parser.add_argument(name, required=True)
    options = parser.parse_args()
    Path("pid").write_text(str(os.getpid()))
    if Path("offline").exists():
        sys.exit("failed to request quick Tunnel: no such host")
    with socket.create_server(("127.0.0.1", 0)) as trial:
        hostname = f"quick-{os.getpid()}.tunnel.test:{trial.getsockname()[1]}"
    print(f"INF |  https://{hostname}  |", file=sys.stderr, flush=True)
    Path("Caddyfile").write_text(CADDYFILE % (hostname, options.url))
    with Path("caddy.log").open("w") as log:
        subprocess.Popen(
            ["caddy", "run"],
            env=os.environ | dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], os.getcwd()),
            stdout=log,
            stderr=log,
            preexec_fn=lambda: ctypes.CDLL(None).prctl(1, signal.SIGKILL),  # It dies with this process.
        )

    class Metrics(BaseHTTPRequestHandler):
        def do_GET(self):
            ready = "certificate obtained" in Path("caddy.log").read_text()
            self.send_response(200 if ready or self.path == "/quicktunnel" else 503)
            self.end_headers()
            body = {"hostname": hostname} if self.path == "/quicktunnel" else {"readyConnections": int(ready)}
            self.wfile.write(json.dumps(body).encode())

    host, port = options.metrics.split(":")
    HTTPServer((host, int(port)), Metrics).serve_forever()


if __name__ == "__main__":
    main()
