"""What the other cases say of each case's class.

A witness is an array of cases by classes, in rough log-odds. A case's row never depends on its own label. ``labels``
has the same shape: each row holds the case's shares of the classes, or zeros. Everything is in the tie order.
"""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints, Sparse, spans
from cbrtext.classification.linear import CLASSES_AT_ONCE, held_out_scores, inverse, ridge

__all__ = ["class_shares", "feature_witnesses", "graph_witnesses"]

_SMOOTHING = 0.1  # of a vote, in units of one case's whole neighbourhood
_FOLDS = 5
_RIDGE = 3.0
_STEPS = 6


def class_shares(labels: Floats) -> Floats:
    """Return the share of each class among the other cases, with half a case added to each."""
    others = labels.sum(axis=0) - labels + 0.5
    shares: Floats = others / others.sum(axis=1, keepdims=True)
    return shares


def graph_witnesses(neighbours: Ints, similarities: Floats, labels: Floats) -> list[Floats]:
    """Return the votes of the nearest few neighbours, and of those two steps away, along edges in both directions."""
    near, wide = (_walk(neighbours, similarities, decay) for decay in (1.0, 0.5))
    returning = wide.multiply(wide.T).sum(axis=1)[:, None]
    votes = [near @ labels, (wide @ (wide @ labels) - returning * labels).clip(min=0)]
    shares = class_shares(labels)
    return [np.log1p(vote / (_SMOOTHING * shares)) for vote in votes]


def _walk(neighbours: Ints, similarities: Floats, decay: float) -> Sparse:
    """Return the chances of each step of a walk, in which an edge weighs ``similarity / rank ** decay``."""
    rows, ranks = np.nonzero(neighbours >= 0)
    weights = similarities[rows, ranks] / (ranks + 1.0) ** decay
    edges = sparse.csr_array((weights, (rows, neighbours[rows, ranks])), shape=(len(neighbours),) * 2)
    edges = edges + edges.T
    return sparse.diags_array(inverse(edges.sum(axis=1))) @ edges


def feature_witnesses(vectors: Any, labels: Floats) -> list[Floats]:
    """Return the cosines to the class centroids without the case, and cross-validated ridge regression."""
    blocks = spans(labels.shape[1], CLASSES_AT_ONCE)
    folds = np.arange(len(labels)) % _FOLDS
    splits = [(np.flatnonzero(labels.any(axis=1) & (folds != f)), np.flatnonzero(folds == f)) for f in range(_FOLDS)]
    regression = held_out_scores(partial(ridge, penalty=_RIDGE, steps=_STEPS), vectors, labels, splits)
    return [10 * np.hstack([_centroid_cosines(vectors, labels[:, block]) for block in blocks]), 5 * regression]


def _centroid_cosines(vectors: Any, labels: Floats) -> Floats:
    sums = vectors.T @ labels
    products, own = vectors @ sums, (vectors * vectors).sum(axis=1)[:, None]
    squared_lengths = (sums**2).sum(axis=0) - 2 * labels * products + labels**2 * own
    # What is left of a class of one is rounding error.
    lengths = np.sqrt(np.where(squared_lengths > 1e-9, squared_lengths, 0))
    cosines: Floats = (products - labels * own) * inverse(lengths)
    return cosines
