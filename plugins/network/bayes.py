"""Asymptotic bounds on the least error that any classifier can reach with this representation."""

import math

import numpy as np

from cbrtext import CaseGraph, measure, spanning_tree

from .edges import require_edges


def cover_hart_upper(graph: CaseGraph) -> float:
    """Return the leave-one-out error of the nearest neighbour, whatever k the graph has."""
    return measure(graph, "separability.n3").value or 0.0


def cover_hart_lower(graph: CaseGraph) -> float:
    """Return the lower bound that follows from that error."""
    return _lower_bound(cover_hart_upper(graph), len(graph.cases.classes))


def henze_penrose_upper(graph: CaseGraph) -> float:
    """Return the number of edges of the minimum spanning tree that join two classes, over the number of cases."""
    require_edges(graph)
    tree = graph.cached(spanning_tree)
    return int(np.count_nonzero(graph.codes[tree.sources] != graph.codes[tree.targets])) / len(graph)


def henze_penrose_lower(graph: CaseGraph) -> float:
    """Return the lower bound that follows from that share."""
    return _lower_bound(henze_penrose_upper(graph), len(graph.cases.classes))


def _lower_bound(error: float, n_classes: int) -> float:
    guessing = 1 - 1 / n_classes
    return guessing * (1 - math.sqrt(max(0, 1 - error / guessing)))
