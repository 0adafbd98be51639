"""The index of neighbours that were found elsewhere."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from cbrtext.arrays import Floats, Ints
from cbrtext.cases import CaseBase
from cbrtext.errors import Undefined
from cbrtext.graph.index import Index, Settings
from cbrtext.graph.spaces import Neighbours, Space
from cbrtext.representation import Representation

__all__ = ["GivenIndex", "best_first"]


class GivenIndex(Index):
    """Neighbours with no way to find others."""

    def __init__(self, cases: CaseBase, found: Neighbours, seed: int = 0) -> None:
        self.cases, self.settings, self.representation = cases, Settings(seed=seed), Representation()
        self._given = found

    @cached_property
    def fitted_space(self) -> Space:
        """Nothing: only the edges are known."""
        raise Undefined("the graph was given as neighbours alone, without features to compare other pairs by")

    def describe(self) -> dict[str, Any]:
        """Return the settings, of which only the seed is known."""
        return {"representation": "given neighbours", "metric": "given", "seed": int(self.settings.seed)}

    def reach(self, k: int) -> int:
        """Return how many of k neighbours were given."""
        return min(super().reach(k), int(self._given.positions.shape[1]))

    def nearest(self, k: int, search: Callable[[Space, int], Neighbours] | None = None) -> Neighbours:
        """Return all that were given."""
        return self._given

    def subset(self, rows: Ints, space: Space | None = None) -> Index:
        """Keep the edges between the given cases."""
        renumbered = np.full(len(self.cases) + 1, -1)
        renumbered[rows] = np.arange(len(rows))
        positions, similarities, distances = self._given
        found = best_first(renumbered[positions[rows]], similarities[rows], distances[rows])
        return GivenIndex(self.cases.subset(rows), found, self.settings.seed)


def best_first(positions: Ints, similarities: Floats, distances: Floats, width: int | None = None) -> Neighbours:
    """Sort given neighbours, and turn into padding what is no neighbour: the case itself, -1, or s <= 0."""
    valid = (positions >= 0) & (positions != np.arange(len(positions))[:, None]) & (similarities > 0)
    order = np.argsort(-np.where(valid, similarities, 0), axis=1, kind="stable")[:, :width]

    def arranged(values: Any, padding: float) -> Any:
        return np.take_along_axis(np.where(valid, values, padding), order, axis=1)

    return Neighbours(arranged(positions, -1), arranged(similarities, 0.0), arranged(distances, 1.0))
