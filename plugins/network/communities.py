"""Components and modularity of the undirected graph, through networkx."""

from typing import Any

from cbrtext import CaseGraph
from cbrtext.arrays import positions_by_group

from .edges import require_edges, undirected_edges


def components(graph: CaseGraph) -> int:
    """Return the number of connected components; a case on no edge is one."""
    import networkx as nx

    return int(nx.number_connected_components(graph.cached(_network)))


def modularity(graph: CaseGraph) -> float:
    """Return Newman's modularity of the division into classes, with every edge of weight 1."""
    import networkx as nx

    require_edges(graph)
    members = positions_by_group(graph.codes)
    return float(nx.community.modularity(graph.cached(_network), [rows.tolist() for rows in members], weight=None))


def _network(graph: CaseGraph) -> Any:
    import networkx as nx

    network = nx.empty_graph(len(graph))
    if graph.valid.any():
        network.add_edges_from(zip(*graph.cached(undirected_edges).tolist(), strict=True))
    return network
