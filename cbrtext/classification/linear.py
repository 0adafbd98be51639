"""Linear scores that cost a few sparse products. ``labels`` is an array of cases by classes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints, spans
from cbrtext.errors import Undefined
from cbrtext.graph import CaseGraph
from cbrtext.parallel import in_threads

__all__ = ["CLASSES_AT_ONCE", "held_out_scores", "inverse", "ridge", "unit_vectors"]

CLASSES_AT_ONCE = 32  # bounds the arrays of terms by classes


def unit_vectors(graph: CaseGraph) -> Any:
    """Return unit rows in the tie order, or None where they are not what the cases are compared by."""
    if graph.index.settings.weights is not None:
        return None
    try:
        vectors = graph.features[graph.order]
    except Undefined:
        return None
    if sparse.issparse(vectors):
        vectors = sparse.diags_array(inverse(np.sqrt(vectors.multiply(vectors).sum(axis=1)))) @ vectors
        # A term that only one case has says nothing of any other.
        return vectors[:, np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1]
    if graph.space.metric != "cosine":
        vectors = (vectors - vectors.mean(axis=0)) * inverse(vectors.std(axis=0))
    return vectors * inverse(np.linalg.norm(vectors, axis=1))[:, None]


def held_out_scores(
    score: Callable[[Any, Floats, Any], Floats], vectors: Any, labels: Floats, splits: Sequence[tuple[Ints, Ints]]
) -> Floats:
    """Return ``score(training, their labels, testing)`` for each split's test cases, and 0 for any others."""
    tasks = [(train, test, block) for train, test in splits for block in spans(labels.shape[1], CLASSES_AT_ONCE)]
    single, scores = vectors.astype(np.float32), np.zeros(labels.shape)

    def run(task: tuple[Ints, Ints, slice]) -> Floats:
        train, test, block = task
        return score(single[train], labels[train, block], single[test])

    for (_, test, block), part in zip(tasks, in_threads(run, tasks, "Fitting linear models"), strict=True):
        scores[test, block] = part
    return scores


def ridge(training: Any, labels: Floats, testing: Any, *, penalty: float, steps: int) -> Floats:
    """Take a few conjugate-gradient steps towards the dual solution, for every class at once.

    A score is the distance from the class's share of the training cases.
    """
    residual = (labels - labels.sum(axis=0) / max(1, len(labels))).astype(np.float32)
    centre = np.asarray(training.sum(axis=0)) / max(1, len(labels))
    dual, direction, size = np.zeros_like(residual), residual.copy(), _dots(residual, residual)
    for _ in range(steps):
        image = training @ (training.T @ direction) + penalty * direction
        image -= image.sum(axis=0) / max(1, len(labels))  # as if the features were centred
        step = size * inverse(_dots(direction, image))
        dual += step * direction
        residual -= step * image
        size, previous = _dots(residual, residual), size
        direction = residual + size * inverse(previous) * direction
    coefficients = training.T @ dual
    scores: Floats = testing @ coefficients - centre @ coefficients
    return scores


def _dots(left: Any, right: Any) -> Any:
    return np.einsum("ij,ij->j", left, right)


def inverse(values: Any) -> Any:
    """Return 1 / values, or 0 where there is nothing to divide by."""
    return np.divide(1, values, out=np.zeros_like(values), where=values > 1e-30)
