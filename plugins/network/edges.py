"""The edges as arrays of shape (2, edges), listed in the tie order so that sums over them ignore the row order."""

import numpy as np

from cbrtext import CaseGraph, Undefined
from cbrtext.arrays import Ints

__all__ = ["directed_edges", "require_edges", "undirected_edges"]


def require_edges(graph: CaseGraph) -> None:
    """Raise `Undefined` unless the graph has an edge."""
    if not graph.valid.any():
        raise Undefined("no case has a neighbour")


def directed_edges(graph: CaseGraph) -> Ints:
    """Return the source and the target of each edge."""
    require_edges(graph)
    valid = graph.valid[graph.order]
    return np.stack([np.repeat(graph.order, valid.sum(axis=1)), graph.neighbours[graph.order][valid]])


def undirected_edges(graph: CaseGraph) -> Ints:
    """Return, once, each pair of cases of which either is a neighbour of the other."""
    earlier, later = np.sort(np.argsort(graph.order)[directed_edges(graph)], axis=0)
    edges: Ints = graph.order[np.stack(np.divmod(np.unique(earlier * len(graph) + later), len(graph)))]
    return edges
