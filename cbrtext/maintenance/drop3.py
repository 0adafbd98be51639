"""Wilson and Martinez's third decremental reduction procedure."""

import numpy as np

from cbrtext.arrays import Ints
from cbrtext.graph import CaseGraph
from cbrtext.maintenance.editing import Edit
from cbrtext.maintenance.noise import misclassified, removing
from cbrtext.maintenance.survivors import Survivors

__all__ = ["drop3"]

_LISTED = 64  # whole regions are deleted together, which soon uses up short lists


def drop3(graph: CaseGraph) -> Edit:
    """Run `enn`, then delete each case without which as many of its associates are classified rightly as with it.

    A case's associates are those, deleted or not, that have it among their k nearest survivors. The cases farthest
    from a surviving enemy are tried first. After Wilson and Martinez (2000).
    """
    deep = graph.with_k(max(_LISTED, 4 * graph.k))
    survivors, reasons = Survivors(graph, depth=deep.k), misclassified(graph)
    survivors.remove(np.array(list(reasons), dtype=np.int64))
    right = survivors.correct()
    # The extra list, at -1, takes the padding.
    associates: list[list[int]] = [[] for _ in range(len(graph) + 1)]
    for row, neighbours in enumerate(survivors.neighbours()[0].tolist()):
        for neighbour in neighbours:
            associates[neighbour].append(row)
    for case in _inmost_first(deep, survivors).tolist():
        rows = np.array(associates[case], dtype=np.int64)
        without = survivors.correct(rows, without=case)
        before, after = np.count_nonzero(right[rows]), np.count_nonzero(without)
        if after >= before:
            survivors.remove(case)
            right[rows] = without
            for row, newcomer in zip(associates[case], survivors.neighbours(rows)[0][:, -1].tolist(), strict=True):
                associates[newcomer].append(row)
            reasons[case] = (
                f"of the cases that it is a neighbour of, {before:,} are right with it and {after:,} without"
                if len(rows)
                else "no case has it as a neighbour"
            )
    return removing(graph, reasons)


def _inmost_first(graph: CaseGraph, survivors: Survivors) -> Ints:
    """Return the survivors by falling distance to their nearest surviving enemy."""
    codes, alive = graph.codes, survivors.alive
    listed = graph.valid & alive[graph.neighbours] & (codes[graph.neighbours] != codes[:, None])
    distances = np.where(listed, graph.distances, np.inf).min(axis=1)
    if len(rest := np.flatnonzero(alive & ~listed.any(axis=1))):
        found = graph.space.nearest(1, rest, among=survivors.kept, groups=codes, dissimilar=True)
        distances[rest] = found.distances[:, 0]
    rows = graph.order[alive[graph.order]]
    visits: Ints = rows[np.argsort(-distances[rows], kind="stable")]
    return visits
