"""Which space serves which data and metric."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints
from cbrtext.cases.problems import Unseen
from cbrtext.cases.table import FeatureTable
from cbrtext.errors import SettingError, did_you_mean, listing
from cbrtext.graph.spaces.base import Space
from cbrtext.graph.spaces.dense_cosine import DenseCosine
from cbrtext.graph.spaces.given import FunctionSpace, Precomputed
from cbrtext.graph.spaces.sparse_cosine import SparseCosine
from cbrtext.graph.spaces.sparse_derived import Jaccard, SparseEuclidean
from cbrtext.graph.spaces.tabular import Gower, euclidean

__all__ = ["WIDEST_TABLE", "as_weights", "make_space"]

METRICS = ("cosine", "gower", "euclidean", "jaccard", "precomputed")
WIDEST_TABLE = 256  # a wider array is probably embeddings


def make_space(points: Any, metric: Any = None, order: Ints | None = None, weights: Any = None) -> Space:
    """Return the space of a table, an array or a sparse matrix; or of anything, if the metric is a function.

    The default metric is the cosine for a sparse matrix, and Gower's for the others. ``order`` is the tie order, and
    ``weights`` are the features', as a sequence or by name.
    """
    if weights is not None and (
        callable(metric) or metric in ("cosine", "jaccard") or not _can_be_table(points, metric)
    ):
        raise SettingError("Feature weights apply to tables and arrays under the gower and euclidean metrics.")
    if callable(metric):
        return FunctionSpace(points, order, metric)
    if isinstance(points, Unseen):
        return Precomputed(points.similarities, order, points.rows)
    if len(points.shape) < 2:
        raise SettingError("Cases that are Python objects need a similarity function as their metric.")
    wide = points.shape[1] > WIDEST_TABLE
    if metric is None and isinstance(points, np.ndarray) and wide:
        raise SettingError(
            f"An array of {points.shape[1]:,} columns is probably embeddings, which the default for tables would not "
            f"suit. Name the metric: {', '.join(METRICS)}."
        )
    if metric is None:
        metric = "cosine" if sparse.issparse(points) else "gower"
    if metric not in METRICS:
        raise SettingError(f"Unknown metric {metric!r}.{did_you_mean(str(metric), METRICS)} Use: {', '.join(METRICS)}.")
    if metric == "precomputed":
        return Precomputed(points, order)
    if metric == "jaccard":
        if isinstance(points, FeatureTable):
            raise SettingError("The jaccard metric is for texts and matrices; for a table, use gower.")
        return Jaccard(points, order)
    if metric == "cosine" or (metric == "euclidean" and sparse.issparse(points)):
        if sparse.issparse(points):
            return (SparseCosine if metric == "cosine" else SparseEuclidean)(points, order)
        return DenseCosine(points, order)
    if sparse.issparse(points):
        if wide:
            raise SettingError(
                f"The gower metric would make {points.shape[1]:,} sparse columns dense, and the limit is "
                f"{WIDEST_TABLE}. Use the cosine."
            )
        points = points.toarray()
    table = points if isinstance(points, FeatureTable) else FeatureTable.from_array(points)
    weights = None if weights is None else as_weights(weights, table.names)
    return (Gower if metric == "gower" else euclidean)(table, order, weights)


def _can_be_table(points: Any, metric: Any) -> bool:
    return isinstance(points, FeatureTable | np.ndarray) or (sparse.issparse(points) and metric == "gower")


def as_weights(weights: Any, names: tuple[str, ...]) -> Floats:
    """Return a checked weight for each feature, from a sequence or a mapping by name."""
    if isinstance(weights, Mapping):
        by_name = {str(name): weight for name, weight in weights.items()}
        for name in by_name.keys() - set(names):
            raise SettingError(
                f"There is no feature {name!r} to weigh.{did_you_mean(name, names)} There are {listing(names)}."
            )
        weights = [by_name.get(name, 1) for name in names]
    values = np.asarray(weights)
    if (
        values.shape != (len(names),)
        or values.dtype.kind not in "iuf"
        or not 0 <= values.min() <= values.max() < np.inf
        or not values.any()
    ):
        raise SettingError(f"weights must be {len(names)} numbers, one for each feature, at least 0 and not all 0.")
    return values.astype(np.float64)
