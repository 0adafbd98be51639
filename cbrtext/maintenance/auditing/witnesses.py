"""What the other cases say of each case's class.

A witness is an array of cases by classes, in rough log-odds. A case's row never depends on its own label. ``labels``
has the same shape: each row holds the case's shares of the classes, or zeros. Everything is in the tie order.
"""

from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints, Sparse, spans
from cbrtext.errors import Undefined
from cbrtext.graph import CaseGraph
from cbrtext.parallel import in_threads

__all__ = ["class_shares", "feature_witnesses", "graph_witnesses", "unit_vectors"]

_SMOOTHING = 0.1  # of a vote, in units of one case's whole neighbourhood
_FOLDS = 5
_RIDGE = 3.0
_STEPS = 6
_CLASSES_AT_ONCE = 32  # bounds the arrays of terms by classes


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
    return sparse.diags_array(_inverse(edges.sum(axis=1))) @ edges


def unit_vectors(graph: CaseGraph) -> Any:
    """Return the features for the linear witnesses, or None where they are not what the cases are compared by."""
    if graph.index.settings.weights is not None:
        return None
    try:
        vectors = graph.features[graph.order]
    except Undefined:
        return None
    if sparse.issparse(vectors):
        vectors = sparse.diags_array(_inverse(np.sqrt(vectors.multiply(vectors).sum(axis=1)))) @ vectors
        # A term that only one case has says nothing of any other.
        return vectors[:, np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1]
    if graph.space.metric != "cosine":
        vectors = (vectors - vectors.mean(axis=0)) * _inverse(vectors.std(axis=0))
    return vectors * _inverse(np.linalg.norm(vectors, axis=1))[:, None]


def feature_witnesses(vectors: Any, labels: Floats) -> list[Floats]:
    """Return the cosines to the class centroids without the case, and cross-validated ridge regression."""
    blocks = spans(labels.shape[1], _CLASSES_AT_ONCE)
    folds = np.arange(len(labels)) % _FOLDS
    tasks = [(fold, block) for fold in range(_FOLDS) for block in blocks]
    labelled, single = labels.any(axis=1), vectors.astype(np.float32)

    def predict(task: tuple[int, slice]) -> Floats:
        fold, block = task
        training = labelled & (folds != fold)
        return _ridge(single[training], labels[training, block], single[folds == fold])

    regression = np.zeros(labels.shape)
    for (fold, block), scores in zip(tasks, in_threads(predict, tasks, "Checking labels"), strict=True):
        regression[folds == fold, block] = scores
    return [10 * np.hstack([_centroid_cosines(vectors, labels[:, block]) for block in blocks]), 5 * regression]


def _centroid_cosines(vectors: Any, labels: Floats) -> Floats:
    sums = vectors.T @ labels
    products, own = vectors @ sums, (vectors * vectors).sum(axis=1)[:, None]
    squared_lengths = (sums**2).sum(axis=0) - 2 * labels * products + labels**2 * own
    # What is left of a class of one is rounding error.
    lengths = np.sqrt(np.where(squared_lengths > 1e-9, squared_lengths, 0))
    cosines: Floats = (products - labels * own) * _inverse(lengths)
    return cosines


def _ridge(training: Any, labels: Floats, testing: Any) -> Floats:
    """Take a few conjugate-gradient steps towards the dual solution, for every class at once."""
    residual = (labels - labels.sum(axis=0) / max(1, len(labels))).astype(np.float32)
    centre = np.asarray(training.sum(axis=0)) / max(1, len(labels))
    dual, direction, size = np.zeros_like(residual), residual.copy(), _dots(residual, residual)
    for _ in range(_STEPS):
        image = training @ (training.T @ direction) + _RIDGE * direction
        image -= image.sum(axis=0) / max(1, len(labels))  # as if the features were centred
        step = size * _inverse(_dots(direction, image))
        dual += step * direction
        residual -= step * image
        size, previous = _dots(residual, residual), size
        direction = residual + size * _inverse(previous) * direction
    coefficients = training.T @ dual
    scores: Floats = testing @ coefficients - centre @ coefficients
    return scores


def _dots(left: Any, right: Any) -> Any:
    return np.einsum("ij,ij->j", left, right)


def _inverse(values: Any) -> Any:
    """Return 1 / values, or 0 where there is nothing to divide by."""
    return np.divide(1, values, out=np.zeros_like(values), where=values > 1e-30)
