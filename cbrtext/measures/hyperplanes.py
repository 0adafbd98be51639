"""One linear support vector machine for each pair of classes."""

from typing import Any, NamedTuple

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.graph import CaseGraph
from cbrtext.measures.features import FeatureView, Form, feature_view

__all__ = ["Hyperplane", "pairwise_svms"]

_MOST_STEPS = 100


class Hyperplane(NamedTuple):
    """The boundary between two classes."""

    rows: Ints  # the pair's cases, in the feature view
    signs: Floats  # 1 for the first class and -1 for the second
    weights: Floats
    offset: float

    def margins(self, vectors: Any) -> Floats:
        """Return how far on its own class's side each of the pair's points lies; the SVM aims for 1."""
        margins: Floats = self.signs * (vectors @ self.weights + self.offset)
        return margins.round(9)

    def error(self, vectors: Any) -> float:
        """Return the share of the pair's points on the wrong side; one on the boundary counts half."""
        return float(np.mean(1 - np.sign(self.margins(vectors))) / 2)


def pairwise_svms(graph: CaseGraph, form: Form = "auto") -> tuple[FeatureView, list[Hyperplane]]:
    """Return a feature view and the SVM of each of its pairs, computed once for a graph.

    Each has the squared hinge loss and C = 1, on features standardised within the pair.
    """
    view = feature_view(graph, form)
    return view, graph.with_k(1).cached(_fit_all, view)


def _fit_all(_: CaseGraph, view: FeatureView) -> list[Hyperplane]:
    return [_fit(view, view.members[first], view.members[second]) for first, second in view.pairs]


def _fit(view: FeatureView, first: Ints, second: Ints) -> Hyperplane:
    rows, signs = np.concatenate([first, second]), np.repeat([1.0, -1.0], [len(first), len(second)])
    vectors = view.dense(rows)
    centre = vectors.mean(axis=0)
    scales = np.where(np.ptp(vectors, axis=0) > 0, vectors.std(axis=0), np.inf)
    solution = _minimise(signs[:, None] * np.column_stack([(vectors - centre) / scales, np.ones(len(rows))]))
    weights = solution[:-1] / scales
    return Hyperplane(rows, signs, weights, float(solution[-1] - centre @ weights))


def _minimise(signed: Floats) -> Floats:
    """Minimise ``|w|^2 / 2 + sum(max(0, 1 - signed @ w)^2)`` by Newton's method, which here ends at the exact optimum.

    It takes a few small linear solves, where an iterative solver would stop at a tolerance.
    """

    def loss(weights: Floats) -> float:
        return float(weights @ weights / 2 + ((1 - signed @ weights).clip(min=0) ** 2).sum())

    weights = np.zeros(signed.shape[1])
    for _ in range(_MOST_STEPS):
        inside = signed @ weights < 1
        target = _ridge(signed[inside])
        if np.array_equal(signed @ target < 1, inside):
            return target
        step, before = target - weights, loss(weights)
        while loss(weights + step) > before and np.abs(step).max() > 1e-12:
            step /= 2
        weights = weights + step
    return weights


def _ridge(rows: Floats) -> Floats:
    """Minimise ``|w|^2 / 2 + |1 - rows @ w|^2`` through the smaller Gram matrix."""
    if rows.shape[1] <= len(rows):
        return np.linalg.solve(rows.T @ rows + np.eye(rows.shape[1]) / 2, rows.sum(axis=0)).astype(np.float64)
    return rows.T @ np.linalg.solve(rows @ rows.T + np.eye(len(rows)) / 2, np.ones(len(rows)))
