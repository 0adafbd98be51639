"""How the classes mix along the edges."""

import math

import numpy as np

from cbrtext import CaseGraph, Measurement, Undefined
from cbrtext.arrays import Ints

from .edges import directed_edges, undirected_edges

MOST_CLASSES = 1_000  # comparing every pair of classes takes cubic time


def adjusted_homophily(graph: CaseGraph) -> float:
    """Return ``(h - e) / (1 - e)``: ``h`` is the share of edges inside a class, ``e`` that expected from degrees."""
    ends = _classes_at_ends(graph)
    expected = math.fsum((np.bincount(ends.ravel()) / ends.size) ** 2)
    return (float(np.mean(ends[0] == ends[1])) - expected) / (1 - expected)


def label_informativeness(graph: CaseGraph) -> float:
    """Return the share of the entropy of the class at one end of an edge that the other end's class removes."""
    ends = _classes_at_ends(graph)
    pairs = ends * (ends.max() + 1) + ends[::-1]
    return min(1.0, max(0.0, 2 - _entropy(pairs) / _entropy(ends)))


def bad_edges(graph: CaseGraph) -> float:
    """Return the share of directed edges that lead to another class."""
    sources, targets = graph.codes[directed_edges(graph)]
    return float(np.mean(sources != targets))


def spectral_gradient(graph: CaseGraph) -> Measurement:
    """Return the summed running maximum of the scaled eigengaps of the graph of overlap between classes."""
    from scipy.spatial.distance import cdist

    if (n_classes := len(graph.cases.classes)) > MOST_CLASSES:
        raise Undefined(f"{n_classes:,} classes are over the limit of {MOST_CLASSES:,}")
    edges = directed_edges(graph)
    shares = np.zeros((n_classes, n_classes))
    np.add.at(shares, tuple(graph.codes[edges]), 1 / graph.valid.sum(axis=1)[edges[0]])
    shares = shares[shares.any(axis=1)]
    if len(shares) < 2:
        raise Undefined("only one class has neighbours")
    shares /= shares.sum(axis=1, keepdims=True)
    overlap = 1 - cdist(shares, shares, "braycurtis")
    gaps = np.diff(np.linalg.eigvalsh(np.diag(overlap.sum(axis=1)) - overlap)) / np.arange(len(shares), 1, -1)
    left_out = n_classes - len(shares)
    note = f"without {left_out:,} classes that have no neighbours" if left_out else ""
    return Measurement(float(np.maximum.accumulate(gaps).sum()), notes=note)


def _classes_at_ends(graph: CaseGraph) -> Ints:
    ends = graph.codes[graph.cached(undirected_edges)]
    if ends.min() == ends.max():
        raise Undefined("only one class has neighbours")
    return ends


def _entropy(values: Ints) -> float:
    shares = np.unique(values, return_counts=True)[1] / values.size
    return -math.fsum(shares * np.log(shares))
