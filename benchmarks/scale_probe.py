"""Run a command as ``cbrtext`` does, and write its seconds and peak memory to a file.

    python scale_probe.py FILE SECONDS FUNCTION COMMAND...

``call`` is the part spent in ``cbrtext.FUNCTION``, less the imports that it makes. A command that passes its
limit of SECONDS is stopped, and has no ``call``.
"""

import builtins
import json
import os
import resource
import signal
import sys
import time
from pathlib import Path

STARTED = time.perf_counter()

import cbrtext  # noqa: E402
from cbrtext.cli.app import main  # noqa: E402

spent = {"imports": 0.0}


def timed_import(*arguments, plain=builtins.__import__, **options):
    builtins.__import__, started = plain, time.perf_counter()
    try:
        return plain(*arguments, **options)
    finally:
        spent["imports"] += time.perf_counter() - started
        builtins.__import__ = timed_import


def timed(name):
    def call(*arguments, **options):
        delattr(cbrtext, name)  # the package now finds its own, for this call and those within it
        function, started = getattr(cbrtext, name), time.perf_counter()
        plain, builtins.__import__ = builtins.__import__, timed_import
        result = function(*arguments, **options)
        builtins.__import__ = plain
        spent["call"] = time.perf_counter() - started - spent["imports"]
        return result

    return call


def save(path, **figures):
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    Path(path).write_text(json.dumps({"process": time.perf_counter() - STARTED, "MB": peak, **figures}))


if __name__ == "__main__":
    _, path, limit, name, *sys.argv[1:] = sys.argv
    signal.signal(signal.SIGALRM, lambda *_: (save(path), os._exit(0)))
    signal.setitimer(signal.ITIMER_REAL, float(limit))
    setattr(cbrtext, name, timed(name))
    try:
        main()
    except SystemExit as end:
        if end.code:
            raise
    save(path, call=spent["call"])
