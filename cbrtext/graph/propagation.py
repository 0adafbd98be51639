"""Passing values along the edges."""

from collections.abc import Iterable

import numpy as np

from cbrtext.arrays import Array, Floats, ratio
from cbrtext.graph.neighbourhoods import Neighbourhoods

__all__ = ["local_alignment", "propagate", "row_means"]


def local_alignment(graph: Neighbourhoods) -> Floats:
    """Return each case's similarity-weighted agreement with its neighbours; NaN without a neighbour or a label."""
    return np.where(graph.cases.labelled, row_means(graph.agreement, graph.similarities), np.nan)


def propagate(values: Floats, steps: Iterable[Neighbourhoods]) -> Floats:
    """Replace each case's value by the similarity-weighted mean of its neighbours', once for each step."""
    for step in steps:
        values = row_means(values[step.neighbours], step.similarities)
    return values


def row_means(values: Floats, weights: Array) -> Floats:
    """Return each row's weighted mean of its defined values."""
    counted = weights * ~np.isnan(values)
    return ratio((np.nan_to_num(values) * counted).sum(axis=1), counted.sum(axis=1))
