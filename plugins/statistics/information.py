"""What the nominal features hold, in bits. Each feature is counted over the cases that have a value for it."""

import math
from statistics import fmean

import numpy as np

from cbrtext import CaseGraph, FeatureTable, Undefined
from cbrtext.arrays import Ints, Mask


def attribute_entropy(graph: CaseGraph) -> float:
    """Return the mean entropy of the nominal features."""
    return fmean(_entropy(values) for values, _ in _nominal_columns(graph))


def mutual_information(graph: CaseGraph) -> float:
    """Return the mean, over the nominal features, of ``H(feature) + H(class) - H(feature, class)``."""
    return fmean(_shared(values, graph.codes[known]) for values, known in _nominal_columns(graph))


def _nominal_columns(graph: CaseGraph) -> list[tuple[Ints, Mask]]:
    table = graph.cases.data
    columns = table.values.T[table.nominal] if isinstance(table, FeatureTable) else ()
    filled = [(column[known].astype(np.int64), known) for column in columns if (known := ~np.isnan(column)).any()]
    if not filled:
        raise Undefined("there are no nominal features")
    return filled


def _shared(values: Ints, codes: Ints) -> float:
    return max(0.0, _entropy(values) + _entropy(codes) - _entropy(values * (codes.max() + 1) + codes))


def _entropy(values: Ints) -> float:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return math.fsum(shares * np.log2(1 / shares))
