"""The threads that run the kernels.

Kernels are serial and release the interpreter lock; plain Python threads share out short tasks. That needs no OpenMP
or TBB, survives a fork, and lets Ctrl-C and the progress bar in between tasks.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

from cbrtext.errors import SettingError
from cbrtext.progress import track

__all__ = ["in_threads", "single_threaded_blas", "thread_count", "using_threads"]


_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)


def thread_count() -> int:
    """Return the number of threads in force: by default every core, or ``NUMBA_NUM_THREADS``."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _jobs.get() or int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1)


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


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Hold BLAS to one thread in the block, since its sums differ with the number of threads."""
    with _blas(len(sys.modules)).limit(limits=1):
        yield


@lru_cache(maxsize=1)
def _blas(_n_modules: int) -> Any:
    """Find the loaded libraries, which is slow, again only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def in_threads[T, R](function: Callable[[T], R], tasks: Sequence[T], description: str) -> Iterator[R]:
    """Yield ``function(task)`` for each task in order, with only a few results waiting at a time."""
    threads = min(thread_count(), len(tasks))
    results = _pooled(function, tasks, threads) if threads > 1 else map(function, tasks)
    return track(results, description, len(tasks))


def _pooled[T, R](function: Callable[[T], R], tasks: Sequence[T], threads: int) -> Iterator[R]:
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[R]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
