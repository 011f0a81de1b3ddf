"""The floor: a loop of `send()` in C, with no event loop, pings or back-pressure. Python only lets sockets in."""

import ctypes
import json
import re
import socket
import struct
import sys
import threading
import time

from benchmarks.machine import HOST

SWITCHING = b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n"
spectators: list[int] = []


def obey(connection: socket.socket, request: bytes, library: ctypes.CDLL) -> None:
    frame = b""
    while request:
        head, _, body = request.partition(b"\r\n\r\n")
        while len(body) < int(re.findall(rb"Content-Length: (\d+)", head)[0]):
            body += connection.recv(65536)
        sockets = (ctypes.c_int * len(spectators))(*spectators)
        began = time.time()
        if head.startswith(b"PUT"):
            frame = struct.pack("!BBH", 0x81, 126, len(body)) + body
        elif library.send_to_all(sockets, len(sockets), frame, len(frame)) != len(sockets):
            raise ConnectionError("A socket did not take the whole frame.")
        answer = json.dumps({"began": began}).encode()
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(answer), answer))
        request = connection.recv(65536)


def main(port: str, library: str) -> None:
    with socket.create_server((HOST, int(port)), backlog=4096) as listener:
        while True:
            connection, _ = listener.accept()
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if (request := connection.recv(65536)).startswith(b"GET"):
                spectators.append(connection.fileno())
                connection.sendall(SWITCHING)
                connection.detach()
            else:
                threading.Thread(target=obey, args=[connection, request, ctypes.CDLL(library)]).start()


if __name__ == "__main__":
    main(*sys.argv[1:])
