"""More ports for a server that is running. Any thread but the event loop's may open and close them."""

import asyncio
from typing import Any, cast

from twisted.internet.error import CannotListenError

from homestretch.server.admission import Admission

BACKLOG = 4096


class ExtraListeners:
    def __init__(self, factory: Any, admission: Admission) -> None:
        self.factory, self.admission, self.loop = factory, admission, asyncio.get_event_loop()
        self.ports: dict[tuple[str, int], Any] = {}

    def open(self, host: str, port: int) -> int:
        return asyncio.run_coroutine_threadsafe(self._open(host, port), self.loop).result(10)

    def close(self, host: str, port: int) -> None:
        """Those who came in by it are cut off too."""
        asyncio.run_coroutine_threadsafe(self._close(host, port), self.loop).result(10)

    async def _open(self, host: str, port: int) -> int:
        from twisted.internet import reactor  # Daphne must install its own first.

        try:
            listener = cast(Any, reactor).listenTCP(port, self.factory, BACKLOG, host)
        except CannotListenError as error:
            raise error.socketError from error
        port = listener.getHost().port
        self.ports[host, port] = listener
        return port

    async def _close(self, host: str, port: int) -> None:
        listener = self.ports.pop((host, port))
        await listener.stopListening().asFuture(self.loop)
        for transport in self.admission.connections():
            if transport.server is listener:
                transport.abortConnection()
