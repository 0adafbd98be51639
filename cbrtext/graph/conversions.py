"""Graphs to and from other libraries' forms."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cbrtext.cases import CaseBase
from cbrtext.cases.identity import hash_dense
from cbrtext.cases.problems import Unseen
from cbrtext.errors import DataError
from cbrtext.graph.index import GivenIndex, best_first
from cbrtext.graph.neighbourhoods import Neighbourhoods

__all__ = ["from_arrays", "from_digraph", "to_digraph"]


def from_arrays(neighbours: ArrayLike, similarities: ArrayLike, labels: Any, ids: Any) -> GivenIndex:
    """Check and sort the neighbours that another library found."""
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
    found = best_first(positions, scores, width)
    return GivenIndex(CaseBase(Unseen(hash_dense(found.similarities)), labels, ids), found)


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
