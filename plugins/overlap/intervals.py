"""Overlap of the classes' ranges, feature by feature.

For a pair of classes, a feature's *overlap* runs from the larger of their minima to the smaller of their maxima, ends
included. Each measure is a mean over pairs, in [0, 1], and higher where they overlap more.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext import CaseGraph, Form, Measurement, feature_view
from cbrtext.arrays import Floats, Ints, Mask


def f2(graph: CaseGraph, *, form: Form = "auto") -> Measurement:
    """Return the volume of the overlap: the product, over the features that vary, of its share of their range."""
    return _over_pairs(graph, form, _volume)


def f3(graph: CaseGraph, *, form: Form = "raw") -> Measurement:
    """Return the share of cases inside the overlap of the feature that has the fewest there.

    >>> from cbrtext import CaseBase, build_graph
    >>> f3(build_graph(CaseBase([[0], [3], [2], [6]], list("aabb")))).value
    0.5
    """
    return _over_pairs(graph, form, _least_share)


def f4(graph: CaseGraph, *, form: Form = "auto") -> Measurement:
    """Return the share of cases left when each feature in turn, the best first, sheds those outside its overlap.

    It stops when one class has no case left.
    """
    view = feature_view(graph, form)
    values = [_share_left(view.dense(view.members[a]), view.dense(view.members[b])) for a, b in view.pairs]
    return Measurement(float(np.mean(values)), notes=view.pairs_note)


class _Class:
    """The rows of one class, dense or sparse, and each feature's extremes among them."""

    def __init__(self, rows: Any) -> None:
        self.rows, self._extremes = rows, (rows.min(axis=0), rows.max(axis=0))

    def extremes(self) -> list[Floats]:
        return [extreme.toarray() if sparse.issparse(extreme) else extreme for extreme in self._extremes]

    def count_within(self, low: Floats, high: Floats) -> Ints:
        if not sparse.issparse(self.rows):
            return np.asarray(_within(self.rows, low, high).sum(axis=0))
        values, columns, zero_within = self.rows.data, self.rows.indices, (low <= 0) & (high >= 0)
        changes = _within(values, low[columns], high[columns]).astype(float) - zero_within[columns]
        return np.asarray(self.rows.shape[0] * zero_within + np.bincount(columns, changes, len(low)), dtype=np.int64)


def _over_pairs(graph: CaseGraph, form: Form, measure: Callable[[_Class, _Class], float]) -> Measurement:
    view = feature_view(graph, form)
    class_of = cache(lambda code: _Class(view.vectors[view.members[code]]))
    return Measurement(
        float(np.mean([measure(class_of(a), class_of(b)) for a, b in view.pairs])), notes=view.pairs_note
    )


def _within(values: Floats, low: Floats, high: Floats) -> Mask:
    return (values >= low) & (values <= high)


def _overlap(first: _Class, second: _Class) -> tuple[Floats, Floats, Floats]:
    """Return each feature's overlap, and its range over both classes."""
    (low_a, high_a), (low_b, high_b) = first.extremes(), second.extremes()
    return np.maximum(low_a, low_b), np.minimum(high_a, high_b), np.maximum(high_a, high_b) - np.minimum(low_a, low_b)


def _volume(first: _Class, second: _Class) -> float:
    low, high, spread = _overlap(first, second)
    return float(np.prod((high - low).clip(min=0)[spread > 0] / spread[spread > 0]))


def _least_share(first: _Class, second: _Class) -> float:
    low, high, _ = _overlap(first, second)
    inside = first.count_within(low, high) + second.count_within(low, high)
    return float(inside.min() / (first.rows.shape[0] + second.rows.shape[0]))


def _share_left(first: Floats, second: Floats) -> float:
    size = len(first) + len(second)
    while len(first) and len(second) and first.shape[1]:
        low, high, _ = _overlap(_Class(first), _Class(second))
        inside = [_within(rows, low, high) for rows in (first, second)]
        counts = inside[0].sum(axis=0) + inside[1].sum(axis=0)
        best = int(counts.argmin())
        if counts[best] == len(first) + len(second):
            break
        first, second = (
            np.delete(rows[kept[:, best]], best, axis=1) for rows, kept in zip((first, second), inside, strict=True)
        )
    return (len(first) + len(second)) / size
