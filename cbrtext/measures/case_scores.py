"""Massie's two scores of a single case, which both measures and editors use."""

from typing import NamedTuple

import numpy as np

from cbrtext.arrays import Array, Floats, Ints, Mask, ratio
from cbrtext.graph import CaseGraph

__all__ = ["FriendsAndEnemies", "case_complexity", "complexity_of_lists", "friends_and_enemies"]

_NEAREST = 3


def case_complexity(graph: CaseGraph) -> Floats:
    """Return each case's complexity: 1 less the mean, for j from 1 to k, of the share of friends in its j nearest.

    A case with fewer than j neighbours takes the share among those that it has; with none it is undefined (NaN).

    >>> case_complexity(CaseGraph.from_neighbours([[1, 2], [2, 0], [0, 1]], [[0.5, 0.2]] * 3, list("aab"))).tolist()
    [0.25, 0.75, 1.0]
    """
    return complexity_of_lists(graph.agreement, graph.valid)


def complexity_of_lists(agreement: Array, valid: Mask) -> Floats:
    """Return the complexity of each list of neighbours, given which entries agree and which are not padding."""
    shares = agreement.cumsum(axis=1) / valid.cumsum(axis=1).clip(min=1)
    return np.where(valid.any(axis=1), 1 - shares.mean(axis=1), np.nan)


class FriendsAndEnemies(NamedTuple):
    """Each case's mean distance to its three nearest friends and enemies, or to as many as exist; NaN for none."""

    to_friends: Floats
    to_enemies: Floats

    @property
    def ratios(self) -> Floats:
        """The first over the second: infinite for x/0, 1 for 0/0, and NaN without a friend or an enemy."""
        friends, enemies = self
        return np.where((friends >= 0) & (enemies == 0), np.where(friends > 0, np.inf, 1), ratio(friends, enemies))


def friends_and_enemies(graph: CaseGraph) -> FriendsAndEnemies:
    """Return how far each case lies from its nearest friends and enemies. The graph's k changes only the speed."""
    codes, space = graph.codes, graph.space
    friendly, sizes = codes[graph.neighbours] == codes[:, None], np.bincount(codes)[codes]
    to_friends, rest = _listed_distances(graph, friendly)
    for code in np.unique(codes[rest]):
        rows, members = rest[codes[rest] == code], np.flatnonzero(codes == code)
        to_friends[rows] = space.nearest(_NEAREST, rows, among=members, dissimilar=True).distances
    to_enemies, rest = _listed_distances(graph, ~friendly)
    if 2 * len(rest) > len(graph):  # a search from every case scores each pair once
        to_enemies = space.nearest(_NEAREST, groups=codes, dissimilar=True).distances
    elif len(rest):
        to_enemies[rest] = space.nearest(_NEAREST, rest, groups=codes, dissimilar=True).distances
    return FriendsAndEnemies(_mean_of_first(to_friends, sizes - 1), _mean_of_first(to_enemies, len(graph) - sizes))


def _listed_distances(graph: CaseGraph, wanted: Mask) -> tuple[Floats, Ints]:
    """Return the distances of the first wanted neighbours in each list, and the cases whose lists hold too few."""
    listed = np.where(wanted & graph.valid, graph.distances, np.inf)
    first = np.sort(np.pad(listed, ((0, 0), (0, _NEAREST)), constant_values=np.inf))[:, :_NEAREST]
    return first, np.flatnonzero(np.isinf(first[:, -1]))


def _mean_of_first(distances: Floats, counts: Ints) -> Floats:
    exists = np.arange(_NEAREST) < counts[:, None]
    return ratio(np.where(exists, distances, 0).sum(axis=1), exists.sum(axis=1))
