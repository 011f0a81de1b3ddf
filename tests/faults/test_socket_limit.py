"""A crowd larger than Windows lets one process watch."""

import socket
import sys
from contextlib import ExitStack

from tests.support.server import Server

AS_ON_WINDOWS = """
import select, selectors

def limited(self, readers, writers, others, timeout=None):
    if max(len(readers), len(writers)) > 512:
        raise ValueError("too many file descriptors in select()")
    return select.select(readers, writers, others, timeout)

selectors.SelectSelector._select = limited
selectors.DefaultSelector = selectors.SelectSelector
from homestretch.cli import main; main()
"""
UPGRADE = (
    "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n\r\n"
)


def test_newcomers_are_turned_away_and_the_race_goes_on(tmp_path):
    with Server(tmp_path, command=[sys.executable, "-c", AS_ON_WINDOWS]) as server, ExitStack() as crowd:
        race = server.race()

        def arrive():
            return crowd.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=20))

        def watch():
            (spectator := arrive()).sendall(UPGRADE.format(race["socket"]).encode())
            return spectator.recv(12)[-3:]

        answers = [watch() for _ in range(560)]
        assert set(answers) == {b"101", b"503"}
        assert 395 <= answers.count(b"101") <= 400
        assert server.act(race).status_code == 200

        silent = [arrive() for _ in range(200)]
        assert b"as many visitors as it can take" in silent[-1].recv(4096)
        assert server.process.poll() is None
    server.assert_no_traceback()
