"""An index: a case base together with how its cases compare. Nothing is computed until it is asked for."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from cbrtext.arrays import Ints, Sparse, read_only
from cbrtext.cases import CaseBase
from cbrtext.errors import DataError, SettingError, Undefined
from cbrtext.graph.spaces import Neighbours, Space, make_space
from cbrtext.representation import Representation, choose_representation

__all__ = ["GivenIndex", "Index", "Settings"]


@dataclass(frozen=True)
class Settings:
    """How cases are to be compared; None is the default for their kind."""

    representation: Any = None
    metric: Any = None
    seed: int = 0
    weights: Any = None
    text_options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.seed, int | np.integer) or not 0 <= self.seed < 2**32:
            raise SettingError(f"seed must be a whole number from 0 to {2**32 - 1}, not {self.seed!r}.")


class Index:
    """Represents the cases, and searches them once for the widest neighbourhood that has been asked for."""

    def __init__(self, cases: CaseBase, settings: Settings) -> None:
        self.cases, self.settings = cases, settings
        self.representation = choose_representation(cases, settings.representation, dict(settings.text_options))
        self._found: Neighbours | None = None

    @cached_property
    def order(self) -> Ints:
        """The positions of the cases in the tie order."""
        return self.cases.tie_order(self.settings.seed)

    @cached_property
    def fitted(self) -> tuple[Representation, Any]:
        """The fitted representation, and the cases' vectors."""
        return self.representation.fit(self.cases, self.order)

    @cached_property
    def space(self) -> Space:
        """The cases as points."""
        return make_space(self.fitted[1], self.settings.metric, self.order, self.settings.weights)

    @property
    def terms(self) -> Sparse:
        """A matrix of cases by terms, which is not zero where a case has a term."""
        vectors = self.space.vectors
        countable = sparse.issparse(vectors) or (self.space.metric == "cosine" and self.cases.kind != "table")
        if not countable or (vectors.size and vectors.min() < 0):
            raise Undefined("the cases are not texts or counts of terms")
        return vectors

    def describe(self) -> dict[str, Any]:
        """Return the settings as they were resolved, for the record."""
        return {
            "representation": self.representation.name,
            "metric": self.space.metric,
            "seed": int(self.settings.seed),
            **({} if self.settings.weights is None else {"weights": self.settings.weights}),
        }

    def reach(self, k: int) -> int:
        """Return how many of k neighbours a case can have."""
        return min(k, len(self.cases) - 1)

    def nearest(self, k: int) -> Neighbours:
        """Return at least the k nearest neighbours of each case."""
        if self._found is None or self._found.positions.shape[1] < k:
            self._found = self.space.nearest(k)
        return self._found

    def place(self, queries: CaseBase) -> Space:
        """Return outside cases as points, represented as the cases are."""
        if (queries.kind == "text") != (self.cases.kind == "text"):
            raise DataError(f"The queries ({queries.kind}) are not of the same kind as the cases ({self.cases.kind}).")
        return self.space.place(self.fitted[0].transform(queries))

    def subset(self, rows: Ints) -> "Index":
        """Return the index of some of the cases, with the representation, scaling and tie order frozen."""
        part = copy.copy(self)
        part.cases, part.space, part._found = self.cases.subset(rows), self.space.subset(rows), None
        part.order, part.fitted = read_only(part.space.order.view()), (self.fitted[0], None)
        return part


class GivenIndex(Index):
    """Neighbours that were found elsewhere, with no way to find others."""

    def __init__(self, cases: CaseBase, found: Neighbours) -> None:
        super().__init__(cases, Settings())
        self._given = found

    @cached_property
    def space(self) -> Space:
        """Nothing: only the edges are known."""
        raise Undefined("the graph was given as neighbours alone, without features to compare other pairs by")

    def describe(self) -> dict[str, Any]:
        """Return the settings, of which there are none."""
        return {"representation": "given neighbours", "metric": "given", "seed": 0}

    def reach(self, k: int) -> int:
        """Return how many of k neighbours were given."""
        return min(super().reach(k), int(self._given.positions.shape[1]))

    def nearest(self, k: int) -> Neighbours:
        """Return all that were given."""
        return self._given

    def subset(self, rows: Ints) -> Index:
        """Keep the edges between the given cases."""
        renumbered = np.full(len(self.cases) + 1, -1)
        renumbered[rows] = np.arange(len(rows))
        positions = renumbered[self._given.positions[rows]]
        return GivenIndex(self.cases.subset(rows), best_first(positions, self._given.similarities[rows]))


def best_first(positions: Ints, similarities: Any, width: int | None = None) -> Neighbours:
    """Sort given neighbours, and turn into padding what is no neighbour: the case itself, -1, or s <= 0."""
    valid = (positions >= 0) & (positions != np.arange(len(positions))[:, None]) & (similarities > 0)
    kept = np.where(valid, similarities, 0.0)
    order = np.argsort(-kept, axis=1, kind="stable")[:, :width]
    kept = np.take_along_axis(kept, order, axis=1)
    return Neighbours(np.take_along_axis(np.where(valid, positions, -1), order, axis=1), kept, 1 - kept)
