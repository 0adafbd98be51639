"""Cheap trials on a case base's own graph, as attributes. Each is a change in accuracy, between -1 and 1."""

import numpy as np
from scipy import sparse

from cbrtext.arrays import Ints
from cbrtext.cases.folds import assign_folds
from cbrtext.classification.voting import VOTE_K, count_votes, largest_class
from cbrtext.errors import Undefined
from cbrtext.graph import CaseGraph, as_graph
from cbrtext.maintenance.algorithms import choose_algorithm
from cbrtext.measures import measure

__all__ = ["edit", "index", "lead"]


def lead(graph: CaseGraph, *, of: str = "probe.centroid") -> float:
    """Return how far another probe's accuracy lies above that of 3-NN. Where it wins, so does smoothing."""
    return (measure(graph, of).value or 0) - (measure(graph, "probe.knn").value or 0)


def edit(graph: CaseGraph, *, algorithm: str = "enn") -> float:
    """Edit half of the cases, and return the change in their 3-NN accuracy on the other half."""
    half, train, test = graph.with_k(1).cached(_halves)
    kept = train[choose_algorithm(algorithm).run(half)[0]]
    return _accuracy(graph, kept, test) - _accuracy(graph, train, test)


def index(graph: CaseGraph, *, method: str = "lsi") -> float:
    """Index all the cases once, which reads no label, and return the change in leave-one-out 3-NN accuracy."""
    terms = graph.with_k(1).cached(_of_terms)
    indexed = as_graph(terms.cases, representation=method, seed=graph.seed)
    return (measure(indexed, "probe.knn").value or 0) - (measure(terms, "probe.knn").value or 0)


def _of_terms(graph: CaseGraph) -> CaseGraph:
    if not graph.index.terms.size:
        raise Undefined("the vocabulary is empty")
    return as_graph(graph.cases.with_data(sparse.csr_array(graph.index.terms)), seed=graph.seed)


def _halves(graph: CaseGraph) -> tuple[CaseGraph, Ints, Ints]:
    folds = assign_folds(graph.cases, 2, graph.order)
    train, test = (graph.order[folds[graph.order] == fold] for fold in (0, 1))
    if len(train) < 2 or not len(test):
        raise Undefined("there are too few different cases to hold any out")
    return graph.subset(train).with_k(VOTE_K), train, test


def _accuracy(graph: CaseGraph, known: Ints, test: Ints) -> float:
    found = graph.space.nearest(VOTE_K, test, among=known)
    predicted = count_votes(found.positions, found.similarities, graph.codes, largest_class(graph.codes[known]))
    return float(np.mean(predicted == graph.codes[test]))
