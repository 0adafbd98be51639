"""Editors that keep a case and delete the cases that it solves, under the competence model."""

import heapq
import itertools
import math

from cbrtext.arrays import Sparse
from cbrtext.graph import CaseGraph
from cbrtext.maintenance.competence import CompetenceModel
from cbrtext.maintenance.editing import Edit

__all__ = ["crr", "rcr"]


def crr(graph: CaseGraph) -> Edit:
    """From the smallest coverage set up, keep each case that is still pending and delete the pending ones it solves."""
    covers = _sets(graph, CompetenceModel(graph).coverage)
    keepers: dict[int, int] = {}
    for case in sorted(range(len(graph)), key=lambda case: len(covers[case])):
        if case not in keepers:
            for solved in covers[case]:
                keepers.setdefault(solved, case)
    return _edit(graph, keepers)


def rcr(graph: CaseGraph) -> Edit:
    """Keep the pending case of highest relative coverage, drop the cases it solves from every set, and repeat."""
    model = CompetenceModel(graph)
    covers, solvers = _sets(graph, model.coverage), _sets(graph, model.reachability)
    # Shares of this unit are whole numbers, so ties stay exact however often a sum changes.
    unit = math.lcm(*range(1, graph.k + 2))
    worth = [sum(unit // len(solvers[solved]) for solved in cover) for cover in covers]
    queue = sorted((-value, case) for case, value in enumerate(worth))
    keepers: dict[int, int] = {}
    while queue:
        value, case = heapq.heappop(queue)
        if case in keepers or -value != worth[case]:
            continue
        leaving, changed = covers[case].copy(), set[int]()
        keepers |= dict.fromkeys(leaving, case)
        for solved in set().union(*(covers[gone] for gone in leaving)):
            before, solvers[solved] = len(solvers[solved]), solvers[solved] - leaving
            for solver in solvers[solved]:
                if solved in leaving:
                    covers[solver].remove(solved)
                    worth[solver] -= unit // before
                else:
                    worth[solver] += unit // len(solvers[solved]) - unit // before
            changed |= solvers[solved]
        for solver in changed:
            heapq.heappush(queue, (-worth[solver], solver))
    return _edit(graph, keepers)


def _sets(graph: CaseGraph, matrix: Sparse) -> list[set[int]]:
    """Return the rows as sets, with every position counted in the tie order."""
    ranked = matrix[graph.order][:, graph.order]
    members = ranked.indices.tolist()
    return [set(members[start:stop]) for start, stop in itertools.pairwise(ranked.indptr.tolist())]


def _edit(graph: CaseGraph, keepers: dict[int, int]) -> Edit:
    """Keep the cases that are their own keepers."""
    rows, ids = graph.order.tolist(), graph.ids[graph.order].tolist()
    return Edit(
        [rows[case] for case, keeper in keepers.items() if case == keeper],
        {
            rows[case]: f"it is solved by {ids[keeper]}, which is kept"
            for case, keeper in keepers.items()
            if case != keeper
        },
    )
