"""The machine's limit: how many multiply-adds a plain loop does in a second, on all threads, with all in the cache."""

import time

import numba
import numpy as np

from cbrtext.parallel import in_threads, thread_count

_LENGTH, _REPEATS = 2048, 100_000


@numba.njit(nogil=True, fastmath={"contract"})
def _scattered(sums, places, values):
    for _ in range(_REPEATS):
        for at in range(len(places)):
            sums[places[at]] += 0.5 * values[at]


@numba.njit(nogil=True, fastmath={"contract"})
def _in_order(sums, places, values):
    for _ in range(_REPEATS):
        for at in range(len(values)):
            sums[at] += 0.5 * values[at]


def rate(*, scattered: bool) -> float:
    places = np.sort(np.random.default_rng(0).permutation(2 * _LENGTH)[:_LENGTH]).astype(np.uint16)

    def work(_):
        (_scattered if scattered else _in_order)(np.zeros(2 * _LENGTH), places, np.ones(_LENGTH))

    times = []
    for _ in range(3):
        started = time.perf_counter()
        list(in_threads(work, range(thread_count()), ""))
        times.append(time.perf_counter() - started)
    return thread_count() * _LENGTH * _REPEATS / min(times)
