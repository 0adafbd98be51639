"""Comparisons of sparse vectors that follow from their cosine and their two lengths."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints, Sparse
from cbrtext.graph.spaces.base import Space
from cbrtext.graph.spaces.sparse_cosine import SparseCosine
from cbrtext.graph.spaces.tabular import EuclideanScores

__all__ = ["Jaccard", "SparseEuclidean"]


class _Derived(Space):
    _tile_size = SparseCosine._tile_size

    def __init__(self, vectors: Sparse, order: Ints | None = None, *, like: Self | None = None) -> None:
        super().__init__(vectors.shape[0], order)
        self._cosine: SparseCosine = SparseCosine(vectors) if like is None else like._cosine.place(vectors)
        self._lengths = np.sqrt(self.vectors.power(2) @ np.ones(vectors.shape[1]))

    @property
    def vectors(self) -> Sparse:
        """The rows as given."""
        return self._cosine.vectors

    @cached_property
    def _tiles(self) -> list[slice]:
        return self._cosine._tiles

    def _with(self, points: Any, order: Ints | None) -> Self:
        return type(self)(sparse.csr_array(points), order, like=self)

    def _block_scorer(self, queries: Self) -> Callable[[slice, slice], Floats]:
        cosines = self._cosine._block_scorer(queries._cosine)
        return lambda rows, columns: self._scores(
            queries._lengths[rows, None], self._lengths[columns], cosines(rows, columns)
        )

    def _score_pairs(self, queries: Self, rows: Ints, columns: Ints) -> Floats:
        cosines = self._cosine._score_pairs(queries._cosine, rows, columns)
        return self._scores(queries._lengths[rows], self._lengths[columns], cosines)

    def _scores(self, left: Floats, right: Floats, cosines: Floats) -> Floats:
        raise NotImplementedError


class SparseEuclidean(EuclideanScores, _Derived):
    """The plain distance; ``s = 1 / (1 + d)``."""

    def __init__(self, vectors: Sparse, order: Ints | None = None, *, like: Self | None = None) -> None:
        super().__init__(vectors, order, like=like)
        self._set_unit(float(self._lengths.max(initial=0)) if like is None else like._unit)

    def _scores(self, left: Floats, right: Floats, cosines: Floats) -> Floats:
        # Rounded first, or the root would blow up the noise in the cosine of two duplicates.
        angles = np.maximum(0, 1 - cosines.round(14))
        scores: Floats = np.sqrt((left - right) ** 2 + 2 * (left * right) * angles) / -self._unit
        return scores


class Jaccard(_Derived):
    """Of the columns where either of two rows is not 0, the share where neither is; ``d = 1 - s``."""

    metric = "jaccard"

    def __init__(self, vectors: Any, order: Ints | None = None, *, like: Self | None = None) -> None:
        super().__init__(sparse.csr_array(vectors != 0, dtype=np.float64), order, like=like)

    def _scores(self, left: Floats, right: Floats, cosines: Floats) -> Floats:
        shared = np.rint(cosines * (left * right))
        scores: Floats = shared / np.maximum(1, np.rint(left**2) + np.rint(right**2) - shared)
        return scores
