"""The cosine of dense vectors, such as embeddings."""

from typing import Any, Self

import numpy as np
from scipy import sparse

from cbrtext.arrays import Array, Floats, Ints
from cbrtext.cases.encoding import Encoding
from cbrtext.cases.table import FeatureTable
from cbrtext.compiling import kernel
from cbrtext.errors import DataError
from cbrtext.graph.kernels.shortlists import Rescoring, dot
from cbrtext.graph.spaces.rough import RoughlySearched
from cbrtext.graph.spaces.tabular import refuse_gaps

__all__ = ["DenseCosine"]


class DenseCosine(RoughlySearched):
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

    def _exact(self, queries: Self) -> Rescoring:
        return Rescoring(queries._unit, self._unit, euclidean=False)

    def _total_similarity(self) -> float:
        unit = self._unit[self.order]
        return float(np.square(unit.sum(axis=0)).sum() - np.einsum("ij,ij->i", unit, unit).round().sum())


@kernel()
def _scale_to_unit_length(vectors: Floats) -> None:
    for vector in vectors:
        length = np.sqrt(dot(vector, vector))
        for column in range(len(vector) if length > 0 else 0):
            vector[column] /= length
