"""Each case's nearest friend, its nearest enemy, and the cases that are nearer than that enemy.

These read the graph's own lists where they reach far enough, and search the space for the rest. Call them through
``graph.cached`` to share the work.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Floats, Ints, Mask, read_only
from cbrtext.graph.casegraph import CaseGraph

__all__ = [
    "Nearest",
    "count_local_sets",
    "enemies_among",
    "local_set_blocks",
    "local_set_sizes",
    "nearest_enemies",
    "nearest_friends",
]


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
    everyone = np.ones(len(graph), dtype=np.bool_)
    return read_only(count_local_sets(graph, graph.cached(nearest_enemies), everyone)[0])


def enemies_among(graph: CaseGraph, earlier: Nearest, alive: Mask) -> Nearest:
    """Return the survivors' nearest surviving enemies, searching only for those whose earlier one has gone."""
    found = Nearest(earlier.positions.copy(), earlier.distances.copy())
    stale = np.flatnonzero(alive & (found.positions >= 0) & ~alive[found.positions])
    enemies = graph.space.nearest(1, stale, among=np.flatnonzero(alive), groups=graph.codes, dissimilar=True)
    found.positions[stale], found.distances[stale] = enemies.positions[:, 0], enemies.distances[:, 0]
    if len(np.unique(graph.codes[alive])) < 2:
        found.distances[:] = np.nan
    return found


def count_local_sets(graph: CaseGraph, enemies: Nearest, alive: Mask) -> tuple[Ints, Ints]:
    """Return the size of each survivor's local set, and the number of sets that hold it; both count its own."""
    within = ~(graph.distances >= enemies.distances[:, None])  # with no enemy, everything is
    # Padding lies at distance 1, and a negative cosine can put the enemy beyond that.
    unlisted = within.all(axis=1)
    inside = within & graph.valid & alive[graph.neighbours] & (alive & ~unlisted)[:, None]
    sizes, holders = alive + inside.sum(axis=1), alive + np.bincount(graph.neighbours[inside], minlength=len(graph))
    for cases, friends, held in local_set_blocks(graph, enemies, alive, np.flatnonzero(alive & unlisted)):
        sizes[cases] += held.sum(axis=1)
        holders[friends] += held.sum(axis=0)
    return sizes, holders


def local_set_blocks(graph: CaseGraph, enemies: Nearest, alive: Mask, rows: Ints) -> Iterator[tuple[Ints, Ints, Mask]]:
    """Yield a few of the rows, the survivors of their class, and which others of those each row's local set holds.

    A local set holds only friends, so classes are compared one at a time. Within each, the rows keep their order.
    """

    def compare(cases: Ints, friends: Ints, part: slice, distances: Floats) -> tuple[Ints, Ints, Mask]:
        within = ~(distances >= enemies.distances[cases[part], None])
        return cases[part], friends, within & (cases[part, None] != friends)

    for code in np.unique(graph.codes[rows]):
        cases, friends = rows[graph.codes[rows] == code], np.flatnonzero(alive & (graph.codes == code))
        if len(friends) > 1:
            places = np.searchsorted(friends, cases)
            yield from graph.space.subset(friends).map_blocks(partial(compare, cases, friends), places)


def _first_listed(graph: CaseGraph, wanted: Mask) -> tuple[Nearest, Ints]:
    """Return the first wanted neighbour in each list, and the cases whose lists have none."""
    found = Nearest(np.full(len(graph), -1), np.full(len(graph), np.nan))
    rows, columns = np.nonzero(wanted & graph.valid)
    rows, first = np.unique(rows, return_index=True)
    found.positions[rows] = graph.neighbours[rows, columns[first]]
    found.distances[rows] = graph.distances[rows, columns[first]]
    return found, np.flatnonzero(found.positions < 0)
