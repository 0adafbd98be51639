"""Searching dense vectors with BLAS in single precision.

Its scores are raised by the most that they can be wrong, and only pick candidates. Each of those is scored again in
double precision before it enters a shortlist, so no result depends on BLAS's arithmetic.
"""

from collections.abc import Callable
from typing import Self

import numpy as np

from cbrtext.arrays import Array, Floats, Ints, aligned, spans
from cbrtext.compiling import kernel
from cbrtext.graph.kernels.lanes import LANES
from cbrtext.graph.kernels.shortlists import Rescoring, Search, collect, rescore
from cbrtext.graph.spaces.base import Space, Work
from cbrtext.parallel import single_threaded_blas

__all__ = ["RoughlySearched"]

_LARGEST = 1e15  # the squares of such values still add up in single precision
_ROUNDING = 2.0**-24


class RoughlySearched(Space):
    """Dense vectors under the Euclidean distance, or under the dot product if they have unit length.

    Searches, blocks and pairs all score with one function, so that they agree to the last bit.
    """

    _tile_size = 1024

    def _exact(self, queries: Self) -> Rescoring:
        raise NotImplementedError

    def _search(self, queries: Self, search: Search) -> None:
        with single_threaded_blas():
            Space._search(self, queries, search)  # never by a table's tree, which adds up in another order

    def _searcher(self, queries: Self, search: Search) -> Work:
        exact = self._exact(queries)
        left, right = _for_distances(exact) if exact.euclidean else _for_products(exact)

        def work(rows: slice, columns: slice) -> None:
            width = columns.stop - columns.start
            block = aligned((rows.stop - rows.start, width + -width % LANES + 16), None, np.float32)
            np.matmul(left[rows], right[columns].T, out=block[:, :width])
            _collect(search, rows.start, columns.start, columns.stop, block, exact)

        return work

    def _block_scorer(self, queries: Self) -> Callable[[slice, slice], Floats]:
        def score(rows: slice, columns: slice) -> Floats:
            out = np.empty((rows.stop - rows.start, columns.stop - columns.start))
            _score_block(self._exact(queries), rows.start, columns.start, out)
            return out

        return score

    def _score_pairs(self, queries: Self, rows: Ints, columns: Ints) -> Floats:
        out = np.empty(len(rows))
        _score_pairs(self._exact(queries), rows, columns, out)
        return out


def _for_products(exact: Rescoring) -> tuple[Array, Array]:
    cases = exact.cases.astype(np.float32)
    return cases if exact.queries is exact.cases else exact.queries.astype(np.float32), cases


def _for_distances(exact: Rescoring) -> tuple[Array, Array]:
    """Return vectors whose products are a little below the squared distances, ``|q|² - 2 q·c + |c|²``."""
    if max(max(points.max(initial=0), -points.min(initial=0)) for points in exact[:2]) > _LARGEST:
        # A bound of 0 rules nothing out, so every pair is scored in double precision.
        return np.zeros((len(exact.queries), 1), np.float32), np.zeros((len(exact.cases), 1), np.float32)
    width, centre = exact.cases.shape[1], np.median(exact.cases[:: 1 + len(exact.cases) // 64], axis=0)

    def extended(points: Floats, factor: int, squares_at: int) -> Array:
        out = np.ones((len(points), width + 2), dtype=np.float32)
        for part in spans(len(points), 1024):  # few enough to stay in the cache
            centred = points[part] - centre  # the error grows with the lengths
            out[part, :width] = factor * centred
            out[part, squares_at] = np.einsum("ij,ij->i", centred, centred) * (1 - (2 * width + 16) * _ROUNDING)
        return out

    return extended(exact.queries, -2, width), extended(exact.cases, 1, width + 1)


@kernel()
def _collect(search: Search, first_query: int, first: int, stop: int, block: Array, exact: Rescoring) -> None:
    slack = np.float32((exact.cases.shape[1] + 4) * _ROUNDING)
    for row in range(len(block)):
        scores = block[row]
        for column in range(np.uint64(stop - first if exact.euclidean else 0)):
            scores[column] = -np.sqrt(max(scores[column], np.float32(0)))
        for column in range(np.uint64(0 if exact.euclidean else stop - first)):
            scores[column] += slack
        collect(search, first_query + row, first, stop, scores, exact)


@kernel()
def _score_block(exact: Rescoring, first_query: int, first: int, out: Floats) -> None:
    for start in range(0, out.shape[1], LANES):  # so few cases stay in the cache for every query
        for row in range(len(out)):
            for column in range(start, min(start + LANES, out.shape[1])):
                out[row, column] = rescore(exact, first_query + row, first + column)


@kernel()
def _score_pairs(exact: Rescoring, rows: Ints, columns: Ints, out: Floats) -> None:
    for pair in range(len(out)):
        out[pair] = rescore(exact, rows[pair], columns[pair])
