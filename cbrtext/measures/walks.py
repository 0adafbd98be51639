"""Means over the ends of all walks of m steps.

There are k^m walks from a case but at most n ends, so walks are counted by sparse products, a block of cases at a time.
"""

import numpy as np
from scipy import sparse

from cbrtext.arrays import Floats, Ints, Sparse, ratio, spans
from cbrtext.errors import SettingError
from cbrtext.graph import Neighbourhoods
from cbrtext.progress import track

__all__ = ["mean_over_walks"]

MOST_STEPS = 10**10  # some minutes' work
_BLOCK_ENDS = 2**21


def mean_over_walks(graph: Neighbourhoods, values: Floats, order: int, *, weigh: bool) -> Floats:
    """Return each case's mean of ``values`` over its walks' ends, if ``weigh`` by their similarity to it."""
    base = graph.base
    spaces = (base.space, None if graph is base else graph.space) if weigh else None
    first, later = _steps(graph), _steps(base)
    ends_each = _check_cost(graph, order)
    means = np.empty(len(graph))
    blocks = spans(len(graph), max(1, _BLOCK_ENDS // ends_each))
    for rows in track(blocks, f"Walking to order {order}", len(blocks)):
        walks = first[rows]
        for _ in range(order - 1):
            walks = _rescaled(walks @ later)
        starts: Ints = np.repeat(np.arange(rows.stop - rows.start), np.diff(walks.indptr))
        weights = walks.data * ~np.isnan(values[walks.indices])
        if graph is base:
            weights *= walks.indices != starts + rows.start
        if spaces:
            weights *= spaces[0].similarity(starts + rows.start, walks.indices, spaces[1]).clip(min=0)
        totals = np.bincount(starts, weights * np.nan_to_num(values[walks.indices]), minlength=walks.shape[0])
        means[rows] = ratio(totals, np.bincount(starts, weights, minlength=walks.shape[0]))
    return means


def _steps(graph: Neighbourhoods) -> Sparse:
    """Return the edges with each row best first: products then add up in an order that no row order changes."""
    starts = np.append(0, np.cumsum(graph.valid.sum(axis=1)))
    entries = (np.ones(starts[-1]), graph.neighbours[graph.valid], starts)
    return sparse.csr_array(entries, shape=(len(graph), len(graph.base)))


def _rescaled(walks: Sparse) -> Sparse:
    """Make each row sum to 1, since k^m overflows."""
    walks.data /= np.repeat(walks @ np.ones(walks.shape[1]), np.diff(walks.indptr))
    return walks


def _check_cost(graph: Neighbourhoods, order: int) -> int:
    """Return the most ends that a case can have, or refuse an order that could take hours."""
    ends = [max(1, min(graph.k**step, len(graph.base))) for step in range(1, order + 1)]
    if (steps := len(graph) * (graph.k * sum(ends[:-1]) + ends[-1])) > MOST_STEPS:
        raise SettingError(
            f"Order {order} with k = {graph.k} on {len(graph):,} cases could take {steps:.0e} steps, over the limit of "
            f"{MOST_STEPS:.0e}. Lower the order or k, or use alignment.prop(order={order}), which is always quick."
        )
    return ends[-1]
