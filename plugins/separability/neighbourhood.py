"""How classes mix among near neighbours: in [0, 1], and higher where they mix more."""

import math

import numpy as np

from cbrtext import (
    CaseGraph,
    Measurement,
    Undefined,
    case_complexity,
    nearest_enemies,
    nearest_friends,
    spanning_tree,
    vote,
)
from cbrtext.arrays import Floats


def n1(graph: CaseGraph) -> Floats:
    """Return 1 for each case at the end of an edge of the minimum spanning tree that joins two classes.

    >>> from cbrtext import CaseBase, build_graph
    >>> n1(build_graph(CaseBase([[0], [1], [10], [11]], list("aabb")))).tolist()
    [0.0, 1.0, 1.0, 0.0]
    """
    tree = graph.cached(spanning_tree)
    crossing = graph.codes[tree.sources] != graph.codes[tree.targets]
    on_border = np.zeros(len(graph))
    on_border[tree.sources[crossing]] = on_border[tree.targets[crossing]] = 1
    return on_border


def n2(graph: CaseGraph) -> Measurement:
    """Return ``r / (1 + r)``, where ``r`` is the summed distance to nearest friends over that to nearest enemies.

    A case that is alone in its class has no friend, and is left out of both sums.
    """
    friends, enemies = graph.cached(nearest_friends).distances, graph.cached(nearest_enemies).distances
    befriended = ~np.isnan(friends)
    inside, across = math.fsum(friends[befriended]), math.fsum(enemies[befriended])
    if inside + across == 0:
        raise Undefined("every friend and enemy is at distance 0" if befriended.any() else "no class has two cases")
    alone = np.count_nonzero(~befriended)
    return Measurement(
        inside / (inside + across), notes=f"without {alone:,} cases alone in their class" if alone else ""
    )


def n3(graph: CaseGraph) -> Floats:
    """Return 1 for each case that its neighbours misclassify; one with no neighbour is given the largest class."""
    if not graph.valid.any():
        raise Undefined("no case has a neighbour")
    wrong: Floats = (vote(graph) != graph.codes).astype(np.float64)
    return wrong


def n5(graph: CaseGraph) -> Measurement:
    """Return the product of N1 and N2."""
    distances = n2(graph)
    return Measurement(float(n1(graph).mean()) * (distances.value or 0), notes=distances.notes)


def profile(graph: CaseGraph) -> Floats:
    """Return each case's `cbrtext.case_complexity`."""
    return case_complexity(graph)


def weighted_profile(graph: CaseGraph) -> Floats:
    """Return `profile` with each share replaced by the friends' summed closeness, ``1 - min(d, 1)``, over j."""
    closeness = graph.agreement * (1 - graph.distances.clip(0, 1))
    shares = closeness.cumsum(axis=1) / np.arange(1, graph.k + 1)
    return np.where(graph.valid.any(axis=1), 1 - shares.mean(axis=1), np.nan)
