import re
import socket
import time

PATIENCE = 30


def hear(spectator, words):
    """Read frames until one holds these words."""
    deadline = time.monotonic() + PATIENCE
    while words not in spectator.recv(max(deadline - time.monotonic(), 0)):
        pass


def reaches(spectator, race):
    hear(spectator, f'data-version="{race["version"]}"')


def raw_spectator(server, race):
    """A socket with a narrow window that has shaken hands, and does nothing more by itself."""
    raw = socket.socket()
    raw.settimeout(PATIENCE)
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    raw.connect(("127.0.0.1", server.port))
    raw.sendall(
        f"GET {race['socket']} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
    )
    assert raw.recv(12) == b"HTTP/1.1 101"
    return raw


def resident_bytes(server):
    with open(f"/proc/{server.process.pid}/status") as status:
        return int(re.search(r"VmRSS:\s+(\d+)", status.read())[1]) * 1024
