"""Tightness: how closely cases cluster, whatever their labels.

From Sani (2014), section 3.2. Values lie in [0, 1] where similarities do; higher is tighter.
"""

import numpy as np

from cbrtext.arrays import Floats, ratio, spans
from cbrtext.errors import SettingError, Undefined
from cbrtext.graph import Neighbourhoods
from cbrtext.progress import track

__all__ = ["nearest_neighbour_similarity", "neighbourhood_similarity"]

MOST_PAIRS = 10**10
_BLOCK_PAIRS = 2**21


def nearest_neighbour_similarity(graph: Neighbourhoods) -> Floats:
    """Return each case's mean of ``P_1`` to ``P_k``, where ``P_j`` is its mean similarity to its j nearest neighbours.

    A missing neighbour counts as 0.

    >>> from cbrtext import CaseGraph
    >>> graph = CaseGraph.from_neighbours([[1, 2], [0, -1], [0, -1]], [[1.0, 0.5], [1.0, 0], [0.5, 0]])
    >>> nearest_neighbour_similarity(graph).tolist()
    [0.875, 0.75, 0.375]
    """
    if graph.k < 1:
        raise Undefined("there is only one case")
    means: Floats = (graph.similarities.cumsum(axis=1) / np.arange(1, graph.k + 1)).mean(axis=1)
    return means


def neighbourhood_similarity(graph: Neighbourhoods) -> Floats:
    """Return the mean similarity between each case's neighbours, itself left out; NaN with fewer than two."""
    if graph.valid.sum(axis=1).max() < 2:
        raise Undefined("no case has two neighbours")
    return graph.cached(_between_neighbours)


def _between_neighbours(graph: Neighbourhoods) -> Floats:
    if (pairs := len(graph) * graph.k * (graph.k - 1) // 2) > MOST_PAIRS:
        raise SettingError(f"k = {graph.k} makes {pairs:.0e} pairs of neighbours, over the limit of {MOST_PAIRS:.0e}.")
    first, second = np.triu_indices(graph.k, 1)
    means = np.empty(len(graph))
    blocks = spans(len(graph), max(1, _BLOCK_PAIRS // len(first)))
    for rows in track(blocks, "Comparing neighbours", len(blocks)):
        left, right = graph.neighbours[rows][:, first], graph.neighbours[rows][:, second]
        present = right >= 0
        similarities = np.zeros(present.shape)
        similarities[present] = graph.base.space.similarity(left[present], right[present])
        means[rows] = ratio(similarities.sum(axis=1), present.sum(axis=1))
    return means
