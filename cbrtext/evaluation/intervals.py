"""Correlations with their intervals."""

import math
from collections.abc import Sequence

import numpy as np

__all__ = ["correlation"]


def correlation(x: Sequence[float], y: Sequence[float], *, ranks: bool = False) -> tuple[float | None, ...]:
    """Return Pearson's r, or Spearman's, and its 95% interval by Fisher's transformation; None where undefined.

    Spearman's takes the wider standard error of Bonett and Wright (2000).

    >>> [round(value, 2) for value in correlation([1, 2, 3, 4, 5, 6], [1, 3, 2, 4, 6, 5])]
    [0.89, 0.26, 0.99]
    """
    if len(x) < 3 or len(set(x)) < 2 or len(set(y)) < 2:
        return None, None, None
    r = float(np.corrcoef(*(map(_ranks, (x, y)) if ranks else (x, y)))[0, 1])
    if len(x) < 4 or abs(r) > 1 - 1e-12:  # a few points often rank alike, and the formula would then claim certainty
        return r, None, None
    centre = math.atanh(r)
    reach = 1.959964 * math.sqrt((1 + r * r / 2 if ranks else 1) / (len(x) - 3))
    return r, math.tanh(centre - reach), math.tanh(centre + reach)


def _ranks(values: Sequence[float]) -> list[float]:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return list((np.cumsum(counts) - (counts - 1) / 2)[places])
