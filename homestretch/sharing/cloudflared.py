"""One run of Cloudflare's `cloudflared`, which gives a port on this computer a public address."""

import os
import platform
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import suppress

import httpx

from dice.errors import Refused
from homestretch import environment

MOST_AT_ONCE = 200
"""Cloudflare's limit on a quick tunnel's requests in flight. An open socket is one."""
RELEASES = "https://github.com/cloudflare/cloudflared/releases/latest/download"


class NotInstalled(Refused):
    def __init__(self) -> None:
        self.command = install_command(platform.system(), platform.machine())
        super().__init__(
            "Sharing online needs Cloudflare's free program cloudflared. "
            f"Install it with this line, then try again:\n{self.command}"
        )


def install_command(system: str, machine: str) -> str:
    if system == "Windows":
        return "winget install --id Cloudflare.cloudflared"
    if system == "Darwin":
        return "brew install cloudflared"
    kind = {"x86_64": "amd64", "aarch64": "arm64", "i686": "386"}.get(machine, "arm")
    target = "/usr/local/bin/cloudflared"
    return f"sudo curl -fLo {target} {RELEASES}/cloudflared-linux-{kind} && sudo chmod +x {target}"


def find() -> str:
    folders = os.get_exec_path()
    if (
        sys.platform == "win32"
    ):  # A program that is already running does not see the PATH that an installer sets.
        roots = (os.environ.get(name) for name in ("PROGRAMFILES(X86)", "PROGRAMFILES"))
        folders += [os.path.join(root, "cloudflared") for root in roots if root]
    if program := shutil.which("cloudflared", path=os.pathsep.join(folders)):
        return program
    raise NotInstalled


class Cloudflared:
    def __init__(self, program: str, port: int) -> None:
        with socket.create_server(("127.0.0.1", 0)) as trial:
            metrics = f"127.0.0.1:{trial.getsockname()[1]}"
        # Otherwise it would follow the user's settings for other tunnels, and might publish something else.
        config = environment.data_folder() / "cloudflared.yml"
        config.write_text("no-autoupdate: true\n")
        env = {name: value for name, value in os.environ.items() if not name.startswith("TUNNEL_")}
        options = ["--config", str(config), "--metrics", metrics, "--url", f"http://127.0.0.1:{port}"]
        self.process = subprocess.Popen(
            [program, "tunnel", "--no-autoupdate", *options],
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self.metrics = httpx.Client(base_url=f"http://{metrics}", timeout=2, trust_env=False)
        self.last_line = ""
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self) -> None:
        """Its log is not kept, because it names the addresses of failed requests, and those may hold tokens."""
        assert self.process.stdout
        with self.process.stdout as log:
            for line in log:
                self.last_line = line.strip()[:300] or self.last_line

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def address(self) -> str:
        """Empty unless it is connected to Cloudflare now."""
        with suppress(httpx.HTTPError, ValueError, KeyError):
            if self.metrics.get("/ready").is_success and (
                host := self.metrics.get("/quicktunnel").json()["hostname"]
            ):
                return f"https://{host.removeprefix('https://')}"
        return ""

    def close(self) -> None:
        """Asked politely, it would wait half a minute for spectators' sockets."""
        self.process.kill()
        self.process.wait()
        self.reader.join(1)
        self.metrics.close()
