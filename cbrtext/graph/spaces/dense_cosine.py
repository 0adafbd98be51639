"""The cosine of dense vectors, such as embeddings."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy import sparse

from cbrtext.arrays import Array, Floats, Ints, spans
from cbrtext.cases.encoding import Encoding
from cbrtext.cases.table import FeatureTable
from cbrtext.compiling import kernel
from cbrtext.errors import DataError
from cbrtext.graph.kernels.shortlists import Rescoring, Search, dot
from cbrtext.graph.spaces.base import Space
from cbrtext.graph.spaces.rough import search_roughly
from cbrtext.graph.spaces.tabular import refuse_gaps

__all__ = ["DenseCosine"]


class DenseCosine(Space):
    """Rows of an array under the cosine; the distance is ``1 - s``."""

    metric = "cosine"

    def __init__(
        self, points: Array | FeatureTable, order: Ints | None = None, encoding: Encoding | None = None
    ) -> None:
        super().__init__(len(points), order)
        if isinstance(points, FeatureTable):
            refuse_gaps(points.values, points.names, self.metric)
            encoding = encoding or Encoding.of(points)
            points = encoding.encode(points.coded_like(encoding.like))
        refuse_gaps(points, range(points.shape[1]), self.metric)
        self._vectors = vectors = points
        self._encoding = encoding
        self._signed = bool(vectors.min(initial=0) < 0)
        self._unit = np.array(vectors, dtype=np.float64, order="C")
        _scale_to_unit_length(self._unit)

    @property
    def vectors(self) -> Array:
        """The rows as given, not scaled to unit length."""
        return self._vectors

    def _with(self, points: Any, order: Ints | None) -> Self:
        if not (self._encoding and isinstance(points, FeatureTable)):
            points = points.toarray() if sparse.issparse(points) else np.asarray(getattr(points, "values", points))
            if points.shape[1] != (width := self._unit.shape[1]):
                raise DataError(f"The queries have {points.shape[1]:,} columns, but the cases have {width:,}.")
        return type(self)(points, order, self._encoding)

    def _search(self, queries: Self, search: Search) -> None:
        search_roughly(search, Rescoring(queries._unit, self._unit, euclidean=False))

    def _block_scorer(self, queries: Self) -> Callable[[slice, slice], Floats]:
        def score(rows: slice, columns: slice) -> Floats:
            left, right = queries._unit[rows], self._unit[columns]
            out = np.empty((len(left), len(right)))
            for part in spans(len(right), 128):
                _score_all(left, right[part], part.start, out)
            return out

        return score

    def _total_similarity(self) -> float:
        return float(np.square(self._unit[self.order].sum(axis=0)).sum() - self._unit.any(axis=1).sum())

    def _score_pairs(self, queries: Self, rows: Ints, columns: Ints) -> Floats:
        out = np.empty(len(rows))
        _score_pairs(queries._unit, self._unit, rows, columns, out)
        return out


@kernel()
def _scale_to_unit_length(vectors: Floats) -> None:
    for vector in vectors:
        length = np.sqrt(dot(vector, vector))
        for column in range(len(vector) if length > 0 else 0):
            vector[column] /= length


@kernel()
def _score_all(left: Floats, right: Floats, first: int, out: Floats) -> None:
    for row in range(len(left)):
        for column in range(len(right)):
            out[row, first + column] = dot(left[row], right[column])


@kernel()
def _score_pairs(left: Floats, right: Floats, rows: Ints, columns: Ints, out: Floats) -> None:
    for pair in range(len(out)):
        out[pair] = dot(left[rows[pair]], right[columns[pair]])
