"""Compiled kernels and the threads that run them.

Kernels are serial and release the interpreter lock; plain Python threads share out short tasks. That needs no OpenMP
or TBB, survives a fork, and lets Ctrl-C and the progress bar in between tasks.
"""

import functools
import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from cbrtext.errors import SettingError
from cbrtext.progress import track

__all__ = ["in_threads", "kernel", "thread_count", "using_threads"]

_T = TypeVar("_T")
_R = TypeVar("_R")
_F = TypeVar("_F", bound=Callable[..., Any])

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)


def kernel(*, allocates: bool = False, reorders: bool = False) -> Callable[[_F], _F]:
    """Compile a function with numba, cached on disk.

    A kernel that never ``allocates`` is spared reference counting, which costs an atomic operation for each array in
    each call. One that ``reorders`` may vectorise its sums; they are still the same in every call on one machine.
    """
    fastmath = {"contract", "reassoc"} if reorders else {"contract"}
    compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=fastmath, _nrt=allocates)
    return cast("Callable[[_F], _F]", compile_)


def thread_count() -> int:
    """Return the number of threads in force: by default every core, or ``NUMBA_NUM_THREADS``."""
    return _jobs.get() or int(numba.config.NUMBA_NUM_THREADS)


@contextmanager
def using_threads(jobs: int | None) -> Iterator[None]:
    """Run the block on ``jobs`` threads; None or -1 leaves the number as it is."""
    if jobs not in (None, -1) and (not isinstance(jobs, int) or jobs < 1):
        raise SettingError(f"jobs must be a whole number of at least 1, or -1 for every core, not {jobs!r}.")
    token = _jobs.set(_jobs.get() if jobs in (None, -1) else jobs)
    try:
        yield
    finally:
        _jobs.reset(token)


def in_threads(function: Callable[[_T], _R], tasks: Sequence[_T], description: str) -> Iterator[_R]:
    """Yield ``function(task)`` for each task in order, with only a few results waiting at a time."""
    threads = min(thread_count(), len(tasks))
    results = _pooled(function, tasks, threads) if threads > 1 else map(function, tasks)
    return track(results, description, len(tasks))


def _pooled(function: Callable[[_T], _R], tasks: Sequence[_T], threads: int) -> Iterator[_R]:
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[_R]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@functools.cache
def _announce_compiling() -> None:
    logging.getLogger("cbrtext").warning("Compiling kernels for this machine; later runs load them from a cache.")


class _CompileListener(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("cbrtext"):
            _announce_compiling()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileListener())
