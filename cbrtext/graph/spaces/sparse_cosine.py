"""The cosine of sparse vectors."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from cbrtext.arrays import Array, Floats, Ints, Sparse, aligned
from cbrtext.errors import DataError
from cbrtext.graph.kernels.lanes import LANES
from cbrtext.graph.kernels.panels import PANEL_WIDTH
from cbrtext.graph.kernels.postings import (
    BATCH,
    Rows,
    Tile,
    fill_tile,
    inverse_norms,
    list_weights,
    raise_floors,
    score_pairs,
    score_tile,
    search_thin_tile,
)
from cbrtext.graph.kernels.shortlists import Search, empty_lists
from cbrtext.graph.spaces.base import Space, Work
from cbrtext.parallel import in_threads

__all__ = ["SparseCosine"]

# A term in more than this share of the cases is cheaper as a dense column; narrower vectors need a higher share.
_COMMON_SHARE = 0.2 if PANEL_WIDTH == 32 else 0.3
_THIN = 0.3  # multiply-adds for each pair, below which no dense column pays for itself
_SHORT = 24  # terms in the mean case, up to which one term is a fair part of a cosine


class SparseCosine(Space):
    """Rows of a sparse matrix under the cosine; the distance is ``1 - s``."""

    metric = "cosine"
    _tile_size = 8192

    def __init__(self, vectors: Sparse, order: Ints | None = None, *, slots: Array | None = None) -> None:
        super().__init__(vectors.shape[0], order)
        self._matrix = matrix = sparse.csr_array(vectors, dtype=np.float64)
        if not matrix.has_canonical_format:
            self._matrix = matrix = matrix.copy()
            matrix.sum_duplicates()
        # Subsets keep the same common terms, so they add up a cosine in the same order.
        self._slots = _slots_of_common_terms(matrix) if slots is None else slots
        if len(self._slots) != matrix.shape[1]:
            raise DataError(f"The queries have {matrix.shape[1]:,} columns, but the cases have {len(self._slots):,}.")
        self._signed = bool(matrix.data.min(initial=0) < 0)
        starts, terms = matrix.indptr.astype(np.uint64), matrix.indices.astype(np.int32, copy=False).view(np.uint32)
        self._rows = Rows(starts, _writable(terms), _writable(matrix.data), np.empty(len(self)), self._slots)
        inverse_norms(starts, self._rows.values, self._rows.scales)

    @property
    def vectors(self) -> Sparse:
        """The rows as given, not scaled to unit length."""
        return self._matrix

    def _with(self, points: Any, order: Ints | None) -> Self:
        return type(self)(sparse.csr_array(points), order, slots=self._slots)

    @cached_property
    def _n_common(self) -> int:
        return int(self._slots.max(initial=-1)) + 1

    @cached_property
    def _index(self) -> dict[int, Tile]:
        return {tile.first: tile for tile in in_threads(self._index_tile, self._tiles, "Indexing")}

    def _index_tile(self, cases: slice) -> Tile:
        entries = int(self._rows.starts[cases.stop] - self._rows.starts[cases.start])
        panels = aligned((-(-(cases.stop - cases.start) // PANEL_WIDTH), self._n_common, PANEL_WIDTH), 0)
        starts = np.zeros(len(self._slots) + 2, dtype=np.uint32)
        tile = Tile(cases.start, cases.stop, starts, np.empty(entries, np.uint16), np.empty(entries), panels)
        fill_tile(self._rows, tile)
        return tile

    def _score(self, queries: Self, rows: slice, tile: Tile, height: int, search: Search | None) -> Floats:
        # The odd cache line keeps the rows from falling into the same cache sets.
        out = aligned((-(-height // BATCH) * BATCH, -(-(tile.stop - tile.first) // LANES) * LANES + 8))
        itself = search is not None and search.mutual and rows.start == tile.first
        ends = tile.starts.copy() if itself else tile.starts[1:]
        # A case that would list a score of 0 needs every pair, not only those that share a term.
        if search is None or self._n_common or search.cases.floors[tile.first : tile.stop].min() <= 0:
            common = np.empty((BATCH, self._n_common))
            score_tile(queries._rows, rows.start, rows.stop, tile, ends, itself, common, out, search)
        else:
            out[0] = 0
            hits = np.empty(out.shape[1], np.uint16)
            search_thin_tile(queries._rows, rows.start, rows.stop, tile, ends, itself, out, hits, search)
        return out[:height, : tile.stop - tile.first]

    def _search(self, queries: Self, search: Search) -> None:
        short, signed = self._matrix.nnz <= _SHORT * len(self), self._signed or queries._signed
        if short and not signed and 4 * len(queries) >= len(self):
            # Where enough cases share one of a query's terms to fill its list, that term alone sets a first floor.
            barred = int(np.unique(search.cases.groups, return_counts=True)[1].max())
            if barred <= search.k:
                raise_floors(queries._rows, self._weights_reached_by(search.k + barred), search.queries.floors)
        super()._search(queries, search)

    def _weights_reached_by(self, n_cases: int) -> Floats:
        """Return, for each term, a weight that it has in at least so many cases, or 0."""
        frequent = np.flatnonzero(_frequencies(self._matrix) >= n_cases)
        places, weights = np.full(len(self._slots), -1), np.zeros(len(self._slots))
        places[frequent] = np.arange(len(frequent))
        lists = empty_lists(n_cases, 0.0, frequent, frequent)
        list_weights(self._rows, places, lists)
        weights[frequent] = lists.floors[: len(frequent)]
        return weights

    def _searcher(self, queries: Self, search: Search) -> Work:
        index = self._index

        def work(rows: slice, columns: slice) -> None:
            self._score(queries, rows, index[columns.start], BATCH, search)

        return work

    def _block_scorer(self, queries: Self) -> Callable[[slice, slice], Floats]:
        index = self._index

        def score(rows: slice, columns: slice) -> Floats:
            tiles = [tile for first, tile in index.items() if columns.start <= first < columns.stop]
            return np.hstack([self._score(queries, rows, tile, rows.stop - rows.start, None) for tile in tiles])

        return score

    def _total_similarity(self) -> float:
        # The squared length of the sum of the unit vectors holds every pair, and each of them with itself.
        sums = self._rows.scales[self.order] @ self._matrix[self.order]
        return float(np.square(sums).sum() - np.count_nonzero(self._rows.scales))

    def _score_pairs(self, queries: Self, rows: Ints, columns: Ints) -> Floats:
        out = np.empty(len(rows))
        score_pairs(queries._rows, self._rows, rows, columns, np.zeros(len(self._slots)), out)
        return out


def _frequencies(matrix: Sparse) -> Ints:
    counts = np.zeros(matrix.shape[1], dtype=np.int64)
    np.add.at(counts, matrix.indices, 1)  # bincount would first widen every index
    return counts


def _slots_of_common_terms(matrix: Sparse) -> Array:
    shares = _frequencies(matrix) / max(1, matrix.shape[0])
    common = (shares > _COMMON_SHARE) & (np.square(shares).sum() > _THIN)
    return np.where(common, np.cumsum(common) - 1, -1).astype(np.int32)


def _writable(array: Array) -> Array:
    """Spare numba a second compilation, which a read-only or strided array would cause."""
    return np.require(array, requirements=["C", "W"])
