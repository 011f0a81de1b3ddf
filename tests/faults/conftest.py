import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

from tests.support.server import Server
from tests.support.services import Postgres, Redis


@contextmanager
def started_together(*servers):
    with ExitStack() as stack:
        for server in servers:
            stack.push(server)
        with ThreadPoolExecutor() as threads:
            list(threads.map(Server.start, servers))
        yield


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    """Two servers with data folders of their own, as on two machines, started together on an empty database."""
    with Postgres() as postgres, Redis() as redis:
        shared = {
            "DATABASE_URL": postgres.url,
            "REDIS_URL": redis.url,
            "HOMESTRETCH_SECRET_KEY": secrets.token_urlsafe(50),
        }
        servers = [Server(tmp_path_factory.mktemp("data"), **shared) for _ in range(2)]
        with started_together(*servers):
            yield SimpleNamespace(postgres=postgres, redis=redis, servers=servers, shared=shared)
    for server in servers:
        server.assert_no_traceback()
