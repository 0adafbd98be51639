"""The neighbour search as a scikit-learn transformer."""

from typing import Any, Literal, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from cbrtext.arrays import Ints, Sparse
from cbrtext.cases import CaseBase
from cbrtext.cases.frames import is_frame, is_mapping
from cbrtext.classification.neighbours import metric_for
from cbrtext.errors import SettingError
from cbrtext.graph import as_graph
from cbrtext.graph.neighbourhoods import check_k

__all__ = ["GraphTransformer"]


class GraphTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn texts, rows or frames into a sparse graph: a row for each query and a column for each fitted case.

    As with scikit-learn's ``KNeighborsTransformer``, a fitted case that is transformed finds itself.

    Parameters
    ----------
    mode : {"similarity", "distance"}
        A row holds the similarities above 0 of the k nearest cases; or, for estimators with ``metric="precomputed"``,
        the distances of the k + 1 nearest, ascending, with stored zeros and with cases that share nothing if need be.
    k, metric, representation, seed
        As in `build_graph`, except that an array of over 256 columns defaults to the cosine.

    Examples
    --------
    >>> GraphTransformer(k=1).fit(["red fox", "blue whale"]).transform(["blue"]).toarray().round(2).tolist()
    [[0.0, 0.71]]
    """

    def __init__(
        self,
        k: int = 5,
        *,
        mode: Literal["similarity", "distance"] = "similarity",
        metric: Any = None,
        representation: Any = None,
        seed: int = 0,
    ) -> None:
        self.k, self.mode, self.metric, self.representation, self.seed = k, mode, metric, representation, seed

    def fit(self, X: Any, y: Any = None) -> Self:  # noqa: N803 - scikit-learn's name
        """Store and represent the cases. Only a supervised representation reads ``y``."""
        check_k(self.k)
        if self.mode not in ("similarity", "distance"):
            raise SettingError(f"mode is 'similarity' or 'distance', not {self.mode!r}.")
        cases = CaseBase(self._checked(X, reset=True), None if self.representation is None else y)
        metric = metric_for(cases, self.metric)
        self.graph_ = as_graph(cases, metric=metric, representation=self.representation, seed=self.seed)
        self._n_features_out = self.n_samples_fit_ = len(self.graph_.index.fitted_space)
        return self

    def transform(self, X: Any) -> Sparse:  # noqa: N803
        """Return the graph from these queries to the fitted cases."""
        check_is_fitted(self)
        index, distances = self.graph_.index, self.mode == "distance"
        queries = index.place(CaseBase(self._checked(X, reset=False)))
        found = index.fitted_space.nearest(min(self.k + distances, self.n_samples_fit_), queries, dissimilar=distances)
        positions = _filled(found.positions, index.order) if distances else found.positions
        values, stored = found.distances.clip(min=0) if distances else found.similarities, positions >= 0
        starts = np.append(0, np.cumsum(stored.sum(axis=1)))
        graph = sparse.csr_array((values[stored], positions[stored], starts), (len(queries), self.n_samples_fit_))
        graph.indices, graph.indptr = sparse.safely_cast_index_arrays(graph)  # scikit-learn wants 32 bits
        return graph

    def _checked(self, data: Any, *, reset: bool) -> Any:
        """Hold arrays to scikit-learn's checks; `CaseBase` checks the rest."""
        is_column = isinstance(data, list | tuple) or len(getattr(data, "shape", ())) == 1
        are_texts = is_column and any(isinstance(item, str) for item in data)
        if are_texts or is_frame(data) or is_mapping(data) or callable(self.metric):
            return data
        return validate_data(self, data, accept_sparse="csr", reset=reset)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.pairwise = True, self.metric == "precomputed"
        return tags


def _filled(positions: Ints, order: Ints) -> Ints:
    """Replace the padding with other cases, in the tie order: they are all equally far."""
    filled, spare = positions.copy(), order[: positions.shape[1]]
    for row in np.flatnonzero(positions[:, -1] < 0):
        gaps = positions[row] < 0
        filled[row, gaps] = spare[~np.isin(spare, positions[row])][: gaps.sum()]
    return filled
