"""Searching dense vectors with BLAS in single precision.

Its scores are raised by the most that they can be wrong, and only pick candidates. Each of those is scored again in
double precision before it enters a shortlist, so no result depends on BLAS's arithmetic.
"""

import numpy as np

from cbrtext.arrays import Array, Floats, aligned, spans
from cbrtext.compiling import kernel
from cbrtext.graph.kernels.lanes import LANES
from cbrtext.graph.kernels.shortlists import Rescoring, Search, collect
from cbrtext.graph.spaces.tiling import cut, run_tasks
from cbrtext.parallel import single_threaded_blas

__all__ = ["LARGEST", "search_roughly"]

LARGEST = 1e15  # the squares of such values still add up in single precision
_ROUNDING = 2.0**-24
_TILE = 1024


def search_roughly(search: Search, exact: Rescoring) -> None:
    """Fill the shortlists by the Euclidean distance, or by the dot product of vectors that have unit length."""
    queries, cases = _for_distances(exact) if exact.euclidean else _for_products(exact)

    def work(rows: slice, columns: slice) -> None:
        width = columns.stop - columns.start
        block = aligned((rows.stop - rows.start, width + -width % LANES + 16), None, np.float32)
        np.matmul(queries[rows], cases[columns].T, out=block[:, :width])
        _collect(search, rows.start, columns.start, columns.stop, block, exact)

    with single_threaded_blas():
        run_tasks(work, cut(len(queries), _TILE), cut(len(cases), _TILE), mutual=search.mutual)


def _for_products(exact: Rescoring) -> tuple[Array, Array]:
    cases = exact.cases.astype(np.float32)
    return cases if exact.queries is exact.cases else exact.queries.astype(np.float32), cases


def _for_distances(exact: Rescoring) -> tuple[Array, Array]:
    """Return vectors whose products are a little below the squared distances, ``|q|² - 2 q·c + |c|²``."""
    width, centre = exact.cases.shape[1], np.median(exact.cases[:: 1 + len(exact.cases) // 64], axis=0)

    def extended(points: Floats, factor: int, squares_at: int) -> Array:
        out = np.ones((len(points), width + 2), dtype=np.float32)
        for part in spans(len(points), _TILE):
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
