"""Real processes for tests, among them a Dask cluster on loopback. Each is ended by its id."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import pytest

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def end(process):
    if process.returncode is None:  # or else its id may be another's by now
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextlib.contextmanager
def starting(folder):
    """Yield a function that starts a Python module in a process group of its own, which ends with the block."""
    if os.name != "posix":
        pytest.skip("it needs process groups")
    with contextlib.ExitStack() as stack:

        def start(*arguments):
            with (folder / "log").open("a") as log:
                command = [sys.executable, "-m", *map(str, arguments)]
                process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, start_new_session=True)
            stack.callback(end, process)
            return process

        yield start


class Cluster:
    """A scheduler and two workers."""

    def __init__(self, start, folder):
        self._start, self._folder, self._card = start, folder, folder / "scheduler.json"
        start("dask", "scheduler", "--port", 0, "--scheduler-file", self._card, *_LOOPBACK)
        self.start_workers()
        wait_for(lambda: self._card.exists() and self._card.read_text().endswith("}"))
        self.address = json.loads(self._card.read_text())["address"]

    def start_workers(self):
        each = ["--scheduler-file", self._card, "--no-nanny", "--local-directory", self._folder, *_LOOPBACK]
        self.workers = [self._start("dask", "worker", "--nthreads", threads, *each) for threads in (1, 2)]
