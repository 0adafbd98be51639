"""Timing calls and whole processes, taking turns so that a noisy machine troubles all alike."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from cbrtext.display import Table

CBRTEXT = [sys.executable, "-m", "cbrtext"]


def race(contenders: dict[str, Callable], rounds: int = 3) -> tuple[dict[str, float], dict]:
    """Return each contender's best time in seconds, and its answer. One that is far behind runs only once."""
    times, answers = dict.fromkeys(contenders, float("inf")), {}
    for _ in range(rounds):
        for name, call in contenders.items():
            if name not in answers or times[name] < max(1, 2 * sorted(times.values())[min(1, len(times) - 1)]):
                started = time.perf_counter()
                answers[name] = call()
                times[name] = min(times[name], time.perf_counter() - started)
    return times, answers


def process(*command: str | Path, **environment: str) -> Callable[[], float]:
    """Return a call that runs a command to its end and gives its peak memory in MB."""

    def run() -> float:
        child = subprocess.Popen(
            [sys.executable, "-c", _PEAK, *command], env=os.environ | environment, stdout=subprocess.PIPE
        )
        peak = child.communicate()[0]
        if child.returncode:
            sys.exit(f"Failed: {' '.join(map(str, command))}")
        return int(peak) / (2**20 if sys.platform == "darwin" else 2**10)

    return run


# A child's peak starts at its parent's size, so a small process stands between.
_PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def yardstick(path: Path) -> Callable[[], float]:
    return process(sys.executable, Path(__file__).with_name("yardstick.py"), path)


def show(rows: list[dict]) -> None:
    names = dict.fromkeys(name for row in rows for name in row)
    print(
        Table({name: [row.get(name) for row in rows] for name in names}, optional=names).render("markdown"), end="\n\n"
    )
