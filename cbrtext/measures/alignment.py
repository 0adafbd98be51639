"""Alignment: whether similar cases have similar labels, and whether their neighbours do in turn.

After Dileep and Chakraborti (2013), "Towards Higher Order Complexity Measures for Text Classification". The paper gives
formulas for `local` and `weighted`; the other readings are ours. Every function returns one value in [0, 1] for each
case, higher where it is easier, and NaN where the mean has nothing in it. All but `local` leave a case's own label
aside for outside queries, so they score unlabelled ones.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from cbrtext.arrays import Floats
from cbrtext.errors import SettingError
from cbrtext.graph import CaseGraph, Neighbourhoods
from cbrtext.graph.propagation import local_alignment, propagate, row_means
from cbrtext.measures.walks import mean_over_walks

__all__ = ["chance", "combined", "local", "propagated", "unweighted", "weighted"]

MOST_ORDER = 1000
type Order = Annotated[int, Meta(ge=1, le=MOST_ORDER)]


def local(graph: Neighbourhoods) -> Floats:
    """Return each case's similarity-weighted agreement with its neighbours.

    ``a(q) = sum(s(q, c) * same_label(q, c)) / sum(s(q, c))`` over the neighbours ``c`` of ``q``: the paper's
    equation 1.

    >>> from cbrtext import CaseGraph
    >>> graph = CaseGraph.from_neighbours([[1], [0], [0]], [[0.9], [0.9], [0.2]], labels=["a", "a", "b"])
    >>> local(graph).tolist()
    [1.0, 1.0, 0.0]
    """
    return graph.cached(local_alignment)


def unweighted(graph: Neighbourhoods, *, order: Order = 2) -> Floats:
    """Return the plain mean of local alignment over the neighbours of that order.

    They are the ends of all walks of ``order`` steps, with repeats, less the walks that end at the case itself.
    """
    return _higher_order(graph, order, weigh=False)


def weighted(graph: Neighbourhoods, *, order: Order = 2) -> Floats:
    """Return the mean of local alignment over the neighbours of that order, weighted by their direct similarity.

    ``V(q) = sum(s(q, c) * a(c)) / sum(s(q, c))`` over the same ``c`` as in `unweighted`: the paper's algorithm 1. A
    negative similarity counts as 0. Above order 1 it needs the features, since most of these pairs are not edges.
    """
    return _higher_order(graph, order, weigh=True)


def combined(graph: Neighbourhoods, *, weights: Sequence[float] = (0.5, 0.5)) -> Floats:
    """Return a convex combination of `weighted` at the orders 1, 2, ...; undefined where any part is."""
    if not 0 < len(weights) <= MOST_ORDER or min(weights) < 0 or not abs(sum(weights) - 1) < 1e-6:
        raise SettingError(f"weights, one for each order from 1, must be at least 0 and sum to 1, not {list(weights)}.")
    parts = [share * weighted(graph, order=order) for order, share in enumerate(weights, start=1) if share]
    combination: Floats = np.sum(parts, axis=0) / sum(weights)
    return combination


def propagated(graph: Neighbourhoods, *, order: Order = 2) -> Floats:
    """Return local alignment passed back from the neighbours of that order, one step at a time.

    ``P^order a``, where ``P`` holds the similarities of the edges, scaled so that each row sums to 1. Walks that
    return to the case keep their ordinary weight.
    """
    return propagate(graph.base.cached(local), [graph.base] * (order - 1) + [graph])


def chance(graph: Neighbourhoods) -> float:
    """Return the alignment to expect from shuffled labels: the mean label similarity of two different cases."""
    return graph.base.with_k(1).cached(_expected_similarity)


def _expected_similarity(graph: CaseGraph) -> float:
    return graph.index.solutions.expected_similarity()


def _higher_order(graph: Neighbourhoods, order: int, *, weigh: bool) -> Floats:
    if order == 1:
        return row_means(graph.base.cached(local)[graph.neighbours], graph.similarities if weigh else graph.valid)
    return graph.cached(_over_walks, order, weigh)


def _over_walks(graph: Neighbourhoods, order: int, weigh: bool) -> Floats:
    return mean_over_walks(graph, graph.base.cached(local), order, weigh=weigh)
