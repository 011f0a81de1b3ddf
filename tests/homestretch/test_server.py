"""What the server keeps between requests and sockets, and what it lets go."""

import asyncio
import gc
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from websockets.sync.client import connect

from homestretch.garbage import Collector
from tests.support.server import Server


@pytest.fixture
def collector():
    thresholds = gc.get_threshold()
    yield Collector()
    gc.unfreeze()
    gc.set_threshold(*thresholds)


def test_a_full_collection_waits_for_growth_and_then_frees_old_cycles(collector):
    def full_collections():
        return gc.get_stats()[2]["collections"]

    before = full_collections()
    asyncio.run(collector.collect_if_grown())
    cycles = [[] for _ in range(collector.least // 2)]
    for cycle in cycles:
        cycle.append(cycle)
    del cycles
    assert full_collections() == before

    grown = sys.getallocatedblocks()
    asyncio.run(collector.collect_if_grown())
    assert full_collections() == before + 1
    assert sys.getallocatedblocks() < 0.7 * grown


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_bursts_of_requests_and_sockets_leave_no_threads_or_files_behind(tmp_path):
    with Server(tmp_path) as server, ThreadPoolExecutor(40) as pool:
        race = server.race()
        for _ in range(5):
            answers = pool.map(server.http.get, [f"/api/v1/races/{race['id']}"] * 80)
            assert {answer.status_code for answer in answers} == {200}
            with ExitStack() as crowd:
                for _ in range(20):
                    crowd.enter_context(connect(server.ws + race["socket"], proxy=None)).recv(30)

        def held(kind):
            return len(os.listdir(f"/proc/{server.process.pid}/{kind}"))

        deadline = time.monotonic() + 10
        while held("task") > 30 or held("fd") > 120:
            assert time.monotonic() < deadline, f"{held('task')} threads, {held('fd')} files"
            time.sleep(0.1)
