"""More ports for a server that is running. Any thread but the event loop's may open and close them."""

import asyncio
from collections.abc import Coroutine
from contextvars import Context
from typing import Any, cast

from twisted.internet.error import CannotListenError

from homestretch.server.admission import Admission

BACKLOG = 4096


class ExtraListeners:
    def __init__(self, factory: Any, admission: Admission) -> None:
        self.factory, self.admission, self.loop = factory, admission, asyncio.get_event_loop()
        self.ports: dict[tuple[str, int], Any] = {}

    def open(self, host: str, port: int) -> int:
        return self._on_loop(self._open(host, port))

    def close(self, host: str, port: int) -> None:
        """Those who came in by it are cut off too."""
        self._on_loop(self._close(host, port))

    def _on_loop[T](self, work: Coroutine[Any, Any, T]) -> T:
        """In an empty context, or every visitor to the port would inherit that of the request that opened it."""
        return Context().run(lambda: asyncio.run_coroutine_threadsafe(work, self.loop)).result(10)

    async def _open(self, host: str, port: int) -> int:
        from twisted.internet import reactor  # Daphne must install its own first.

        try:
            listener = cast(Any, reactor).listenTCP(port, self.factory, BACKLOG, host)
        except CannotListenError as error:
            raise error.socketError from error
        port = int(listener.getHost().port)
        self.ports[host, port] = listener
        return port

    async def _close(self, host: str, port: int) -> None:
        listener = self.ports.pop((host, port))
        await listener.stopListening().asFuture(self.loop)
        for transport in self.admission.connections():
            if transport.server is listener:
                transport.abortConnection()
