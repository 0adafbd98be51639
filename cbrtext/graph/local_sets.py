"""Each case's nearest friend, its nearest enemy, and the cases that are nearer than that enemy.

These read the graph's own lists where they reach far enough, and search the space for the rest. Call them through
``graph.cached`` to share the work.
"""

from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Floats, Ints, Mask, read_only
from cbrtext.graph.casegraph import CaseGraph

__all__ = ["Nearest", "local_set_sizes", "nearest_enemies", "nearest_friends"]


class Nearest(NamedTuple):
    """One other case for each case."""

    positions: Ints  # -1 where there is none, or none that shares anything with the case
    distances: Floats  # then the distance of cases that share nothing; NaN if there is none at all


def nearest_enemies(graph: CaseGraph) -> Nearest:
    """Return each case's nearest case of another class."""
    found, rest = _first_listed(graph, graph.codes[graph.neighbours] != graph.codes[:, None])
    if len(rest):
        # A search from every case scores each pair once, which is the quicker way past half of them.
        everyone = 2 * len(rest) > len(graph)
        enemies = graph.space.nearest(1, None if everyone else rest, groups=graph.codes, dissimilar=True)
        rows = slice(None) if everyone else rest
        found.positions[rows], found.distances[rows] = enemies.positions[:, 0], enemies.distances[:, 0]
    if len(graph.cases.classes) < 2:
        found.distances[:] = np.nan
    return Nearest(read_only(found.positions), read_only(found.distances))


def nearest_friends(graph: CaseGraph) -> Nearest:
    """Return each case's nearest other case of its own class."""
    found, rest = _first_listed(graph, graph.codes[graph.neighbours] == graph.codes[:, None])
    for code in np.unique(graph.codes[rest]):
        rows, members = rest[graph.codes[rest] == code], np.flatnonzero(graph.codes == code)
        if len(members) > 1:
            friends = graph.space.nearest(1, rows, among=members, dissimilar=True)
            found.positions[rows], found.distances[rows] = friends.positions[:, 0], friends.distances[:, 0]
    return Nearest(read_only(found.positions), read_only(found.distances))


def local_set_sizes(graph: CaseGraph) -> Ints:
    """Return the size of each case's local set: itself, and the cases strictly nearer than its nearest enemy."""
    radii = np.nan_to_num(graph.cached(nearest_enemies).distances, nan=np.inf)
    inside = graph.valid & (graph.distances < radii[:, None])
    sizes: Ints = 1 + inside.sum(axis=1)
    # Padding lies at distance 1, and a negative cosine can put the enemy beyond that.
    rest = np.flatnonzero((graph.distances < radii[:, None]).all(axis=1))

    def count(rows: slice, distances: Floats) -> None:
        cases = rest[rows]
        distances[np.arange(len(cases)), cases] = np.inf
        sizes[cases] = 1 + np.count_nonzero(distances < radii[cases, None], axis=1)

    if len(rest):
        list(graph.space.map_blocks(count, rest))
    return read_only(sizes)


def _first_listed(graph: CaseGraph, wanted: Mask) -> tuple[Nearest, Ints]:
    """Return the first wanted neighbour in each list, and the cases whose lists have none."""
    found = Nearest(np.full(len(graph), -1), np.full(len(graph), np.nan))
    rows, columns = np.nonzero(wanted & graph.valid)
    rows, first = np.unique(rows, return_index=True)
    found.positions[rows] = graph.neighbours[rows, columns[first]]
    found.distances[rows] = graph.distances[rows, columns[first]]
    return found, np.flatnonzero(found.positions < 0)
