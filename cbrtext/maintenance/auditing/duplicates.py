"""Copies of one problem, and groups of problems that are nearly the same."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cbrtext.arrays import Ints, read_only
from cbrtext.graph import CaseGraph
from cbrtext.graph.given_index import GivenIndex, best_first

__all__ = ["Duplicates", "distinct_problems", "duplicate_groups"]

_NEAR_TEXTS = 0.1  # a distance
_NEAR_OTHERS = 0.05  # a share of the usual distance to the tenth neighbour
_SAME = 1e-9


class Duplicates(NamedTuple):
    """Cases with the same problem (``exact``) or nearly, which are ``conflicting`` if their labels differ."""

    rows: Ints
    exact: bool
    conflicting: bool


def distinct_problems(graph: CaseGraph) -> tuple[CaseGraph, Ints, Ints]:
    """Return the graph of one copy of each problem, the rows of those copies, and each case's row in that graph."""
    if not _only_similarities(graph):
        kinds = graph.cases.content.view(np.int64)
    elif _weighted(graph):
        kinds = _joined(np.arange(len(graph)), *_edges_within(graph, _SAME))
    else:
        kinds = np.arange(len(graph))
    _, firsts, numbers = np.unique(kinds[graph.order], return_index=True, return_inverse=True)
    if len(firsts) == len(graph):
        return graph, np.arange(len(graph)), np.arange(len(graph))
    rows, problems = graph.order[firsts], numbers[np.argsort(graph.order)]
    if not isinstance(graph.index, GivenIndex):
        return graph.subset(rows), rows, problems
    found = best_first(np.append(problems, -1)[graph.neighbours[rows]], graph.similarities[rows], graph.distances[rows])
    return CaseGraph(GivenIndex(graph.cases.subset(rows), found), max(1, graph.k)), rows, problems


def duplicate_groups(graph: CaseGraph, distinct: CaseGraph, problems: Ints) -> tuple[Duplicates, ...]:
    """Return the groups that chains of near-duplicates join: the conflicting first, and then the largest."""
    groups = _near_groups(distinct)[problems]
    rows = graph.order[np.bincount(groups)[groups[graph.order]] > 1]
    members: dict[int, list[int]] = {}
    for row, group in zip(rows.tolist(), groups[rows].tolist(), strict=True):
        members.setdefault(group, []).append(row)
    found = [
        Duplicates(read_only(np.array(rows)), len(set(problems[rows])) == 1, len(set(graph.codes[rows]) - {-1}) > 1)
        for rows in members.values()
    ]
    return tuple(sorted(found, key=lambda group: (not group.conflicting, -len(group.rows))))


def _only_similarities(graph: CaseGraph) -> bool:
    return isinstance(graph.index, GivenIndex) or graph.index.settings.metric == "precomputed"


def _weighted(graph: CaseGraph) -> bool:
    """Return whether the edges say how near cases are; where all weigh 1, they do not mark copies."""
    return bool((graph.distances[graph.valid] > _SAME).any())


def _near_groups(graph: CaseGraph) -> Ints:
    groups = np.arange(len(graph))
    if not graph.valid.any() or (_only_similarities(graph) and not _weighted(graph)):
        return groups
    limit = _near_distance(graph)
    groups = _joined(groups, *_edges_within(graph, limit))
    # A case whose every neighbour is a near-duplicate may have more, in what so far seems another group.
    crowded = np.flatnonzero(graph.valid[:, -1] & (graph.distances[:, -1] <= limit))
    while len(crowded) and not isinstance(graph.index, GivenIndex):
        positions, _, distances = graph.space.nearest(1, crowded, groups=groups)
        near = (positions[:, 0] >= 0) & (distances[:, 0] <= limit)
        crowded = crowded[near]
        groups = _joined(groups, crowded, positions[near, 0])
    return groups


def _near_distance(graph: CaseGraph) -> float:
    if graph.cases.kind in ("text", "sparse") and graph.index.describe()["metric"] in ("cosine", "jaccard"):
        return _NEAR_TEXTS
    reach = np.where(graph.valid, graph.distances, 0)[:, :10].max(axis=1)
    return _NEAR_OTHERS * float(np.median(reach[graph.valid[:, 0]]))


def _edges_within(graph: CaseGraph, distance: float) -> tuple[Ints, Ints]:
    near = graph.valid & (graph.distances <= distance)
    return np.nonzero(near)[0], graph.neighbours[near]


def _joined(groups: Ints, left: Ints, right: Ints) -> Ints:
    links = sparse.coo_array((np.ones(len(left)), (groups[left], groups[right])), shape=(len(groups),) * 2)
    joined: Ints = sparse.csgraph.connected_components(links, directed=False)[1][groups]
    return joined
