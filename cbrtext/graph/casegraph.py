"""The kNN similarity graph of a case base, and of outside queries against it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cbrtext.arrays import Floats, Ints
from cbrtext.cases import CaseBase, as_cases
from cbrtext.errors import SettingError
from cbrtext.graph.conversions import as_compared, from_arrays, from_digraph, to_digraph
from cbrtext.graph.given_index import GivenIndex
from cbrtext.graph.index import Index, Settings
from cbrtext.graph.neighbourhoods import Neighbourhoods
from cbrtext.graph.spaces import Neighbours, Space
from cbrtext.parallel import using_threads
from cbrtext.registry import Plugins, using_plugins

__all__ = ["DEFAULT_K", "CaseGraph", "QueryGraph", "as_graph", "build_graph"]

DEFAULT_K = 10


class CaseGraph(Neighbourhoods):
    """A directed graph from each case to its k most similar cases, held in arrays in the caller's row order.

    Only a similarity above 0 makes a neighbour, so a case may have fewer than k. A case is never its own neighbour,
    but its duplicates are. Make one with `build_graph`, `from_neighbours` or `from_networkx`.
    """

    def __init__(self, index: Index, k: int) -> None:
        self.index = index
        super().__init__(index.cases, k)

    @classmethod
    def from_neighbours(
        cls, neighbours: ArrayLike, similarities: ArrayLike, labels: Any = None, ids: Any = None
    ) -> "CaseGraph":
        """Make a graph from another library's (n, k) arrays. Entries of -1, and a case's own, are left out.

        >>> CaseGraph.from_neighbours([[0, 1], [1, 0]], [[1, 0.5], [1, 0.5]]).neighbours.tolist()
        [[1], [0]]
        """
        return cls(from_arrays(neighbours, similarities, labels, ids), 2**31)

    @classmethod
    def from_distances(
        cls, neighbours: ArrayLike, distances: ArrayLike, labels: Any = None, ids: Any = None, *, metric: str
    ) -> "CaseGraph":
        """Make a graph from (n, k) arrays of ``"cosine"``, ``"euclidean"`` or ``"squared_euclidean"`` distances."""
        return cls(from_arrays(neighbours, distances, labels, ids, metric), 2**31)

    @classmethod
    def from_networkx(cls, graph: Any, *, label: str = "label", similarity: str = "similarity") -> "CaseGraph":
        """Make a graph from a networkx graph, reading the named node and edge attributes."""
        return cls(from_digraph(graph, label, similarity), 2**31)

    def to_networkx(self) -> Any:
        """Return a ``DiGraph``: nodes are case ids with ``label``; edges have ``similarity``."""
        return to_digraph(self)

    @property
    def base(self) -> "CaseGraph":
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

    def query(self, queries: Any) -> "QueryGraph":
        """Return the neighbours, among these cases, of outside texts, vectors or cases."""
        return QueryGraph(self, as_cases(queries))

    def subset(self, rows: ArrayLike) -> "CaseGraph":
        """Return the graph of some of the cases, whose neighbours are found anew among themselves."""
        return CaseGraph(self.index.subset(np.arange(len(self))[np.asarray(rows)]), max(1, self.k))

    def split(self, train: ArrayLike, test: ArrayLike) -> "QueryGraph":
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
        return self._graph.index.fitted_space.nearest(self.k + 1, self._space)


def as_graph(
    cases: Any,
    *,
    representation: Any = None,
    metric: Any = None,
    seed: int | None = None,
    weights: Any = None,
    **text_options: Any,
) -> CaseGraph:
    """Return the graph of cases without searching yet; a graph is kept as it is unless a setting differs."""
    options = {name: value for name, value in text_options.items() if value is not None}
    if weights is not None:
        weights = dict(weights) if hasattr(weights, "keys") else np.asarray(weights).tolist()
    if not isinstance(cases, CaseGraph):
        cases = as_compared(as_cases(cases)) if metric == "precomputed" else as_cases(cases)
        return CaseGraph(Index(cases, Settings(representation, metric, seed or 0, weights, options)), DEFAULT_K)
    old = cases.index.settings
    new = Settings(
        old.representation if representation is None else representation,
        old.metric if metric is None else metric,
        old.seed if seed is None else seed,
        old.weights if weights is None else weights,
        {**old.text_options, **options} if representation is None else options,
    )
    if new == old:
        return cases
    if isinstance(cases.index, GivenIndex):
        raise SettingError("This graph was given without its cases' features, so their comparison cannot be changed.")
    return CaseGraph(Index(cases.cases, new), max(1, cases.k))


def build_graph(
    cases: Any,
    k: int = DEFAULT_K,
    metric: Any = None,
    *,
    representation: Any = None,
    language: str | None = None,
    weights: Any = None,
    seed: int | None = None,
    jobs: int | None = None,
    plugins: Plugins = None,
) -> CaseGraph:
    """Find the exact k nearest neighbours of every case.

    Parameters
    ----------
    cases : CaseBase, CaseGraph, path, or the data of an unlabelled CaseBase
    k : int
        The number of neighbours; at most one less than the number of cases.
    metric : str or function, optional
        ``"cosine"``, the default for texts and sparse matrices; ``"gower"``, that for tables; or ``"euclidean"``,
        ``"jaccard"``, ``"precomputed"`` for an n x n matrix of similarities, or a function ``f(case, query)``.
    representation : str or transformer, optional
        For example ``"tfidf(min_df=2)"``. Texts default to tf-idf; a matrix is not reweighted.
    language : str, optional
        The language of the stemmer and the stop words.
    weights : sequence or mapping, optional
        The weight of each feature of a table; one that a mapping leaves out weighs 1.
    seed : int, optional
        Decides between equally similar neighbours. The default is 0.
    jobs : int, optional
        The number of threads, which never changes a result. The default is every core.
    plugins : folders, optional
        Plugins to load besides the installed ones.

    Examples
    --------
    >>> graph = build_graph(["red fox", "red hen", "blue whale"], k=1)
    >>> graph.neighbours.tolist()
    [[1], [0], [-1]]
    """
    with using_threads(jobs), using_plugins(plugins):
        graph = as_graph(
            cases, representation=representation, metric=metric, seed=seed, language=language, weights=weights
        )
        graph = CaseGraph(graph.index, k)
        graph.neighbours  # noqa: B018 - search now, on these threads
        return graph
