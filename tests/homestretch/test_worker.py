import asyncio
import importlib
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from background import worker as module
from background.worker import Worker
from dice.errors import Refused
from tests.support.discord import until

JOBS = """
import os, time
from dice.errors import Refused

class Awkward(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")

def pid_plus(number):
    print("chatter")
    return os.getpid() + number

def refuse():
    raise Refused("Too large.", field="picture")

def fail_awkwardly():
    raise Awkward("this", "that")

def hang(mark):
    mark.touch()
    time.sleep(60)
"""


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    (tmp_path / "not_installed.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    return importlib.import_module("not_installed")


def test_it_finds_the_callers_modules_and_starts_again_after_it_dies(jobs):
    worker = Worker()
    first = worker.call(jobs.pid_plus, 0)
    assert os.getpid() != first == worker.call(jobs.pid_plus, 1) - 1
    with pytest.raises(ChildProcessError, match="died during _exit, with status 3"):
        worker.call(os._exit, 3)
    assert worker.call(jobs.pid_plus, 0) != first


def test_an_exception_comes_back_and_the_process_is_kept(jobs):
    worker = Worker()
    first = worker.call(os.getpid)
    with pytest.raises(Refused) as raised:
        worker.call(jobs.refuse)
    assert (str(raised.value), raised.value.field) == ("Too large.", "picture")
    with pytest.raises(RuntimeError, match="Awkward: this and that"):
        worker.call(jobs.fail_awkwardly)
    with pytest.raises(TypeError, match="cannot pickle"):
        worker.call(threading.Lock)
    assert worker.call(os.getpid) == first


def test_a_late_answer_is_given_up_and_is_not_taken_for_the_next():
    worker = Worker(seconds=0.2)
    with pytest.raises(TimeoutError, match=r"sleep was stopped after 0\.2 seconds"):
        worker.call(time.sleep, 60)
    worker.seconds = 60
    assert worker.call(abs, -4) == 4


def test_a_call_gives_up_waiting_for_its_turn(jobs, tmp_path):
    worker = Worker()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(worker.call, jobs.hang, tmp_path / "begun")
        until((tmp_path / "begun").exists)
        worker.seconds = 0.05
        with pytest.raises(TimeoutError, match="busy with other calls"):
            worker.call(abs, -4)
        worker.start().kill()
        assert isinstance(first.exception(), ChildProcessError)


@pytest.fixture
def commands(monkeypatch):
    """A command is Python's source. Gives the processes that have been started."""
    started = []

    def start(_, source, *, niceness, **options):
        started.append(subprocess.Popen([sys.executable, "-uc", f"import time; {source}"], **options))
        return started[-1]

    monkeypatch.setattr(module, "_start", start)
    monkeypatch.setattr(module, "_streams", asyncio.Semaphore(1))
    return started


async def whole(source):
    return b"".join([chunk async for chunk in module.command_output(source)]).strip()


def test_a_command_that_hangs_is_stopped(commands, monkeypatch, caplog):
    monkeypatch.setattr(module, "COMMAND_SECONDS", 0.1)
    with pytest.raises(TimeoutError, match=r"stopped after 0\.1 seconds"):
        asyncio.run(whole("time.sleep(60)"))
    module.run_command("time.sleep(60)")
    until(lambda: "stopped after 0.1 seconds" in caplog.text)
    assert all(process.poll() for process in commands)


def test_a_command_that_fails_breaks_its_download(commands):
    with pytest.raises(RuntimeError, match="failed part-way"):
        asyncio.run(whole("print(1); exit(1)"))


def test_a_stalled_reader_keeps_others_waiting_only_so_long(commands, monkeypatch):
    async def downloads():
        stalled = module.command_output("print('x' * 200_000); time.sleep(60)")
        monkeypatch.setattr(module, "COMMAND_SECONDS", 3)
        await anext(stalled)
        monkeypatch.setattr(module, "COMMAND_SECONDS", 60)
        monkeypatch.setattr(module, "TURN_SECONDS", 0)
        with pytest.raises(TimeoutError, match="for others to end"):
            await whole("print(1)")
        monkeypatch.setattr(module, "TURN_SECONDS", 60)
        assert await whole("print(2)") == b"2"
        with pytest.raises(TimeoutError, match="was stopped"):
            [chunk async for chunk in stalled]

    asyncio.run(downloads())
