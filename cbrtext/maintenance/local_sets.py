"""Editors built on local sets: a case, and the cases strictly nearer to it than its nearest enemy."""

import itertools

import numpy as np

from cbrtext.graph import CaseGraph
from cbrtext.graph.local_sets import count_local_sets, enemies_among, local_set_blocks, nearest_enemies
from cbrtext.maintenance.editing import Edit, sparing_classes

__all__ = ["icfr", "lsbo", "lssm"]

_DEPTH = 10  # lists this long hold many local sets whole, and share the default search; the length changes no result


def lssm(graph: CaseGraph) -> Edit:
    """Delete each case that is the nearest enemy of more cases than hold it in their local sets."""
    graph = graph.with_k(_DEPTH)
    enemies = graph.cached(nearest_enemies)
    useful = count_local_sets(graph, enemies, np.ones(len(graph), dtype=np.bool_))[1] - 1
    rows = np.flatnonzero(enemies.positions >= 0)
    threats = enemies.positions[rows]
    harmful = np.bincount(threats[graph.space.similarity(rows, threats) > 0], minlength=len(graph))
    reasons = {
        row: f"it is the nearest enemy of {harmful[row]:,} and in the local set of only {useful[row]:,} of the others"
        for row in np.flatnonzero(useful < harmful).tolist()
    }
    return Edit(useful >= harmful, reasons)


def lsbo(graph: CaseGraph) -> Edit:
    """Run `lssm`; then, from the smallest local set up, keep each case whose set holds no kept case yet."""
    graph = graph.with_k(_DEPTH)
    smoothed = lssm(graph)
    alive = sparing_classes(graph, smoothed.kept)
    reasons = {} if isinstance(smoothed.reasons, str) else dict(smoothed.reasons)
    enemies = enemies_among(graph, graph.cached(nearest_enemies), alive)
    rows = graph.order[alive[graph.order]]
    rows = rows[np.argsort(count_local_sets(graph, enemies, alive)[0][rows], kind="stable")]
    kept, visited, ids = alive.copy(), np.zeros(len(graph), dtype=np.bool_), graph.ids
    for cases, friends, held in local_set_blocks(graph, enemies, alive, rows):
        chosen = (kept & visited)[friends]
        for case, members in zip(cases.tolist(), held, strict=True):
            if (both := members & chosen).any():
                kept[case] = False
                first = friends[both][graph.space.ranks[friends[both]].argmin()]
                reasons[case] = f"its local set holds {ids[first]}, which is kept"
            else:
                chosen |= friends == case
        visited[cases] = True
    return Edit(kept, reasons)


def icfr(graph: CaseGraph) -> Edit:
    """Delete together the cases that more cases solve than they solve themselves, and repeat until there are none."""
    graph = graph.with_k(_DEPTH)
    alive, enemies, reasons = np.ones(len(graph), dtype=np.bool_), graph.cached(nearest_enemies), {}
    for number in itertools.count(1):
        reachable, covered = count_local_sets(graph, enemies, alive)
        going = np.flatnonzero(reachable > covered)
        if not len(going):
            break
        for row in going.tolist():
            reasons[row] = f"in round {number}, {reachable[row]:,} cases solved it and it solved only {covered[row]:,}"
        alive[going] = False
        enemies = enemies_among(graph, enemies, alive)
    return Edit(alive, reasons)
