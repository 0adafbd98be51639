"""Similarity spaces, exact neighbour search and the case graph."""

from cbrtext.graph.building import as_graph, build_graph, read_graph
from cbrtext.graph.casegraph import CaseGraph, QueryGraph
from cbrtext.graph.local_sets import local_set_sizes, nearest_enemies, nearest_friends
from cbrtext.graph.neighbourhoods import Neighbourhoods
from cbrtext.graph.spaces import Neighbours, Space, make_space
from cbrtext.graph.spaces.given import Batched
from cbrtext.graph.spanning_tree import spanning_tree

__all__ = [
    "Batched",
    "CaseGraph",
    "Neighbourhoods",
    "Neighbours",
    "QueryGraph",
    "Space",
    "as_graph",
    "build_graph",
    "local_set_sizes",
    "make_space",
    "nearest_enemies",
    "nearest_friends",
    "read_graph",
    "spanning_tree",
]
