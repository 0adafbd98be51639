"""Graphs to and from other libraries' forms."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from cbrtext.arrays import Floats
from cbrtext.cases import CaseBase
from cbrtext.cases.identity import hash_dense, hash_unordered
from cbrtext.cases.problems import Unseen
from cbrtext.errors import DataError, SettingError
from cbrtext.graph.given_index import GivenIndex, best_first
from cbrtext.graph.neighbourhoods import Neighbourhoods
from cbrtext.graph.spaces.given import check_similarities

__all__ = ["as_compared", "from_arrays", "from_digraph", "to_digraph"]


def from_arrays(
    neighbours: ArrayLike, similarities: ArrayLike, labels: Any, ids: Any, metric: str | None = None
) -> GivenIndex:
    """Check and sort the neighbours that another library found; with a ``metric``, their distances."""
    try:
        positions, scores = np.asarray(neighbours), np.asarray(similarities, dtype=np.float64)
    except ValueError:
        raise DataError("Give every case equally many neighbours and similarities, padded with -1 and 0.") from None
    if (
        positions.ndim != 2
        or positions.shape != scores.shape
        or positions.size == 0
        or positions.dtype.kind not in "iu"
    ):
        raise DataError(
            f"neighbours must be whole numbers of shape (n, k), and similarities of the same shape; "
            f"they are {positions.dtype} {positions.shape} and {scores.shape}."
        )
    positions = positions.astype(np.int64)
    ordered = np.sort(positions, axis=1)
    for fault, rows in {
        f"names a case outside 0 to {len(positions) - 1}": (positions < -1) | (positions >= len(positions)),
        "has a similarity that is NaN or infinite": (positions >= 0) & ~np.isfinite(scores),
        "names a neighbour twice": (ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0),
    }.items():
        if rows.any():
            raise DataError(f"Row {np.argwhere(rows)[0, 0]} of the neighbours {fault}.")
    # Lists that began with the case itself are now one shorter.
    width = max(1, positions.shape[1] - bool((positions == np.arange(len(positions))[:, None]).any(axis=1).all()))
    found = best_first(positions, *_similarities_and_distances(np.where(positions < 0, 0, scores), metric), width)
    return GivenIndex(CaseBase(Unseen(hash_dense(found.similarities), np.arange(len(positions))), labels, ids), found)


def _similarities_and_distances(scores: Floats, metric: str | None) -> tuple[Floats, Floats]:
    if metric is None:
        rises = np.diff(scores, axis=1)
        if rises.size >= 20 and rises.min() >= 0 and np.mean(rises > 0) > 0.5:
            raise DataError("These similarities rise along every row, as distances do. Use CaseGraph.from_distances.")
        return scores, 1 - scores
    if metric not in ("cosine", "euclidean", "squared_euclidean"):
        raise SettingError(f"metric must be cosine, euclidean or squared_euclidean, not {metric!r}.")
    distances = np.sqrt(scores.clip(min=0)) if metric == "squared_euclidean" else scores.clip(min=0)
    return 1 - distances if metric == "cosine" else 1 / (1 + distances), distances


def as_compared(cases: CaseBase) -> CaseBase:
    """Read cases as a square matrix of similarities, in which a case's content is its row in any order."""
    matrix = cases.data.values if cases.kind == "table" and not cases.data.nominal.any() else cases.data
    if cases.kind == "unseen":
        return cases
    if not (isinstance(matrix, np.ndarray) or sparse.issparse(matrix)) or matrix.shape[1] != len(cases):
        raise DataError(f"A precomputed metric needs a {len(cases):,} x {len(cases):,} matrix of similarities.")
    if (
        isinstance(matrix, np.ndarray)
        and not matrix.diagonal().any()
        and np.count_nonzero(matrix) > 0.9 * len(cases) * (len(cases) - 1)
    ):
        raise DataError("This matrix has a diagonal of 0, as distances do. Give similarities, such as 1 / (1 + d).")
    check_similarities(matrix, "The precomputed matrix")
    return cases.with_data(Unseen(hash_unordered(matrix), np.arange(len(cases)), matrix))


def to_digraph(graph: Neighbourhoods) -> Any:
    """Return the graph as a networkx ``DiGraph``, each node's edges best first."""
    import networkx as nx

    digraph = nx.DiGraph(k=graph.k)
    labels = [None] * len(graph) if graph.labels is None else graph.labels.tolist()
    nodes = zip(graph.ids.tolist(), labels, strict=True)
    digraph.add_nodes_from((node, {} if label is None else {"label": label}) for node, label in nodes)
    sources, targets = graph.ids[np.nonzero(graph.valid)[0]], graph.ids[graph.neighbours[graph.valid]]
    edges = zip(sources.tolist(), targets.tolist(), graph.similarities[graph.valid].tolist(), strict=True)
    digraph.add_weighted_edges_from(edges, weight="similarity")
    return digraph


def from_digraph(graph: Any, label: str, similarity: str) -> GivenIndex:
    """Read a networkx graph; an undirected edge counts in both directions."""
    if graph.is_multigraph():
        raise DataError("A multigraph can give two similarities for one pair; convert it with networkx.DiGraph(graph).")
    rows = {node: row for row, node in enumerate(graph)}
    width = max([graph.graph.get("k", 1), 1, *map(len, graph.adj.values())])
    positions, similarities = np.full((len(rows), width), -1), np.zeros((len(rows), width))
    for node, row in rows.items():
        for column, (neighbour, attributes) in enumerate(graph.adj[node].items()):
            if not isinstance(attributes.get(similarity), int | float | np.number):
                raise DataError(
                    f"The edge from {node!r} to {neighbour!r} has no number called {similarity!r}; "
                    "name the attribute that holds it with similarity=."
                )
            positions[row, column], similarities[row, column] = rows[neighbour], attributes[similarity]
    return from_arrays(positions, similarities, [value for _, value in graph.nodes(data=label)], list(rows))
