"""Probes: the held-out accuracy of cheap classifiers. A case is never helped by its duplicates or its group."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from scipy import sparse

from cbrtext.arrays import Floats, Ints
from cbrtext.cases.folds import units_of
from cbrtext.classification.linear import held_out_scores, inverse, ridge, unit_vectors
from cbrtext.classification.predicting import make_classifier, plain_vectors
from cbrtext.classification.voting import count_votes, largest_class
from cbrtext.errors import Undefined
from cbrtext.evaluation.bayes import left_out_bayes
from cbrtext.evaluation.held_out import cross_validated, enough_folds
from cbrtext.graph import CaseGraph
from cbrtext.graph.given_index import GivenIndex, best_first
from cbrtext.graph.spaces import Neighbours

__all__ = ["centroids", "forest", "majority", "naive_bayes", "retrieval_net", "ridge_regression", "svm", "vote"]

type Limit = Annotated[int, Meta(ge=0)]
WIDEST_VOTE = 30
_MOST_SCORES = 20_000_000  # cases x classes


def majority(graph: CaseGraph) -> float:
    """Return the largest class's share of the cases."""
    return int(np.bincount(graph.codes).max()) / len(graph)


def vote(graph: CaseGraph) -> Floats:
    """Return whether the similarity-weighted vote of each case's k nearest, outside its unit, names its class."""
    found = graph.with_k(1).cached(_outsiders, max(graph.k, WIDEST_VOTE))
    fallback = largest_class(graph.codes[graph.order])
    winners = count_votes(found.positions[:, : graph.k], found.similarities[:, : graph.k], graph.codes, fallback)
    return np.asarray(winners == graph.codes, dtype=np.float64)


def naive_bayes(graph: CaseGraph) -> Floats:
    """Return whether ``nb`` gets each case right: left out in closed form if it is multinomial, and else by folds."""
    if not sparse.issparse(graph.features) or graph.features.data.min(initial=0) < 0:
        return cross_validated(graph, "nb", enough_folds(graph))
    vectors, codes, units = graph.features[graph.order], graph.codes[graph.order], _units(graph)[graph.order]
    learned = bool(graph.index.representation.steps)
    return _hits(graph, left_out_bayes(vectors, codes, units, alpha=make_classifier("nb").alpha, learned_terms=learned))


def centroids(graph: CaseGraph) -> Floats:
    """Return whether each held-out case is nearest, by the cosine, to the centroid of its own class."""
    return _linear(graph, _centroid_cosines)


def ridge_regression(graph: CaseGraph) -> Floats:
    """Return whether ten conjugate-gradient steps of ridge regression, with a penalty of 1, get each case right."""
    return _linear(graph, _ridge_scores)


def svm(graph: CaseGraph, *, limit: Limit = 3_000_000) -> Floats:
    """Return whether ``svm`` gets each held-out case right, if non-zeros times classes are within the limit."""
    _check_size(graph.features.size * len(graph.cases.class_names), limit, "non-zeros x classes")
    return cross_validated(graph, "svm", enough_folds(graph))


def retrieval_net(graph: CaseGraph, *, limit: Limit = 150_000) -> Floats:
    """Return whether ``crn`` gets each held-out case right, if the non-zeros are within the limit."""
    _check_size(graph.features.size, limit, "non-zeros")
    return cross_validated(graph, "crn", enough_folds(graph))


def forest(graph: CaseGraph, *, limit: Limit = 3_000) -> Floats:
    """Return whether the trees of ``randforest`` that never saw a case get it right, if the cases are within the limit.

    The forest is grown on one of each set of duplicates. Bagging would part a group, so groups get folds.
    """
    _check_size(len(graph), limit, "cases")
    _, firsts, copies = np.unique(_units(graph)[graph.order], return_index=True, return_inverse=True)
    rows = graph.order[firsts]
    if graph.cases.groups is not None or not graph.features.shape[1] or 2 * len(graph.cases.class_names) > len(rows):
        return cross_validated(graph, "randforest", enough_folds(graph))
    model = make_classifier("randforest").set_params(oob_score=True)
    model.fit(plain_vectors(graph.features[rows]), graph.codes[rows])
    return _hits(graph, model.classes_[model.oob_decision_function_.argmax(axis=1)][copies])


def _check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Undefined(f"{size:,} {what} are over the limit of {limit:,}")


def _units(graph: CaseGraph) -> Ints:
    units = units_of(graph.cases)
    if units.min() == units.max():
        raise Undefined("all the cases are duplicates, or in one group, so none can be held out")
    return units


def _hits(graph: CaseGraph, winners: Ints) -> Floats:
    """Score class numbers that stand in the tie order."""
    return np.asarray(winners[np.argsort(graph.order)] == graph.codes, dtype=np.float64)


def _outsiders(graph: CaseGraph, k: int) -> Neighbours:
    if isinstance(graph.index, GivenIndex):  # whose duplicates show only as a similarity of 1
        positions, similarities, distances = graph.index.nearest(k)
        return best_first(np.where(abs(similarities - 1) < 1e-6, -1, positions), similarities, distances)
    units, k = _units(graph), graph.index.reach(k)
    if units.max() + 1 == len(graph):
        return graph.index.nearest(k)
    if (listed := graph.index.found) is None or listed.positions.shape[1] <= k:
        return graph.space.nearest(k, groups=units)
    # Longer lists are at hand, so only those that are crowded by their own unit need a search.
    found = best_first(np.where(units[listed.positions] == units[:, None], -1, listed.positions), *listed[1:], k)
    crowded = np.flatnonzero(found.positions[:, -1] < 0)
    found.put(crowded, graph.space.nearest(k, crowded, groups=units))
    return found


def _linear(graph: CaseGraph, score: Callable[[Any, Floats, Any], Floats]) -> Floats:
    n_classes, places = len(graph.cases.class_names), np.argsort(graph.order)
    _check_size(len(graph) * n_classes, _MOST_SCORES, "cases x classes")
    if (vectors := graph.with_k(1).cached(unit_vectors)) is None:
        raise Undefined("the features have weights, which a linear model would ignore")
    labels = np.asarray(graph.codes[graph.order, None] == np.arange(n_classes), dtype=np.float64)
    splits = [(np.sort(places[train]), np.sort(places[test])) for train, test in enough_folds(graph)]
    hits = _hits(graph, held_out_scores(score, vectors, labels, splits).argmax(axis=1))
    return np.where(np.isin(places, np.concatenate([test for _, test in splits])), hits, np.nan)


def _centroid_cosines(training: Any, labels: Floats, testing: Any) -> Floats:
    sums = training.T @ labels.astype(np.float32)
    cosines: Floats = (testing @ sums) * inverse(np.sqrt(np.einsum("ij,ij->j", sums, sums)))
    return cosines


def _ridge_scores(training: Any, labels: Floats, testing: Any) -> Floats:
    scores: Floats = ridge(training, labels, testing, penalty=1.0, steps=10) + labels.mean(axis=0)
    return scores
