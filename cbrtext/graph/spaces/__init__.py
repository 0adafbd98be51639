"""Similarity spaces: one small set of bulk operations, and a fast form of them for each kind of data."""

from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Ints
from cbrtext.errors import DataError, SettingError, did_you_mean
from cbrtext.graph.spaces.base import Neighbours, Space
from cbrtext.graph.spaces.dense_cosine import DenseCosine
from cbrtext.graph.spaces.sparse_cosine import SparseCosine

__all__ = ["Neighbours", "Space", "make_space"]

METRICS = ("cosine",)


def make_space(vectors: Any, metric: str | None = None, order: Ints | None = None) -> Space:
    """Return the space of an array or a sparse matrix under a metric."""
    if metric is None and not sparse.issparse(vectors):
        raise SettingError("Name the metric of a dense array, as in metric='cosine'.")
    metric = metric or "cosine"
    if metric not in METRICS:
        raise SettingError(f"Unknown metric {metric!r}.{did_you_mean(str(metric), METRICS)} Use: {', '.join(METRICS)}.")
    if sparse.issparse(vectors):
        return SparseCosine(vectors, order)
    if np.isnan(vectors).any():
        row, column = np.argwhere(np.isnan(vectors))[0]
        raise DataError(f"The value in row {row}, column {column} is NaN, which the {metric} metric cannot compare.")
    return DenseCosine(vectors, order)
