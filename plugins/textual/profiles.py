"""Massie's complexity profile, and the ratio of distances to friends and to enemies."""

import math

import numpy as np

from cbrtext import CaseGraph, Measurement, Undefined, measure
from cbrtext.arrays import Floats, Ints, ratio

_NEAREST = 3


def error(graph: CaseGraph) -> Floats:
    """Return each case's complexity, whose mean is the area under the profile; NaN without a neighbour."""
    return np.array(measure(graph, f"separability.profile(k={graph.k})").per_case, dtype=np.float64)


def noise(graph: CaseGraph) -> Floats:
    """Return 1 for each case whose complexity is above 0.5."""
    complexities = error(graph).round(12)  # exactly a half must not tip over
    return np.where(np.isnan(complexities), np.nan, complexities > 0.5)


def redundancy(graph: CaseGraph) -> Floats:
    """Return 1 for each case whose complexity is 0."""
    complexities = error(graph)
    return np.where(np.isnan(complexities), np.nan, complexities == 0)


def friend_enemy(graph: CaseGraph) -> Measurement:
    """Return the mean distance to the three nearest friends over that to the three nearest enemies.

    A case's ratio is infinite for x/0, 1 for 0/0 and undefined without a friend. The whole figure is a ratio of sums.
    """
    sizes = np.bincount(graph.codes)[graph.codes]
    befriended = sizes > 1
    if not befriended.any():
        raise Undefined("no class has two cases")
    to_friends = np.zeros((len(graph), _NEAREST))
    for code in np.unique(graph.codes[befriended]):
        members = np.flatnonzero(graph.codes == code)
        to_friends[members] = graph.space.subset(members).nearest(_NEAREST, dissimilar=True).distances
    friends = _mean_of_first(to_friends, sizes - 1)
    to_enemies = graph.space.nearest(_NEAREST, groups=graph.codes, dissimilar=True).distances
    enemies = _mean_of_first(to_enemies, len(graph) - sizes)
    if not (across := math.fsum(enemies[befriended])):
        raise Undefined("the nearest enemies are all at distance 0")
    ratios = np.where(befriended & (enemies == 0), np.where(friends > 0, np.inf, 1), ratio(friends, enemies))
    alone = np.count_nonzero(~befriended)
    notes = f"without {alone:,} cases alone in their class" if alone else ""
    return Measurement(math.fsum(friends[befriended]) / across, ratios, notes)


def _mean_of_first(distances: Floats, counts: Ints) -> Floats:
    exists = np.arange(_NEAREST) < counts[:, None]
    return ratio(np.where(exists, distances, 0).sum(axis=1), exists.sum(axis=1))
