"""The exact minimum spanning tree, grown from the kNN graph by Borůvka's method.

In each round every component takes its shortest edge to another. Most of those are in the lists of neighbours; the
space is searched only from cases whose lists end inside their own component and could still hide a shorter edge.
"""

from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Floats, Ints, read_only
from cbrtext.graph.casegraph import CaseGraph

__all__ = ["Tree", "spanning_tree"]


class Tree(NamedTuple):
    """The n - 1 edges of a spanning tree."""

    sources: Ints
    targets: Ints
    distances: Floats


def spanning_tree(graph: CaseGraph) -> Tree:
    """Return the minimum spanning tree of all distances, with edges of length 0 between duplicates.

    Equal lengths are ranked by their ends' places in the tie order, the earlier end first, which makes the tree unique.
    Parts that share nothing with the rest are therefore joined to the first case in that order.
    """
    forest = _Forest(graph)
    while len(forest.edges) < len(graph) - 1 and forest.grow():
        pass
    first = int(graph.order[0])
    for case in graph.order[np.sort(np.unique(forest.components[graph.order], return_index=True)[1])].tolist():
        forest.join(first, case, 1.0)
    edges = np.array(forest.edges).reshape(-1, 3)
    return Tree(
        read_only(edges[:, 0].astype(np.int64)), read_only(edges[:, 1].astype(np.int64)), read_only(edges[:, 2])
    )


class _Forest:
    def __init__(self, graph: CaseGraph) -> None:
        from scipy.cluster.hierarchy import DisjointSet

        self.space, self.sets, self.components = graph.space, DisjointSet(range(len(graph))), np.arange(len(graph))
        self.edges: list[tuple[int, int, float]] = []
        self.listed, self.lengths = graph.neighbours.copy(), graph.distances.copy()

    def join(self, source: int, target: int, distance: float) -> bool:
        if merged := bool(self.sets.merge(source, target)):
            self.edges.append((source, target, distance))
        return merged

    def grow(self) -> bool:
        """Add each component's shortest edge, and tell whether there was any."""
        targets, lengths = self._shortest_listed()
        shortest = np.full(len(targets), np.inf)
        np.minimum.at(shortest, self.components, lengths)
        unsure = (targets < 0) & (self.lengths[:, -1] <= shortest[self.components])
        # Any component may sit a round out, and the largest is the dearest to search from.
        largest = self.components == np.bincount(self.components).argmax()
        resting = largest & bool((unsure & largest).any())
        if len(rows := np.flatnonzero(unsure & ~resting)):
            found = self.space.nearest(self.listed.shape[1], rows, groups=self.components, dissimilar=True)
            self.listed[rows] = found.positions
            self.lengths[rows] = np.where(found.positions < 0, np.inf, found.distances)
            targets, lengths = self._shortest_listed()
        sources = np.flatnonzero((targets >= 0) & ~resting)
        ends = np.sort(self.space.ranks[[sources, targets[sources]]], axis=0)
        sources = sources[np.lexsort((ends[1], ends[0], lengths[sources]))]
        sources = sources[np.sort(np.unique(self.components[sources], return_index=True)[1])]
        grew = sum(map(self.join, sources.tolist(), targets[sources].tolist(), lengths[sources].tolist(), strict=True))
        roots, members = np.unique(self.components, return_inverse=True)
        self.components = np.array([self.sets[root] for root in roots.tolist()])[members]
        return grew > 0

    def _shortest_listed(self) -> tuple[Ints, Floats]:
        outside = (self.listed >= 0) & (self.components[self.listed] != self.components[:, None])
        rows, first, any_ = np.arange(len(outside)), outside.argmax(axis=1), outside.any(axis=1)
        return np.where(any_, self.listed[rows, first], -1), np.where(any_, self.lengths[rows, first], np.inf)
