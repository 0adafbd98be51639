"""Cutting a search into tasks, each a span of queries against a span of cases."""

import threading
from collections.abc import Callable

from cbrtext.arrays import spans
from cbrtext.parallel import in_threads, thread_count

__all__ = ["cut", "run_tasks"]

_LEAST_TILE = 256  # below this, a thread costs more than it saves


def cut(length: int, most: int) -> list[slice]:
    """Cut rows into equal tiles of at most ``most``, two or more for each thread, so that each thread has a pair."""
    group = 2 * thread_count()
    count = group * max(1, -(-length // (most * group)))
    size = 8 * -(-length // (8 * count))  # whole cache lines of doubles, so that threads share none
    return spans(length, min(most, max(_LEAST_TILE, size)))


def run_tasks(
    work: Callable[[slice, slice], None], query_tiles: list[slice], case_tiles: list[slice], *, mutual: bool
) -> None:
    """Call ``work`` on each pair of tiles, never with two threads on the same shortlists."""
    pairs = _rounds(case_tiles) if mutual else [(rows, columns) for columns in case_tiles for rows in query_tiles]
    locks = {tile.start: threading.RLock() for tile in query_tiles}

    def run(pair: tuple[slice, slice]) -> None:
        rows, columns = pair
        with locks[rows.start], locks[(columns if mutual else rows).start]:
            work(rows, columns)

    for _ in in_threads(run, pairs, "Finding neighbours"):
        pass


def _rounds(tiles: list[slice]) -> list[tuple[slice, slice]]:
    """List each pair once, later tile first, as the rounds of a tournament: a round's pairs share no tile."""
    seats = len(tiles) - 1 + len(tiles) % 2

    def round_of(later: int, earlier: int) -> int:
        # Each tile meets itself first, which raises its floors before the larger tasks.
        return -1 if later == earlier else (2 * earlier if later == seats else later + earlier) % seats

    pairs = sorted(((a, b) for a in range(len(tiles)) for b in range(a + 1)), key=lambda pair: round_of(*pair))
    return [(tiles[later], tiles[earlier]) for later, earlier in pairs]
