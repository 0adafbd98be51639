"""Massie's complexity profile, and the ratio of distances to friends and to enemies."""

import math

import numpy as np

from cbrtext import CaseGraph, Measurement, Undefined, friends_and_enemies, measure
from cbrtext.arrays import Floats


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
    distances = friends_and_enemies(graph)
    befriended = ~np.isnan(distances.to_friends)
    if not befriended.any():
        raise Undefined("no class has two cases")
    if not (across := math.fsum(distances.to_enemies[befriended])):
        raise Undefined("the nearest enemies are all at distance 0")
    alone = np.count_nonzero(~befriended)
    notes = f"without {alone:,} cases alone in their class" if alone else ""
    return Measurement(math.fsum(distances.to_friends[befriended]) / across, distances.ratios, notes)
