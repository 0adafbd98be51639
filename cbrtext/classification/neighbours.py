"""Classifiers that retrieve cases and let them vote, on cbrtext's own search."""

from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from cbrtext.arrays import Array, Floats, Ints, ratio
from cbrtext.cases import CaseBase
from cbrtext.classification.voting import count_votes, largest_class
from cbrtext.graph import CaseGraph, QueryGraph, as_graph, make_space
from cbrtext.graph.propagation import local_alignment, propagate
from cbrtext.graph.spaces.choice import WIDEST_TABLE

__all__ = ["AlignedNeighbours", "CaseRetrievalNet", "NearestNeighbours", "metric_for"]

type Positive = Annotated[int, Meta(ge=1)]


class NearestNeighbours(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The k nearest cases vote, each with its similarity. No prediction depends on the order of the training rows.

    The default metric is Gower's for an array of up to 256 columns, and otherwise the cosine.

    >>> NearestNeighbours(k=2).fit([[1], [3]], ["b", "a"]).predict([[1.5]]).tolist()
    ['b']
    """

    def __init__(self, k: Positive = 3, metric: Any = None) -> None:
        self.k, self.metric = k, metric

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803 - scikit-learn's name
        """Store the cases."""
        vectors, labels = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        cases = CaseBase(vectors, numbers)
        self.graph_ = as_graph(cases, metric=metric_for(cases, self.metric))
        self.graph_.space  # noqa: B018 - a wrong metric should fail now
        return self

    def predict(self, X: Any) -> Array:  # noqa: N803
        """Return the winning label of each row."""
        codes = self.predict_queries(self._queries(X))
        labels: Array = self.classes_[np.array(self.graph_.cases.class_names)[codes]]
        return labels

    def predict_proba(self, X: Any) -> Floats:  # noqa: N803
        """Return each class's share of the votes; without a neighbour, its share of the cases."""
        queries = self._queries(X)
        neighbours, weights = self.voters(queries)
        numbers, totals = np.asarray(self.graph_.labels), np.zeros((len(queries), len(self.classes_)))
        np.add.at(totals, (np.arange(len(queries))[:, None], numbers[neighbours]), weights)
        totals[~totals.any(axis=1)] = np.bincount(numbers)
        # A hair more for the winner, so that the highest share names it in a tie too.
        winners = np.array(self.graph_.cases.class_names)[self.predict_queries(queries)]
        totals[np.arange(len(queries)), winners] *= 1 + 1e-10
        return ratio(totals, totals.sum(axis=1, keepdims=True))

    def predict_queries(self, queries: QueryGraph) -> Ints:
        """Return the winning class numbers in the queries' own case base, under its own metric."""
        base = queries.base
        return count_votes(*self.voters(queries), base.codes, largest_class(base.codes[base.order]))

    def voters(self, queries: QueryGraph) -> tuple[Ints, Floats]:
        """Return the cases that vote for each query, best first, and their weights."""
        near = queries.with_k(self.k)
        return near.neighbours, near.similarities

    def _queries(self, rows: Any) -> QueryGraph:
        check_is_fitted(self)
        graph: CaseGraph = self.graph_
        return graph.query(validate_data(self, rows, accept_sparse="csr", reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class AlignedNeighbours(NearestNeighbours):
    """kNN in which each vote is also weighted by the voter's alignment, propagated from the given order.

    Order 0 is the voter's local alignment. A voter keeps a twentieth of its weight however badly it aligns, and all of
    it if its alignment is undefined.
    """

    def __init__(self, k: Positive = 3, metric: Any = None, order: Annotated[int, Meta(ge=0, le=1000)] = 1) -> None:
        super().__init__(k, metric)
        self.order = order

    def voters(self, queries: QueryGraph) -> tuple[Ints, Floats]:
        """Return the nearest cases, and their similarities times their alignment."""
        neighbours, similarities = super().voters(queries)
        base = queries.base.with_k(self.k)
        trust = np.nan_to_num(propagate(base.cached(local_alignment), [base] * self.order), nan=1)
        return neighbours, similarities * (0.05 + 0.95 * trust[neighbours])


class CaseRetrievalNet(NearestNeighbours):
    """Activation spreads from a query's terms to related terms, and on to the cases; the k most active vote.

    After Lenz and Burkhard (1996): ``activation = q T R'`` for unit rows ``q`` and ``R``. ``T`` is the cosine of two
    terms' occurrences, kept for each term's ``links`` closest terms, and has a diagonal of 1. Dense vectors have no
    terms to relate, which leaves kNN.
    """

    def __init__(self, k: Positive = 3, metric: Any = None, links: Annotated[int, Meta(ge=0)] = 3) -> None:
        super().__init__(k, metric)
        self.links = links

    def voters(self, queries: QueryGraph) -> tuple[Ints, Floats]:
        """Return the most active cases, and their activations in proportion."""
        base = queries.base
        if base.space.metric != "cosine" or not sparse.issparse(vectors := base.index.fitted_space.vectors):
            return super().voters(queries)
        spread = (
            queries.features @ base.with_k(1).cached(_relatedness, self.links) if vectors.shape[1] else queries.features
        )
        # Only the query's length is lost to the cosine, and that changes no vote.
        space = base.index.fitted_space
        found = space.nearest(min(self.k, len(base)), space.place(spread))
        return found.positions, found.similarities


def metric_for(cases: CaseBase, metric: Any) -> Any:
    """Return the metric, or the cosine for a wide array: inside a pipeline, that is some earlier step's vectors."""
    return metric or ("cosine" if cases.kind == "dense" and cases.data.shape[1] > WIDEST_TABLE else None)


def _relatedness(graph: CaseGraph, links: int) -> Any:
    occurrences = sparse.csr_array(graph.index.fitted_space.vectors[graph.order].T != 0, dtype=np.float64)
    n_terms, relatedness = occurrences.shape[0], sparse.eye_array(occurrences.shape[0], format="csr")
    # A term of one text co-occurs perfectly with all its others, by chance.
    shared = np.flatnonzero(np.diff(occurrences.indptr) > 1)
    if len(shared) < 2:
        return relatedness
    found = make_space(occurrences[shared], "cosine").nearest(min(links, len(shared) - 1))
    rows, ranks = np.nonzero(found.positions >= 0)
    entries = (found.similarities[rows, ranks], (shared[rows], shared[found.positions[rows, ranks]]))
    return relatedness + sparse.csr_array(entries, shape=(n_terms, n_terms))
