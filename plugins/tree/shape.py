"""Fifteen figures of one decision tree. Deviations are those of a population."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cbrtext import CaseGraph, Measurement, Undefined
from cbrtext.arrays import Ints

from .growing import Shape, grow


def width(graph: CaseGraph) -> Measurement:
    """Return the most nodes on one level, leaves included."""
    return _figure(graph, np.max, _levels)


def height(graph: CaseGraph) -> Measurement:
    """Return the number of levels."""
    return _figure(graph, len, _levels)


def nodes(graph: CaseGraph) -> Measurement:
    """Return the number of splits."""
    return _figure(graph, len, _splits)


def leaves(graph: CaseGraph) -> Measurement:
    """Return the number of leaves."""
    return _figure(graph, len, _branches)


def level_max(graph: CaseGraph) -> Measurement:
    """Return the greatest number of splits on a level."""
    return _figure(graph, np.max, _splits_per_level)


def level_mean(graph: CaseGraph) -> Measurement:
    """Return the mean number of splits on a level."""
    return _figure(graph, np.mean, _splits_per_level)


def level_deviation(graph: CaseGraph) -> Measurement:
    """Return the standard deviation of the number of splits on a level."""
    return _figure(graph, np.std, _splits_per_level)


def branch_max(graph: CaseGraph) -> Measurement:
    """Return the greatest number of edges from the root to a leaf."""
    return _figure(graph, np.max, _branches)


def branch_min(graph: CaseGraph) -> Measurement:
    """Return the least number of edges from the root to a leaf."""
    return _figure(graph, np.min, _branches)


def branch_mean(graph: CaseGraph) -> Measurement:
    """Return the mean number of edges from the root to a leaf."""
    return _figure(graph, np.mean, _branches)


def branch_deviation(graph: CaseGraph) -> Measurement:
    """Return the standard deviation of the number of edges from the root to a leaf."""
    return _figure(graph, np.std, _branches)


def uses_max(graph: CaseGraph) -> Measurement:
    """Return the greatest number of splits on a feature that the tree uses."""
    return _figure(graph, np.max, _uses)


def uses_min(graph: CaseGraph) -> Measurement:
    """Return the least number of splits on a feature that the tree uses."""
    return _figure(graph, np.min, _uses)


def uses_mean(graph: CaseGraph) -> Measurement:
    """Return the mean number of splits on a feature that the tree uses."""
    return _figure(graph, np.mean, _uses)


def uses_deviation(graph: CaseGraph) -> Measurement:
    """Return the standard deviation of the number of splits on a feature that the tree uses."""
    return _figure(graph, np.std, _uses)


def _figure(graph: CaseGraph, summarise: Callable[[Ints], Any], counts: Callable[[Shape], Ints]) -> Measurement:
    shape = graph.cached(grow)
    return Measurement(float(summarise(counts(shape))), notes=shape.note)


def _levels(shape: Shape) -> Ints:
    return np.bincount(np.append(shape.leaf_depths, shape.split_depths))


def _splits(shape: Shape) -> Ints:
    return shape.split_depths


def _branches(shape: Shape) -> Ints:
    return shape.leaf_depths


def _splits_per_level(shape: Shape) -> Ints:
    return _tally(shape.split_depths)


def _uses(shape: Shape) -> Ints:
    return _tally(shape.split_features)


def _tally(splits: Ints) -> Ints:
    if not len(splits):
        raise Undefined("the tree has no split")
    return np.unique(splits, return_counts=True)[1]
