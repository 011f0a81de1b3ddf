"""The Caddyfile that ships, in the real Caddy, on loopback."""

import shutil
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.discord import until
from tests.support.services import answers

CADDYFILE = Path(__file__).parents[2] / "deploy/Caddyfile"
ON_LOOPBACK_ONLY = """{
    admin off
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
}
"""


@contextmanager
def caddy(folder, port, servers):
    """Yields a TLS context that trusts only this Caddy."""
    (folder / "Caddyfile").write_text(ON_LOOPBACK_ONLY + CADDYFILE.read_text())
    env = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder)) | {
        "HOMESTRETCH_DOMAIN": f"127.0.0.1:{port}",
        "HOMESTRETCH_UPSTREAMS": " ".join(f"127.0.0.1:{server.port}" for server in servers),
    }
    log = folder / "caddy.log"
    with log.open("w") as errors:
        process = subprocess.Popen([shutil.which("caddy"), "run"], cwd=folder, env=env, stderr=errors)
    try:
        until(lambda: process.poll() is not None or "certificate obtained" in log.read_text())
        assert answers(port), log.read_text()
        yield ssl.create_default_context(cafile=folder / "caddy/pki/authorities/local/root.crt")
    finally:
        process.kill()
        process.wait()
