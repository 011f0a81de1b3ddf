import importlib
import os

import pytest

from background.worker import Worker


def test_it_finds_the_callers_modules_and_starts_again_after_a_failure(tmp_path, monkeypatch):
    (tmp_path / "not_installed.py").write_text("import os\ndef pid_plus(number): return os.getpid() + number")
    monkeypatch.syspath_prepend(tmp_path)
    pid_plus, worker = importlib.import_module("not_installed").pid_plus, Worker()
    first = worker.call(pid_plus, 0)
    assert os.getpid() != first == worker.call(pid_plus, 1) - 1
    with pytest.raises(EOFError):
        worker.call(pid_plus, "one")
    assert worker.call(pid_plus, 0) != first
