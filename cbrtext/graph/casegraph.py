"""The kNN similarity graph of a case base, and of outside queries against it."""

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cbrtext.arrays import Floats, Ints
from cbrtext.cases import CaseBase, as_cases
from cbrtext.graph.conversions import from_arrays, from_digraph, to_digraph
from cbrtext.graph.index import Index
from cbrtext.graph.neighbourhoods import Neighbourhoods
from cbrtext.graph.saving import save_index
from cbrtext.graph.spaces import Neighbours, Space

__all__ = ["DEFAULT_K", "CaseGraph", "QueryGraph"]

DEFAULT_K = 10


class CaseGraph(Neighbourhoods):
    """A directed graph from each case to its k most similar cases, held in arrays in the caller's row order.

    Only a similarity above 0 makes a neighbour, so a case may have fewer than k. A case is never its own neighbour,
    but its duplicates are. Make one with `build_graph`, `read_graph`, `from_neighbours` or `from_networkx`.
    """

    def __init__(self, index: Index, k: int) -> None:
        self.index = index
        super().__init__(index.cases, k)

    @classmethod
    def from_neighbours(
        cls, neighbours: ArrayLike, similarities: ArrayLike, labels: Any = None, ids: Any = None
    ) -> CaseGraph:
        """Make a graph from another library's (n, k) arrays. Entries of -1, and a case's own, are left out.

        >>> CaseGraph.from_neighbours([[0, 1], [1, 0]], [[1, 0.5], [1, 0.5]]).neighbours.tolist()
        [[1], [0]]
        """
        return cls(from_arrays(neighbours, similarities, labels, ids), 2**31)

    @classmethod
    def from_distances(
        cls, neighbours: ArrayLike, distances: ArrayLike, labels: Any = None, ids: Any = None, *, metric: str
    ) -> CaseGraph:
        """Make a graph from (n, k) arrays of ``"cosine"``, ``"euclidean"`` or ``"squared_euclidean"`` distances."""
        return cls(from_arrays(neighbours, distances, labels, ids, metric), 2**31)

    @classmethod
    def from_networkx(cls, graph: Any, *, label: str = "label", similarity: str = "similarity") -> CaseGraph:
        """Make a graph from a networkx graph, reading the named node and edge attributes."""
        return cls(from_digraph(graph, label, similarity), 2**31)

    def to_networkx(self) -> Any:
        """Return a ``DiGraph``: nodes are case ids with ``label``; edges have ``similarity``."""
        return to_digraph(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the cases, settings and neighbours to a ``.cbrgraph`` file, whole, and never over their source."""
        save_index(self.index, max(1, self.k), path)

    @property
    def base(self) -> CaseGraph:
        """The graph itself."""
        return self

    @property
    def space(self) -> Space:
        """The cases as points, for questions that the edges do not answer."""
        return self.index.space

    @property
    def order(self) -> Ints:
        """The positions in the tie order. Sample, sum and fit in it, and the caller's row order changes nothing."""
        return self.index.order

    @property
    def seed(self) -> int:
        """The seed of the tie order, and of anything random that is computed from the graph."""
        return self.index.settings.seed

    def query(self, queries: Any) -> QueryGraph:
        """Return the neighbours, among these cases, of outside texts, vectors or cases."""
        return QueryGraph(self, as_cases(queries, like=self.cases).in_columns_of(self.cases))

    def subset(self, rows: ArrayLike) -> CaseGraph:
        """Return the graph of some of the cases, whose neighbours are found anew among themselves."""
        return CaseGraph(self.index.subset(np.arange(len(self))[np.asarray(rows)]), max(1, self.k))

    def split(self, train: ArrayLike, test: ArrayLike) -> QueryGraph:
        """Return the test cases as queries, whose `base` has learned all that it knows from the training cases."""
        train, test = (np.arange(len(self))[np.asarray(rows)] for rows in (train, test))
        trained = CaseGraph(self.index.relearned(train), max(1, self.k))
        return QueryGraph(trained, self.cases.subset(test), self.index.prepared[test]).with_k(max(1, self.k))

    def _label_similarity(self, rows: Ints, columns: Ints) -> Floats:
        return self.index.solutions.space.similarity(rows, columns)

    def _reach(self, k: int) -> int:
        return self.index.reach(k)

    def _nearest(self, k: int) -> Neighbours:
        return self.index.nearest(k)


class QueryGraph(Neighbourhoods):
    """Outside queries, each with its k most similar cases. No edge leads back to a query."""

    def __init__(self, graph: CaseGraph, queries: CaseBase, prepared: Any = None) -> None:
        self._graph, self._space = graph, graph.index.place(queries, prepared)
        self._searches: list[Neighbours] = []  # the widest so far, which every k shares
        super().__init__(queries, max(1, graph.k))

    @property
    def base(self) -> CaseGraph:
        """The graph of the case base, with the same k."""
        return self._graph.with_k(self.k)

    @property
    def space(self) -> Space:
        """The queries as points."""
        return self._space

    @property
    def codes(self) -> Ints:
        """Each query's class number in the case base; -1 if it has no label, or one that the case base lacks."""
        numbers = {name: number for number, name in enumerate(self._graph.cases.class_names)}
        return np.array([*(numbers.get(name, -1) for name in self.cases.class_names), -1])[self.cases.codes]

    def _label_similarity(self, rows: Ints, columns: Ints) -> Floats:
        solutions = self._graph.index.solutions
        return solutions.space.similarity(rows, columns, solutions.place(self.cases))

    def _reach(self, k: int) -> int:
        return min(k, len(self._graph))

    def _nearest(self, k: int) -> Neighbours:
        if not self._searches or self._searches[0].positions.shape[1] < k:
            self._searches[:] = [self._graph.index.fitted_space.nearest(k, self._space)]
        return self._searches[0]
