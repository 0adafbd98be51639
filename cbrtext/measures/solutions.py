"""Alignment measures that were made for graded solutions. Both compare all pairs of cases, a block at a time."""

import numpy as np

from cbrtext.arrays import Floats, ratio
from cbrtext.errors import Undefined
from cbrtext.graph import CaseGraph
from cbrtext.measures.alignment import local

__all__ = ["case_alignment", "correlation"]


def case_alignment(graph: CaseGraph) -> Floats:
    """Return local alignment with each case's label similarities rescaled to [0, 1] by their extremes.

    The extremes are over all other cases; where they are equal, nothing is rescaled. After Massie et al. (2007).
    """

    def extremes(rows: slice, block: Floats) -> Floats:
        np.fill_diagonal(block[:, rows], np.nan)
        return np.column_stack([np.nanmin(block, axis=1), np.nanmax(block, axis=1)])

    low, high = np.vstack(list(graph.index.solutions.space.map_blocks(extremes, of="similarity"))).T
    alignment = graph.cached(local)
    return np.where(high > low, ratio(alignment - low, high - low).clip(0, 1), alignment)


def correlation(graph: CaseGraph, *, weighted: bool = True) -> float:
    """Return the correlation of problem and solution similarity over all pairs, weighted by the former.

    It lies in [-1, 1]; higher is easier. After Raghunandan et al. (2009).
    """
    _, solutions_of = graph.index.solutions.space.subset(graph.order).block_maker(None, "similarity")

    def moments(rows: slice, problems: Floats) -> Floats:
        weights = problems.clip(min=0) if weighted else np.ones_like(problems)
        np.fill_diagonal(weights[:, rows], 0)
        w, p, s = weights.ravel(), problems.ravel(), solutions_of(rows).ravel()
        wp, ws = w * p, w * s
        return np.array([w.sum(), wp.sum(), ws.sum(), wp @ p, ws @ s, wp @ s])

    sums = np.sum(list(graph.space.subset(graph.order).map_blocks(moments, of="similarity")), axis=0)
    _, p, s, pp, ss, ps = ratio(sums, sums[:1])
    if not min(pp - p * p, ss - s * s) > 1e-13:
        raise Undefined("the problem or the solution similarity is the same for all similar pairs")
    return float(np.clip((ps - p * s) / np.sqrt((pp - p * p) * (ss - s * s)), -1, 1))
